/* What the readers of results share. */
#ifndef BM_IO_RESULT_FORMATS_H
#define BM_IO_RESULT_FORMATS_H

#include <stddef.h>

#include "bmatch.h"
#include "io/bytes.h"
#include "io/input.h"

/* PFM, FLO and NPY are each a header and an array of floats. */
typedef struct io_float_array {
    int64_t width, height;
    int channels;    /* 1 to 3 */
    int sample_size; /* 2, 4 or 8 */
    io_byte_order order;
    bool bottom_up, column_major;
    size_t start; /* in the file, which may be too short for the array */
} io_float_array;

bool io_parse_pfm(const io_input *input, io_float_array *array, io_error *error);
bool io_parse_flo(const io_input *input, io_float_array *array, io_error *error);
bool io_parse_npy(const io_input *input, io_float_array *array, io_error *error);

/* `result` must be freed even after a failure. */
bool io_decode_png_result(const io_input *input, bmatch_plane *result, io_error *error);

/* F32 for one channel, else F32X2. The size must be within the limits. */
bool io_allocate_result(bmatch_plane *result, int64_t width, int64_t height, int channels,
                        const char *name, io_error *error);

static inline bool io_fail_picture(io_error *error, const char *name)
{
    return io_fail(error, name,
                   "this is a picture, not a disparity map or a flow; "
                   "give the file that -o wrote (16-bit PNG, PFM, NPY or FLO), not a preview or a "
                   "grey picture");
}

#endif
