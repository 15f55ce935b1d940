/* One line of a list, split into fields. */
#ifndef BM_IO_SEQUENCE_LIST_FIELDS_H
#define BM_IO_SEQUENCE_LIST_FIELDS_H

#include "io/sequence/paths.h"

#define IO_LIST_SEPARATORS "\t;, |"

enum { IO_MAX_LIST_LINE = 16384, IO_MAX_LIST_FIELDS = 32 };

typedef struct io_list_fields {
    int count;                             /* without empty ones at the end; 0 for a comment */
    const char *field[IO_MAX_LIST_FIELDS]; /* "" past the last */
    char storage[IO_MAX_LIST_LINE + IO_MAX_LIST_FIELDS];
} io_list_fields;

/* The length of the text's first line, without its end. As in CSV, a field in double quotes may
 * hold line ends. */
size_t io_list_line_length(const char *text);

/* A space as the separator stands for any run of blanks. Fields lose their quotes and the blanks
 * around them, and a comment ends the line. `text` has at most IO_MAX_LIST_LINE bytes. */
void io_split_list_line(io_slice text, char separator, io_list_fields *fields);

#endif
