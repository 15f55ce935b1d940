/* What a list's header says of its columns. */
#ifndef BM_IO_SEQUENCE_LIST_HEADER_H
#define BM_IO_SEQUENCE_LIST_HEADER_H

#include "io/sequence/list.h"
#include "io/sequence/list_fields.h"

enum { IO_NO_FIELD = -1 };

typedef struct io_list_layout {
    int fields[IO_LIST_COLUMNS]; /* the field that holds each column */
    int most_fields;
    io_output_heading output_heading;
} io_list_layout;

/* That of a list without a header: the inputs, then perhaps the output. */
io_list_layout io_plain_list_layout(int inputs);

/* Returns false, and leaves the layout, if these are no headings. `words` says that blanks part
 * them, so that they may be a title. */
bool io_read_list_header(const io_list_fields *headings, int inputs, bool words,
                         io_list_layout *layout);

/* Whether headings commonly hold this word, as "left.path" does, which is then no extension. */
bool io_is_heading_word(const char *word);

#endif
