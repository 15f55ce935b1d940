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
    BM_TALL_ROWS = 16,    /* DESCRIBE and the filters take this many rows with as many threads */
    BM_ROW_THREADS = 256, /* of a kernel that has a block for each row */

    BM_PROBE_CELLS = 64, /* of a block: a pair for each lane of a warp */
    BM_PROBE_THREADS = 256,

    BM_STRIP_COLUMNS = 32, /* of the block method */
    BM_BLOCK_CHUNK = 128,  /* disparities that it takes at a time */

    BM_LABEL_THREADS = 384,
    BM_SGM_THREADS = 128, /* for the costs and the paths */
    BM_WINNER_THREADS = 256,
    /* The blocks that share a tile: enough to take five groups of labels, or eight for the paths,
     * in one turn. Those that are left no work end at once. */
    BM_COST_BLOCKS = 17,
    BM_PATH_BLOCKS = 15,
    BM_WINNER_BLOCKS = BM_SGM_TILE / 4,

    BM_SGM_SPAN = BM_SGM_TILE + 2 * BM_SGM_APRON,
    BM_BUNDLE_BITS = 2, /* see bundle_bits */
    BM_LABEL_GROUP = 8  /* labels that a thread holds, a byte each in memory */
};

/* The best of a stretch of one pixel's window sums. */
typedef struct bm_block_winner {
    int index; /* of the disparity in the range */
    uint32_t sum;
    uint32_t below, above; /* the sums beside it; past the end `above` is UINT32_MAX */
    uint32_t second;       /* the least of the others, or UINT32_MAX */
    uint32_t first, last;  /* the sums at the ends of the latest chunk */
} bm_block_winner;

/* Each block is one warp, and takes every `blocks`-th strip. */
typedef struct bm_gpu_block {
    bm_stereo_level level;
    bm_block_shifts shifts;
    int blocks, strip_rows;
    bm_block_winner *winners; /* between chunks: by block, then pixel of its strip */
} bm_gpu_block;

/* What is chosen for an SGM tile. Its labels follow, with a group's room on either side. */
typedef struct bm_tile_choice {
    int shear, count;
    bm_tuning tuning;
} bm_tile_choice;

/* The labels are chosen for all of a level's tiles at once. The other kernels take a batch of
 * tiles, by a block's y. The blocks of each x share a tile; they start together, and so find each
 * other's loads in the cache. */
typedef struct bm_gpu_sgm {
    bm_stereo_level level;
    uint8_t *choices; /* for each tile of the level */
    uint8_t *volumes; /* for each tile of the batch */
    size_t choice_bytes, volume_bytes;
    int first_tile;
} bm_gpu_sgm;

/* A tile's volumes for each label: the costs along either axis, and then either what the paths
 * along either add to them and the state of lines too long for registers, or a wide window's column
 * sums. */
BM_SHARED int bm_sgm_bytes_per_label(int window)
{
    int paths = 2 * BM_SGM_TILE * BM_SGM_TILE + 2 * 2 * BM_SGM_TILE;
    return 2 * BM_SGM_SPAN * BM_SGM_TILE + bm_max(paths, BM_SGM_SPAN * (BM_SGM_SPAN + window - 1));
}

/* The words in a staged row of the other view. */
BM_SHARED int bm_probe_span(const bm_stereo_level *level)
{
    return BM_PROBE_CELLS * BM_PROBE_CELL_WIDTH + bm_range_length(level->matched.range);
}

#endif
