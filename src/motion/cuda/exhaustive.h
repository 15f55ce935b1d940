/* The exhaustive block search on a GPU, as the host sets it up. exhaustive_search.h does it. */
#ifndef BM_MOTION_CUDA_EXHAUSTIVE_H
#define BM_MOTION_CUDA_EXHAUSTIVE_H

#include "base/plane.h"

enum {
    BM_EXHAUSTIVE_THREADS = 256,
    BM_EXHAUSTIVE_MOST_BLOCKS = 16,
    BM_EXHAUSTIVE_SIDE = 66, /* the most values of dx or dy in a pass: radius 32 needs only one */
    BM_INVERSE_BITS = 22
};

/* Divides by multiplying: exact for quotients up to 512 and divisors up to BM_EXHAUSTIVE_SIDE. */
typedef struct bm_divisor {
    int value, inverse;
} bm_divisor;

BM_SHARED int bm_divided(int dividend, bm_divisor divisor)
{
    return (int)((uint32_t)dividend * (uint32_t)divisor.inverse >> BM_INVERSE_BITS);
}

typedef struct bm_exhaustive {
    /* A and B: U8, or U32 with the word that starts at each pixel. Rows start aligned and repeat
     * their ends for 16 pixels. No block may cost 2^28 or more. */
    bmatch_plane frames[2];
    int pixels_per_word; /* 1, 2 or 4 */
    int block, radius;

    /* A thread block takes `blocks` blocks side by side. In a pass it stages B for `span` values
     * of dx and `runs` runs of dy, and each thread takes a run at a time. */
    bm_divisor blocks, span;
    int runs;
    bm_divisor words;     /* in a row of a block */
    int a_pitch, b_pitch; /* words in a staged column */
} bm_exhaustive;

BM_SHARED int bm_staged_a_words(const bm_exhaustive *search)
{
    return search->blocks.value * search->words.value * search->a_pitch;
}

/* Staging starts and ends at a multiple of four pixels. */
BM_SHARED int bm_staged_b_columns(const bm_exhaustive *search)
{
    return bm_round_up(3 + search->span.value + search->blocks.value * search->block - 1, 4);
}

#ifndef __cplusplus
#include "gpu/gpu.h"

/* Fills in the tiling, for runs of `depth` candidates and tiles at most `tile_width` pixels wide,
 * and gives the launch but for its names. */
bm_launch bm_plan_exhaustive(const bm_gpu *gpu, bm_exhaustive *search, int depth, int tile_width);
#endif

#endif
