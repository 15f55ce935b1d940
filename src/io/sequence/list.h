/* A text file that names a pair per line, and perhaps its output. */
#ifndef BM_IO_SEQUENCE_LIST_H
#define BM_IO_SEQUENCE_LIST_H

#include "io/error.h"
#include "io/sequence/paths.h"

enum { IO_LIST_FIRST, IO_LIST_SECOND, IO_LIST_OUTPUT, IO_LIST_COLUMNS };

/* How surely a list's outputs are meant as such, and not as its ground truth. */
typedef enum io_output_heading {
    IO_CONFIRMED,   /* headed "output" */
    IO_UNCONFIRMED, /* without a heading, or with one such as "result" */
    IO_IN_DOUBT     /* with one such as "disparity" */
} io_output_heading;

/* Start from {0}. Paths lead from the working directory, and their numbers are line numbers. A
 * missing output is "". After a failure the list must still be freed. */
typedef struct io_list {
    io_paths columns[IO_LIST_COLUMNS];
    io_output_heading output_heading;
} io_list;

/* With `inputs` 1, each line names one image that holds both views, and perhaps its output. */
bool io_read_list(const char *path, int inputs, io_list *list, io_error *error);

/* Relative names start from the folder of `path`. */
bool io_decode_list(const void *bytes, size_t size, const char *path, int inputs, io_list *list,
                    io_error *error);

void io_free_list(io_list *list);

#endif
