/* The float path for block motion, a pixel at a time and apart from the kernels. It has the
 * features, the cost of any vector, the full search and its sub-pixel step; not the seeds or the
 * fast search. */
#ifndef BM_MOTION_REFERENCE_BACKEND_H
#define BM_MOTION_REFERENCE_BACKEND_H

#include "base/memory.h"
#include "base/options.h"
#include "flow/reference/frame.h"

typedef struct bm_float_motion {
    bm_options options; /* resolved */
    bmatch_plane frames[2];
    bm_float_frame luma[2], features[2];
} bm_float_motion;

typedef struct bm_float_match {
    double dx, dy, cost;
} bm_float_match;

/* Places the float frames of a bm_float_motion whose options and frames are set. */
bm_layout_function bm_lay_out_float_motion;

/* Fills the luma and the features. */
void bm_prefilter_float_motion(const bm_float_motion *motion);

/* The cost of a block's vector, which may have a fraction. */
double bm_float_block_cost(const bm_float_motion *motion, int column, int row, double dx,
                           double dy);

/* The whole-pixel vector of least cost within `radius`. */
bm_float_match bm_float_search(const bm_float_motion *motion, int column, int row, int radius);

/* The exhaustive search's step from there to a fraction of a pixel, if that costs less. */
bm_float_match bm_float_refine(const bm_float_motion *motion, int column, int row,
                               bm_float_match match);

#endif
