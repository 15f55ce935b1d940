#include "motion/cuda/exhaustive.h"

enum {
    MOST_SHARED = 100 << 10, /* leaves room for a second thread block */
    STATIC_SHARED = 2 << 10,
};

static bm_divisor divisor(int value)
{
    return (bm_divisor){value, bm_divide_up(1 << BM_INVERSE_BITS, value)};
}

/* The size of a part, if `count` is cut into equal parts of at most `limit`. */
static int even_share(int count, int limit)
{
    return bm_divide_up(count, bm_divide_up(count, limit));
}

static int lay_out_shared(bm_exhaustive *search, int depth)
{
    search->a_pitch = bm_round_up(search->block, 4);
    /* Odd, so that neighbouring threads read different banks. */
    search->b_pitch = (search->runs * depth + search->block - 1) | 1;
    return 4 * (bm_staged_a_words(search) + bm_staged_b_columns(search) * search->b_pitch);
}

static void shrink(bm_exhaustive *search)
{
    if (search->blocks.value > 1)
        search->blocks = divisor(search->blocks.value - 1);
    else if (search->runs > 1)
        search->runs--;
    else
        search->span = divisor(search->span.value - 1);
}

bm_launch bm_plan_exhaustive(const bm_gpu *gpu, bm_exhaustive *search, int depth, int tile_width)
{
    int side = 2 * search->radius + 1;
    int room = bm_min(bm_gpu_traits_of(gpu)->shared_bytes, MOST_SHARED) - STATIC_SHARED;
    search->words = divisor(bm_divide_up(search->block, search->pixels_per_word));
    search->blocks = divisor(bm_clamp(tile_width / search->block, 1, BM_EXHAUSTIVE_MOST_BLOCKS));
    search->span = divisor(even_share(side, BM_EXHAUSTIVE_SIDE));
    search->runs = even_share(bm_divide_up(side, depth), BM_EXHAUSTIVE_SIDE / depth);
    while (lay_out_shared(search, depth) > room)
        shrink(search);
    int warps =
        bm_divide_up(search->blocks.value * search->runs * search->span.value, BM_WARP_SIZE);
    return (bm_launch){
        .blocks = {bm_divide_up(search->frames[0].width, search->blocks.value * search->block),
                   bm_divide_up(search->frames[0].height, search->block)},
        .threads = {BM_WARP_SIZE, even_share(warps, BM_EXHAUSTIVE_THREADS / BM_WARP_SIZE)},
        .shared_bytes = lay_out_shared(search, depth)};
}
