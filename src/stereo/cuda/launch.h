/* What the stereo kernels are given, and the shapes of their blocks. stereo/rules.h defines
 * what they compute. A pixel's features are the bytes of one word, biased to be unsigned. No plane
 * is padded, and a view without a mask has no `usable`. */
#ifndef BM_STEREO_CUDA_LAUNCH_H
#define BM_STEREO_CUDA_LAUNCH_H

#include "stereo/pull_rules.h"
#include "stereo/sgm_rules.h"

enum {
    BM_PIXEL_COLUMNS = 64, /* the threads of a kernel that has one for each pixel or cell */
    BM_PIXEL_ROWS = 4,
    BM_PIXEL_THREADS = BM_PIXEL_COLUMNS * BM_PIXEL_ROWS,
    BM_TALL_ROWS = 16,    /* DESCRIBE and FINISH take this many rows with as many threads */
    BM_ROW_THREADS = 512, /* of a kernel that has a block for each row */

    BM_PROBE_CELLS = 64, /* of a block: a pair for each lane of a warp */
    BM_PROBE_THREADS = 256,

    BM_TUNED_WINDOW = 9,
    BM_TUNED_COLUMNS = 160, /* of a warp, in one row */
    BM_TUNED_WARPS = 4,
    BM_ANY_WINDOW_COLUMNS = 32, /* of a block, which is one warp */
    BM_ANY_WINDOW_ROWS = 16,

    BM_SGM_THREADS = 1024,
    BM_SGM_SPAN = BM_SGM_TILE + 2 * BM_SGM_APRON,
    BM_LABEL_GROUP = 8, /* labels that a thread holds, a byte each in memory */
    BM_SGM_PATHS = 4
};

/* Each block takes tile after tile, and has its own part of the scratch memory. */
typedef struct bm_gpu_sgm {
    bm_stereo_level level;
    uint8_t *scratch;
    uint32_t *tiles_taken; /* starts at 0 */
} bm_gpu_sgm;

/* A block's scratch memory for each label: the costs, and then either what the paths add to them
 * and the state of lines too long for registers, or a wide window's column sums. */
BM_SHARED int bm_sgm_bytes_per_label(int window)
{
    int paths = BM_SGM_PATHS * BM_SGM_TILE * BM_SGM_TILE + 2 * (BM_SGM_THREADS / 32);
    return BM_SGM_SPAN * BM_SGM_SPAN + bm_max(paths, BM_SGM_SPAN * (BM_SGM_SPAN + window - 1));
}

BM_SHARED int bm_padded_labels(const bm_stereo_level *level)
{
    return bm_round_up(bm_most_labels(level), BM_LABEL_GROUP);
}

BM_SHARED size_t bm_sgm_block_bytes(const bm_stereo_level *level)
{
    return (size_t)bm_round_up(bm_sgm_bytes_per_label(level->settings.window), 16) *
           (size_t)bm_padded_labels(level);
}

/* The words in a staged row of the other view. */
BM_SHARED int bm_probe_span(const bm_stereo_level *level)
{
    return BM_PROBE_CELLS * BM_PROBE_CELL_WIDTH + bm_range_length(level->matched.range);
}

#endif
