/* Results out; bmatch-formats(5) defines them. Planes are in host memory, with any stride, and NaN
 * is unknown. A writer neither commits nor discards its output. */
#ifndef BM_IO_WRITERS_H
#define BM_IO_WRITERS_H

#include <stdint.h>

#include "bmatch.h"
#include "io/format.h"
#include "io/output.h"
#include "io/picture.h"
#include "io/png_scale.h"

typedef struct io_encoding {
    io_format format;
    bool half;              /* NPY: float16 instead of float32 */
    io_png_scale png_scale; /* disparity as PNG; {0} is KITTI's */
    /* If set, and under 2 % of a disparity map or a flow does not fit KITTI's PNG, those pixels are
     * stored as unknown and counted here. It has no effect beside a png_scale. */
    int64_t *strays;
} io_encoding;

/* F32. A map that does not fit the PNG's scale fails with a --png-scale that would: to choose the
 * scale by the map instead, pass io_png_scale_for(io_span_of(disparity)). */
bool io_write_disparity(io_output *output, const io_encoding *encoding,
                        const bmatch_plane *disparity, io_error *error);

/* F32, in metres. `too_far` gets the count of pixels that the encoding cannot hold and stores as
 * unknown (in a PNG, those past 65.535 m), which deserve a warning. */
bool io_write_depth(io_output *output, const io_encoding *encoding, const bmatch_plane *depth,
                    int64_t *too_far, io_error *error);

/* F32X2. A flow that a KITTI PNG cannot hold (512 pixels and more) fails. */
bool io_write_flow(io_output *output, const io_encoding *encoding, const bmatch_plane *flow,
                   io_error *error);

/* U8 or U16, for IO_MAP, IO_GREY and IO_SHADES. JPEG keeps the top 8 of the bits in use. */
bool io_write_grey(io_output *output, io_format format, const bmatch_plane *grey, io_error *error);

/* For IO_PICTURE. A PNG's text chunk calls the first an image and the second a preview. */
bool io_write_colour(io_output *output, io_format format, const io_picture *image, io_error *error);
bool io_write_picture(io_output *output, io_format format, const io_picture *picture,
                      io_error *error);

/* PLY. For each point, `xyz` has three floats and `rgb` three bytes. */
bool io_write_cloud(io_output *output, const float *xyz, const uint8_t *rgb, size_t count,
                    io_error *error);

#endif
