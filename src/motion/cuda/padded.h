/* For the stages that fill a padded plane of each frame. Their grids cover the padding too, and
 * block_z() is the frame. */
#ifndef BM_MOTION_CUDA_PADDED_H
#define BM_MOTION_CUDA_PADDED_H

#include "gpu/device.h"
#include "motion/cuda/launch.h"
#include "motion/rules.h"

/* A thread's first pixel in a padded plane, and the row of the plane itself that it repeats. */
struct padded_place {
    int x, y, source_y;
    bool inside;
};

BM_DEVICE padded_place find_place(const bmatch_plane &plane, int pad, int run)
{
    int x = grid_x() * run - bm_round_up(pad, run);
    int y = grid_y() - pad;
    return {x, y, bm_clamp(y, 0, plane.height - 1),
            x < plane.width + pad && y < plane.height + pad};
}

/* Stores RUN bytes, each pixel(x) of the nearest column of the plane. */
template <int RUN, typename PIXEL>
BM_DEVICE void store_run(const bmatch_plane &plane, padded_place at, PIXEL pixel)
{
    words<RUN / 4> run = {};
    BM_UNROLL
    for (int i = 0; i < RUN; i++)
        run.at[i / 4] |= (uint32_t)pixel(bm_clamp(at.x + i, 0, plane.width - 1)) << i % 4 * 8;
    store_words(BM_ROW(uint8_t, &plane, at.y) + at.x, run);
}

#endif
