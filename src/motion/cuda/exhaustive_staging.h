/* What the exhaustive search keeps in shared memory.
 *
 * B is held as the word that starts at each pixel, so that no load is unaligned. A and B both lie
 * column after column, so that every offset in the inner loop is a constant. */
#ifndef BM_MOTION_CUDA_EXHAUSTIVE_STAGING_H
#define BM_MOTION_CUDA_EXHAUSTIVE_STAGING_H

#include "gpu/words.h"
#include "motion/cuda/exhaustive.h"
#include "motion/rules.h"

/* The words of four pixels, from an aligned address. */
template <int PIXEL_SIZE> BM_DEVICE words<4> four_words(const char *from)
{
    if (PIXEL_SIZE == 4)
        return load_words<4>(from);
    const uint32_t low = load_words<1>(from).at[0];
    const uint32_t high = load_words<1>(from + 4).at[0];
    return {{low, funnel_right(low, high, 8), funnel_right(low, high, 16),
             funnel_right(low, high, 24)}};
}

/* A warp takes 32 columns of four rows: whole sectors of global memory, and a bank for each lane.
 */
template <int PIXEL_SIZE>
BM_DEVICE void stage_columns(uint32_t *to, int pitch, const bmatch_plane &plane, bm_area area)
{
    const int last = (plane.width + 3) & -4;
    for (int row = thread_y() * 4 + thread_x() / 8; row < area.height; row += threads_y() * 4) {
        const char *from = BM_ROW(const char, &plane, bm_clamp(area.y + row, 0, plane.height - 1));
        for (int column = thread_x() % 8 * 4; column < area.width; column += WARP) {
            words<4> four =
                four_words<PIXEL_SIZE>(from + bm_clamp(area.x + column, -8, last) * PIXEL_SIZE);
            BM_UNROLL
            for (int i = 0; i < 4; i++)
                to[(column + i) * pitch + row] = four.at[i];
        }
    }
}

/* Stages a rectangle of B, with the frame's edges repeated. Returns its first column. */
BM_DEVICE const uint32_t *stage_reach(uint32_t *to, const bm_exhaustive &search, bm_area reach)
{
    const int skipped = reach.x & 3;
    const bm_area aligned = {reach.x - skipped, reach.y, reach.width + skipped, reach.height};
    if (search.frames[1].format == BMATCH_U8)
        stage_columns<1>(to, search.b_pitch, search.frames[1], aligned);
    else
        stage_columns<4>(to, search.b_pitch, search.frames[1], aligned);
    return to + skipped * search.b_pitch;
}

/* Stages the tile's blocks of A, with zeros past each block's right edge. */
BM_DEVICE void stage_blocks(uint32_t *to, const bm_exhaustive &search, bm_area tile)
{
    const bmatch_plane &a = search.frames[0];
    const int size = a.format == BMATCH_U8 ? 1 : 4;
    const int columns = search.blocks.value * search.words.value;
    for (int column = thread_x() % 16; column < columns; column += 16) {
        const int block = bm_divided(column, search.words);
        const int left = block * search.block;
        const int x = left + (column - block * search.words.value) * search.pixels_per_word;
        const int pixels = bm_min(left + search.block, tile.width) - x;
        if (pixels <= 0)
            continue;
        const uint32_t mask = first_bytes(4 * pixels >> search.pixels_per_word / 2);
        for (int row = thread_in_block() / 16; row < tile.height; row += 2 * threads_y())
            to[column * search.a_pitch + row] =
                unaligned_word(BM_ROW(const char, &a, tile.y + row), (tile.x + x) * size) & mask;
    }
}

enum { TIE_BITS = 4 };

/* How ties fall within a run, so that its best candidate is one minimum of cost and place. */
template <int DEPTH> struct run_order {
    static_assert(DEPTH <= 1 << TIE_BITS, "a place must fit beside a cost");
    words<4> places[(DEPTH + 3) / 4]; /* of each candidate; all ones beyond the radius */
    int16_t dy_at[DEPTH];             /* by place */
};

template <int DEPTH>
BM_DEVICE void stage_orders(run_order<DEPTH> *orders, const bm_exhaustive &search, int first_dy)
{
    for (int i = thread_in_block(); i < search.runs * DEPTH; i += threads_y() * WARP) {
        const int k = i % DEPTH;
        const int dy = first_dy + i;
        /* Those before dy lie nearer to 0, or as near and above. */
        const int low = bm_max(dy - k, dy > 0 ? -dy : dy + 1);
        const int high = bm_min(dy - k + DEPTH - 1, bm_abs(dy) - 1);
        const int place = bm_max(high - low + 1, 0);
        orders[i / DEPTH].places[k / 4].at[k % 4] = dy <= search.radius ? (uint32_t)place : ~0U;
        orders[i / DEPTH].dy_at[place] = (int16_t)dy;
    }
}

#endif
