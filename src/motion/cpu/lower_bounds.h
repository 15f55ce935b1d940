/* Successive elimination: lower bounds on a block's cost, from the sums of its square cells.
 *
 * If a cell of n pixels sums to d more in A than in B, its SAD is at least |d| and its SSD at least
 * d * d / n. A word holds the sums of two cells, one above the other, so that a vector of words
 * bounds as many candidates in a row. A sum is at most 64 * 255, so d fits 16 signed bits; a total
 * that might not saturates, and is still a lower bound. */
#ifndef BM_MOTION_CPU_LOWER_BOUNDS_H
#define BM_MOTION_CPU_LOWER_BOUNDS_H

#include "motion/cpu/stages.h"

enum { SMALL_CELL = 4, LARGE_CELL = 8, MOST_CELLS = BM_MAX_BLOCK / LARGE_CELL };

/* A tile's short rows are no stream that the hardware would follow, so rows are fetched ahead. */
enum { ROWS_AHEAD_IN_A = 16, ROWS_AHEAD_IN_B = 4 };

/* The word at (x, y) has the cell with that top left in its high half, and the cell above that
 * in its low half. */
typedef struct cell_sums {
    uint32_t *words;
    ptrdiff_t stride;
    int x, y; /* of the first word */
    int cell; /* its side; 0 where no bounds are kept */
} cell_sums;

/* The words of a block of A: cells that do not fit whole or have no partner are left out. */
typedef struct block_cells {
    int columns, pairs;
    uint32_t words[MOST_CELLS * MOST_CELLS / 2];
} block_cells;

PRIMITIVE void sum_cell_row(const cell_sums *sums, const bmatch_plane *b, int row, int width,
                            uint16_t *columns, int cell)
{
    const uint8_t *from = pixel_at(b, sums->x, sums->y + row);
    const ptrdiff_t stride = b->stride;
    for (int x = 0; x < width + cell; x += LANES_16) {
        __builtin_prefetch(from + (cell + ROWS_AHEAD_IN_B) * stride + x);
        vec sum = zeros();
        BM_UNROLL
        for (int y = 0; y < cell; y++)
            sum = add_16(sum, load_u8_as_16(from + y * stride + x));
        store(columns + x, sum);
    }
    uint32_t *to = sums->words + row * sums->stride;
    const uint32_t *above = row >= cell ? to - cell * sums->stride : to; /* else never used */
    for (int x = 0; x < width; x += LANES_16) {
        vec sum = zeros();
        BM_UNROLL
        for (int i = 0; i < cell; i++)
            sum = add_16(sum, load(columns + x + i));
        store(to + x, or_bits(shl_32(widen_low_u16(sum), 16), shr_u32(load(above + x), 16)));
        store(to + x + LANES_32,
              or_bits(shl_32(widen_high_u16(sum), 16), shr_u32(load(above + x + LANES_32), 16)));
    }
}

/* Sums every cell within `area` of B, in bm_full_scratch_bytes of scratch. */
static cell_sums sum_cells(const bm_motion_job *job, bm_area area, void *scratch)
{
    ptrdiff_t stride = bm_full_scratch_stride(job);
    cell_sums sums = {(uint32_t *)scratch + stride, stride, area.x, area.y, 0};
    /* Texture words sum to much the same everywhere, and small blocks are cheaper to match. */
    if (job->prefilter == BM_TEXTURE || job->block < 2 * SMALL_CELL)
        return sums;
    sums.cell = job->block < 4 * LARGE_CELL ? SMALL_CELL : LARGE_CELL;
    for (int row = 0; row + sums.cell <= area.height; row++) {
        if (sums.cell == SMALL_CELL)
            sum_cell_row(&sums, &job->features[1], row, area.width, scratch, SMALL_CELL);
        else
            sum_cell_row(&sums, &job->features[1], row, area.width, scratch, LARGE_CELL);
    }
    return sums;
}

/* The sum of each cell along a row of cells, in the lane of its first four columns. */
PRIMITIVE vec sum_cells_at(const uint8_t *from, ptrdiff_t stride, int cell)
{
    vec sum = zeros();
#pragma GCC unroll 4
    for (int y = 0; y < cell; y++) {
        __builtin_prefetch(from + (y + ROWS_AHEAD_IN_A) * stride, 0, 2);
        sum = vabsdiff4_add(load(from + y * stride), zeros(), sum);
    }
    return cell == LARGE_CELL ? add_pairs_32(sum) : sum;
}

/* For `count` blocks like `area`, side by side and at most BM_MAX_BLOCK wide in all. */
PRIMITIVE void sum_block_cells(block_cells *blocks, int count, const bmatch_plane *a, bm_area area,
                               int cell)
{
    const int columns = cell ? area.width / cell : 0;
    const int pairs = columns ? area.height / (2 * cell) : 0;
    for (int block = 0; block < count; block++) {
        blocks[block].columns = columns;
        blocks[block].pairs = pairs;
    }
    for (int pair = 0; pair < pairs; pair++) {
        const uint8_t *upper = BM_ROW(const uint8_t, a, area.y + 2 * pair * cell) + area.x;
        const uint8_t *lower = upper + cell * a->stride;
        uint32_t quads[BM_MAX_BLOCK / 4] = {0};
        for (int x = 0; x < count * area.width; x += VEC_BYTES)
            store(quads + x / 4, or_bits(sum_cells_at(upper + x, a->stride, cell),
                                         shl_32(sum_cells_at(lower + x, a->stride, cell), 16)));
        for (int block = 0; block < count; block++)
            for (int i = 0; i < columns; i++)
                blocks[block].words[pair * columns + i] =
                    quads[(block * area.width + i * cell) / 4];
    }
}

/* The bounds of LANES_32 candidates. `from` is the first one's first word. */
PRIMITIVE vec bound_costs(const uint32_t *a, const uint32_t *from, ptrdiff_t stride, int cost,
                          int cell, int columns, int pairs)
{
    const bool may_overflow = columns * pairs * cell * cell * UINT8_MAX > INT16_MAX;
    vec sum = zeros();
#pragma GCC unroll 2
    for (int pair = 0; pair < pairs; pair++) {
#pragma GCC unroll 4
        for (int i = 0; i < columns; i++) {
            vec b = load(from + (2 * pair * stride + i) * cell);
            vec d = sub_16(splat_32(a[pair * columns + i]), b);
            if (cost == BM_SAD)
                sum = may_overflow ? adds_s16(sum, abs_s16(d)) : add_16(sum, abs_s16(d));
            else /* Only the squares of small cells can be summed before they are divided. */
                sum = add_32(sum, cell == SMALL_CELL ? dp2a_s16(d, d) : shr_u32(dp2a_s16(d, d), 6));
        }
    }
    return cost == BM_SAD ? dp2a_s16(sum, splat_16(1)) : cell == SMALL_CELL ? shr_u32(sum, 4) : sum;
}

#endif
