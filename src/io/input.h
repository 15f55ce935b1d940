/* A whole input file in memory. */
#ifndef BM_IO_INPUT_H
#define BM_IO_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "io/error.h"

typedef struct io_input {
    const char *name; /* for messages; not owned */
    const uint8_t *bytes;
    size_t size;
} io_input;

/* `path` may be a pipe or a device; "-" is standard input. Fails past `max_size` bytes. A zero
 * byte follows the contents. */
bool io_load_input(const char *path, uint64_t max_size, io_input *input, io_error *error);

void io_free_input(io_input *input);

/* For a regular file of any size, of which only parts are needed. No zero byte follows. */
bool io_map_input(const char *path, io_input *input, io_error *error);

void io_unmap_input(io_input *input);

#endif
