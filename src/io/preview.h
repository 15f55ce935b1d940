/* Previews. The result lies at the top left, pixel for pixel, and a legend is added below it. The
 * picture's size depends only on the result's size, and both its sides are even. A sequence keeps
 * its colours by passing one scale for all its frames. */
#ifndef BM_IO_PREVIEW_H
#define BM_IO_PREVIEW_H

#include "bmatch.h"
#include "io/picture.h"

/* The disparities at the two ends of the colour map; those beyond get the ends' colours. */
typedef struct io_colour_scale {
    float low, high;
} io_colour_scale;

/* Round numbers around the bulk of an F32 map, so that stray pixels do not flatten the colours. */
io_colour_scale io_choose_colour_scale(const bmatch_plane *disparity);

/* Far is dark blue, near is yellow, and unknown is black. */
bool io_preview_disparity(const bmatch_plane *disparity, io_colour_scale scale, io_picture *picture,
                          io_error *error);

/* From the 1st to the 99th percentile of an F32 map. */
io_colour_scale io_choose_grey_scale(const bmatch_plane *disparity);

/* Into a U8 plane of the map's size, with no legend: far is 1, near is 255, and unknown is 0. */
void io_shade_disparity(const bmatch_plane *disparity, io_colour_scale scale,
                        const bmatch_plane *grey);

/* A round length in pixels, at least 1, that few vectors of an F32X2 plane exceed. */
float io_choose_motion_scale(const bmatch_plane *vectors);

/* Middlebury's colours for an F32X2 plane; vectors of length `scale` are fully saturated. */
bool io_preview_wheel(const bmatch_plane *flow, float scale, io_picture *picture, io_error *error);

typedef struct io_arrows {
    const bmatch_plane *frame;   /* A's luma, U8 or U16 */
    const uint8_t *rgb;          /* A's colours, rows packed, or NULL */
    const bmatch_plane *vectors; /* F32X2, one per block */
    int block;
    float scale; /* as for the wheel: it sets the arrows' colours and magnification */
} io_arrows;

bool io_preview_arrows(const io_arrows *arrows, io_picture *picture, io_error *error);

#endif
