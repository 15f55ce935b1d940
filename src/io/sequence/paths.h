/* File names: their parts, their order, and lists of them. */
#ifndef BM_IO_SEQUENCE_PATHS_H
#define BM_IO_SEQUENCE_PATHS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IO_DIGITS "0123456789"

/* Part of a longer string. */
typedef struct io_slice {
    const char *start;
    size_t length;
} io_slice;

/* What follows the last slash. */
const char *io_base_name(const char *path);

/* The base name without its extension. */
io_slice io_stem_of(const char *path);

/* What follows the stem: ".png", or "". */
const char *io_extension_of(const char *path);

/* Whether the name ends like an image: of any of the three kinds below. */
bool io_has_image_extension(const char *path);

bool io_has_native_image_extension(const char *path); /* PNG, JPEG, PNM or TIFF */
bool io_has_3d_extension(const char *path);
bool io_has_ffmpeg_image_extension(const char *path);

bool io_has_text_extension(const char *path);

bool io_exists(const char *path);

/* As strcmp, but runs of digits compare as numbers: f9 comes before f10, and equals f009. Only a
 * Unix time has a fraction: 1305031102.85 comes before 1305031102.9, but take1.85 after take1.9. */
int io_compare_naturally(io_slice a, io_slice b);

/* Whether byte `at` of the name is the point of such a time. */
bool io_is_decimal_point(io_slice name, size_t at);

typedef struct io_path {
    char *name;
    int64_t number; /* from a pattern, else the position */
} io_path;

/* Start from {0}. */
typedef struct io_paths {
    io_path *items;
    int64_t count, capacity;
} io_paths;

/* Takes `name` over, even on failure. NULL, as a failed allocation gives it, is a failure. */
bool io_add_path(io_paths *paths, char *name, int64_t number);

void io_sort_paths(io_paths *paths, int (*compare)(const void *, const void *));

/* Leaves {0}. */
void io_free_paths(io_paths *paths);

#endif
