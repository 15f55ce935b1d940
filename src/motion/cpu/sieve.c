/* Successive elimination in two steps (lower_bounds.h has the bounds). A row of candidates is first
 * bounded by a block's four 8x8 cells, which rules out most rows; the others by its sixteen 4x4
 * cells, which leaves a few candidates to match.
 *
 * Lanes are 16 bits, a candidate each. A bound on the SAD saturates, and is then still a bound. */
#include "motion/cpu/sieve.h"

#include <math.h>
#include <stdlib.h>

#include "motion/cpu/window.h"
#include "simd/sliding.h"

enum {
    SIDE = SIEVED_BLOCK,
    FINE = 4,   /* the side of a cell, */
    COARSE = 8, /* and of four of them */
    CELLS = SIDE / FINE,
    BAND_HEIGHT = 64, /* rows of candidates that are sieved at a time, a bit each */
    BLOCK_VECTORS = SIDE / VEC_GROUPS,
    ROWS_AHEAD = 4
};

/* From this many survivors in a vector on, it is cheaper to slide the block along them all. That
 * takes an instruction which only the wider vectors have. */
enum { SLIDES = VEC_BYTES > 16, LEAST_SLID = 7 };

/* The sum of each cell of B, by its top left pixel. */
typedef struct cell_planes {
    uint16_t *fine, *coarse;
    ptrdiff_t stride;
    uint16_t *columns; /* every COARSE-th column of `coarse`, transposed */
    ptrdiff_t column_stride;
} cell_planes;

typedef struct search {
    const uint8_t *a, *b; /* the block's top left, in both frames */
    ptrdiff_t stride;
    cell_planes cells; /* from that pixel on; `columns` from its row on */
    int x;             /* of that pixel in the planes */
    vec bytes[BLOCK_VECTORS];
    vec fine[CELLS][CELLS];
    int coarse[2][2];
    uint64_t best; /* the least key_of so far */
} search;

/* A key holds the cost, the length, y and x, so that its order is that of bm_precedes. */
enum { PART_BITS = 12, PART_BIAS = 1 << (PART_BITS - 1), PART_MASK = (1 << PART_BITS) - 1 };
static_assert((int)BM_MAX_RADIUS < PART_BIAS, "a part fits its bits, and so does the sum of two");

PRIMITIVE uint64_t key_of(bm_vector v, int cost)
{
    return (uint64_t)cost << 3 * PART_BITS | (uint64_t)(abs(v.x) + abs(v.y)) << 2 * PART_BITS |
           (uint64_t)(v.y + PART_BIAS) << PART_BITS | (uint64_t)(v.x + PART_BIAS);
}

PRIMITIVE int least_cost(const search *s) { return (int)(s->best >> 3 * PART_BITS); }
PRIMITIVE int best_length(const search *s) { return (int)(s->best >> 2 * PART_BITS & PART_MASK); }

PRIMITIVE bm_vector best_vector(const search *s)
{
    return bm_vector_of((int)(s->best & PART_MASK) - PART_BIAS,
                        (int)(s->best >> PART_BITS & PART_MASK) - PART_BIAS);
}

PRIMITIVE void sum_fine_cells(uint16_t *to, const uint8_t *from, ptrdiff_t stride, int width,
                              int rows_ahead)
{
    for (int x = 0; x < width; x += LANES_16) {
        __builtin_prefetch(from + (FINE + rows_ahead) * stride + x);
        vec sum = zeros();
        BM_UNROLL
        for (int y = 0; y < FINE; y++)
            sum = add_sliding_sads(zeros(), load_for_sliding(from + y * stride + x), false, sum);
        store(to + x, sum);
    }
}

/* Returns planes that start at the area's top left. Their rows lie in turn. */
static cell_planes sum_cells(const bm_motion_job *job, bm_area area, void *scratch)
{
    const bmatch_plane *b = &job->features[1];
    const ptrdiff_t half = bm_full_scratch_stride(job), stride = 2 * half;
    uint16_t *first = scratch;
    const cell_planes cells = {first, first + half, stride, first + area.height * stride,
                               area.height};
    for (int y = 0; y + FINE <= area.height; y++) {
        uint16_t *lower = cells.fine + y * stride;
        sum_fine_cells(lower, pixel_at(b, area.x, area.y + y), b->stride, area.width, ROWS_AHEAD);
        if (y < FINE)
            continue;
        const uint16_t *upper = lower - FINE * stride;
        uint16_t *coarse = cells.coarse + (y - FINE) * stride;
        for (int x = 0; x < area.width; x += LANES_16)
            store(coarse + x, add_16(add_16(load(upper + x), load(upper + x + FINE)),
                                     add_16(load(lower + x), load(lower + x + FINE))));
        uint16_t *column = cells.columns + y - FINE;
        BM_UNROLL_UP_TO(4)
        for (int x = 0; x < area.width; x += COARSE, column += cells.column_stride)
            *column = coarse[x];
    }
    return cells;
}

PRIMITIVE void offer(search *s, bm_vector v, int cost)
{
    const uint64_t key = key_of(v, cost);
    s->best = key < s->best ? key : s->best;
}

PRIMITIVE void match(search *s, bm_vector v, int cost)
{
    const uint8_t *b = s->b + v.y * s->stride + v.x;
    vec sum = zeros();
    BM_UNROLL
    for (int i = 0; i < BLOCK_VECTORS; i++, b += s->stride)
        sum = add_cost(cost, s->bytes[i], load_groups(b, BLOCK_VECTORS * s->stride), sum);
    offer(s, v, (int)total_32(sum));
}

/* For a candidate that will mostly lose: on the wider vectors, a close bound on its SSD is cheaper
 * than the sum. */
PRIMITIVE void match_survivor(search *s, bm_vector v, int cost)
{
    if (VEC_BYTES > 16 && cost == BM_SSD) {
        const uint8_t *b = s->b + v.y * s->stride + v.x;
        vec rough = zeros();
        BM_UNROLL
        for (int i = 0; i < BLOCK_VECTORS; i++, b += s->stride)
            rough =
                add_rough_squares(s->bytes[i], load_groups(b, BLOCK_VECTORS * s->stride), rough);
        if ((int)total_32(rough_squares_of_words(rough)) > least_cost(s))
            return;
    }
    match(s, v, cost);
}

/* Matches `width` candidates from `first` rightward, at most LANES_16. A SAD is at
 * most 16 * 16 * 255, and fits 16 bits. */
static void slide(search *s, bm_vector first, int width)
{
    const uint8_t *a = s->a, *b = s->b + first.y * s->stride + first.x;
    vec sums[2] = {zeros(), zeros()};
    BM_UNROLL_UP_TO(4)
    for (int y = 0; y < SIDE; y++, a += s->stride, b += s->stride) {
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            const int at = half * SLIDING_PLACES;
            const vec bytes = load_for_sliding(b + at);
            sums[half] = add_sliding_sads(splat_word(a + at), bytes, false, sums[half]);
            sums[half] = add_sliding_sads(splat_word(a + at + 4), bytes, true, sums[half]);
        }
    }
    const vec costs = add_16(sums[0], sums[1]);
    const vec in_band =
        select_16(less_s16(lane_numbers_16(), splat_16(width)), costs, splat_16(UINT16_MAX));
    const int least = least_u16(in_band);
    for (uint64_t lanes = mask_bits_16(equal_16(in_band, splat_16(least))); lanes;
         lanes &= lanes - 1)
        offer(s, bm_vector_of(first.x + __builtin_ctzll(lanes), first.y), least);
}

/* The fine cells' bounds on LANES_16 candidates; for SSD, the sum of their squares >> `shift`. */
PRIMITIVE vec bound_finely(const search *s, const uint16_t *cells, int shift, int cost)
{
    vec sums[2] = {zeros(), zeros()};
    BM_UNROLL
    for (int y = 0; y < CELLS; y++, cells += FINE * s->cells.stride) {
        BM_UNROLL
        for (int x = 0; x < CELLS; x += 2) {
            const vec d[2] = {sub_16(s->fine[y][x], load(cells + x * FINE)),
                              sub_16(s->fine[y][x + 1], load(cells + (x + 1) * FINE))};
            const vec pairs[2] = {zip_low_16(d[0], d[1]), zip_high_16(d[0], d[1])};
            BM_UNROLL
            for (int i = 0; i < 2; i++)
                sums[i] = cost == BM_SAD ? add_16(sums[i], abs_s16(d[i]))
                                         : add_32(sums[i], dp2a_s16(pairs[i], pairs[i]));
        }
    }
    if (cost == BM_SAD)
        return adds_s16(sums[0], sums[1]);
    const vec low = shr_u32(sums[0], shift), high = shr_u32(sums[1], shift);
    return pack_s16(zip_low_groups(low, high), zip_high_groups(low, high));
}

/* The greatest fine bound at which a candidate of row y may win. */
PRIMITIVE vec fine_limit(const search *s, int y, int shift, int cost)
{
    const int most = least_cost(s) - (bm_abs(y) > best_length(s));
    return splat_16(bm_min(cost == BM_SAD ? most : most * FINE * FINE >> shift, INT16_MAX));
}

/* Searches the `rows` of a band that is at most LANES_16 wide. The candidate of least bound comes
 * first, as it is mostly the winner. Each step is a loop of its own, with few branches to
 * mispredict.
 */
PRIMITIVE void search_rows(search *s, bm_area band, uint64_t rows, int cost)
{
    /* So that the limit of SSD keeps 15 bits. */
    const int shift = bm_max(32 - __builtin_clz((unsigned)least_cost(s) * FINE * FINE | 1) - 15, 0);
    const vec outside =
        select_16(less_s16(lane_numbers_16(), splat_16(band.width)), zeros(), splat_16(INT16_MAX));
    const uint16_t *cells = s->cells.fine + band.y * s->cells.stride + band.x;
    vec bounds[BAND_HEIGHT], least = splat_16(INT16_MAX), least_row = zeros();
    for (uint64_t left = rows; left; left &= left - 1) {
        const int y = __builtin_ctzll(left);
        bounds[y] = or_bits(bound_finely(s, cells + y * s->cells.stride, shift, cost), outside);
        least_row = select_16(less_s16(bounds[y], least), splat_16(y), least_row);
        least = min_s16(least, bounds[y]);
    }
    uint16_t least_rows[LANES_16];
    store(least_rows, least_row);
    const int lane = __builtin_ctzll(mask_bits_16(equal_16(least, splat_16(least_u16(least)))));
    const bm_vector likeliest = {band.x + lane, band.y + least_rows[lane]};
    if (bm_distance(likeliest, best_vector(s)))
        match(s, likeliest, cost);

    uint64_t survivors[BAND_HEIGHT], open_rows = 0;
    for (uint64_t left = rows; left; left &= left - 1) {
        const int y = __builtin_ctzll(left);
        survivors[y] = ~mask_bits_16(less_s16(fine_limit(s, band.y + y, shift, cost), bounds[y])) &
                       low_bits(band.width) & ~((uint64_t)(y == least_rows[lane]) << lane);
        open_rows |= (uint64_t)(survivors[y] != 0) << y;
    }
    for (; open_rows; open_rows &= open_rows - 1) {
        const int y = __builtin_ctzll(open_rows);
        if (SLIDES && cost == BM_SAD && __builtin_popcountll(survivors[y]) >= LEAST_SLID) {
            slide(s, bm_vector_of(band.x, band.y + y), band.width);
            continue;
        }
        for (uint64_t left = survivors[y]; left; left &= left - 1)
            match_survivor(s, bm_vector_of(band.x + __builtin_ctzll(left), band.y + y), cost);
    }
}

/* The greatest SAD at which a candidate may win. By Cauchy and Schwarz, SAD^2 <= pixels * SSD. */
PRIMITIVE int greatest_sad(const search *s, int cost)
{
    const int most = cost == BM_SAD ? least_cost(s) : (int)(SIDE * sqrt(least_cost(s))) + 1;
    return bm_min(most, INT16_MAX);
}

/* The coarse cells' bounds on the SAD of LANES_16 candidates. The steps lead from a cell to the one
 * on its right, and to the one below. */
PRIMITIVE vec bound_coarsely(const search *s, const uint16_t *cells, ptrdiff_t right,
                             ptrdiff_t down)
{
    vec halves[2];
    BM_UNROLL
    for (int y = 0; y < 2; y++, cells += down)
        halves[y] = add_16(abs_s16(sub_16(splat_16(s->coarse[y][0]), load(cells))),
                           abs_s16(sub_16(splat_16(s->coarse[y][1]), load(cells + right))));
    return adds_s16(halves[0], halves[1]);
}

/* For a band that is at most LANES_16 wide. */
PRIMITIVE void search_band(search *s, bm_area band, int cost)
{
    const ptrdiff_t stride = s->cells.stride;
    const uint16_t *cells = s->cells.coarse + (band.y + band.height - 1) * stride + band.x;
    const vec limits = select_16(less_s16(lane_numbers_16(), splat_16(band.width)),
                                 splat_16(greatest_sad(s, cost)), splat_16(-1));
    uint64_t rows = 0;
    for (int y = 0; y < band.height; y++, cells -= stride) {
        const mask_16 ruled_out =
            less_s16(limits, bound_coarsely(s, cells, COARSE, COARSE * stride));
        rows = 2 * rows + (mask_bits_16(ruled_out) != low_bits(LANES_16));
    }
    if (rows)
        search_rows(s, band, rows, cost);
}

/* The usual radii leave one column over. Its candidates lie along the lanes. */
PRIMITIVE void search_column(search *s, bm_area band, int cost)
{
    const ptrdiff_t stride = s->cells.column_stride;
    const uint16_t *cells = s->cells.columns + (s->x + band.x) / COARSE * stride + band.y;
    for (int y = 0; y < band.height; y += LANES_16) {
        const mask_16 ruled_out =
            less_s16(splat_16(greatest_sad(s, cost)), bound_coarsely(s, cells + y, stride, COARSE));
        for (uint64_t left = ~mask_bits_16(ruled_out) & low_bits(bm_min(band.height - y, LANES_16));
             left; left &= left - 1)
            match_survivor(s, bm_vector_of(band.x, band.y + y + __builtin_ctzll(left)), cost);
    }
}

/* From `top` on, of the candidates from `low` to `high`. Once a cost is 0, only shorter vectors can
 * win. */
PRIMITIVE void search_bands(search *s, bm_vector low, bm_vector high, int top, int cost)
{
    if (least_cost(s) == 0) {
        const int length = best_length(s);
        low = bm_confine(low, length);
        high = bm_confine(high, length);
    }
    const int first = bm_max(top, low.y), height = bm_min(top + BAND_HEIGHT, high.y + 1) - first;
    for (int x = low.x; height > 0 && x <= high.x; x += LANES_16) {
        const bm_area band = {x, first, bm_min(high.x + 1 - x, LANES_16), height};
        if (band.width == 1 && (s->x + x) % COARSE == 0)
            search_column(s, band, cost);
        else
            search_band(s, band, cost);
    }
}

PRIMITIVE void try_node(search *s, bm_node node, bm_vector low, bm_vector high, int cost)
{
    const bm_vector v = {bm_clamp(node.x / BM_PIXEL, low.x, high.x),
                         bm_clamp(node.y / BM_PIXEL, low.y, high.y)};
    if ((v.x | v.y) && bm_distance(v, best_vector(s)))
        match(s, v, cost);
}

/* A vector that takes the block wholly out of the frame is left out: a shorter one has the same
 * cost. */
PRIMITIVE void search_block(search *s, const bm_motion_job *job, const bm_motion_tile *tile,
                            int column, int row, int cost)
{
    const int x = column * SIDE, y = row * SIDE;
    const bm_vector low = bm_confine(bm_vector_of(1 - x - SIDE, 1 - y - SIDE), job->radius);
    const bm_vector high =
        bm_confine(bm_vector_of(job->width - 1 - x, job->height - 1 - y), job->radius);
    const bm_grid *grid = &job->whole;
    bm_node *node = grid->nodes + (ptrdiff_t)row * grid->columns + column;
    s->best = UINT64_MAX;
    match(s, bm_vector_of(0, 0), cost);
    if (column > tile->left)
        try_node(s, node[-1], low, high, cost);
    if (row > tile->top)
        try_node(s, node[-grid->columns], low, high, cost);

    /* Outward, in turn down and up. */
    const int reach = bm_max(high.y, -low.y);
    for (int top = -BAND_HEIGHT / 2; top <= reach; top = top > 0 ? -top - BAND_HEIGHT : -top)
        search_bands(s, low, high, top, cost);
    const bm_vector best = best_vector(s);
    *node = (bm_node){.x = (int16_t)(best.x * BM_PIXEL), .y = (int16_t)(best.y * BM_PIXEL)};
}

/* `sums` has a row of the tile for each row of the block's fine cells. */
PRIMITIVE void open_block(search *s, const uint16_t *sums)
{
    BM_UNROLL
    for (int i = 0; i < BLOCK_VECTORS; i++)
        s->bytes[i] = load_groups(s->a + i * s->stride, BLOCK_VECTORS * s->stride);
    memset(s->coarse, 0, sizeof s->coarse);
    BM_UNROLL
    for (int i = 0; i < CELLS * CELLS; i++) {
        const int y = i / CELLS, x = i % CELLS, sum = sums[y * BM_FULL_TILE_WIDTH + x * FINE];
        s->fine[y][x] = splat_16(sum);
        s->coarse[y / 2][x / 2] += sum;
    }
}

void sieve_blocks(const bm_motion_job *job, const bm_motion_tile *tile, bm_area area)
{
    const cell_planes cells = sum_cells(job, area, tile->scratch);
    const bmatch_plane *frames = job->features;
    search s = {.stride = frames[0].stride, .cells = cells};
    for (int row = tile->top; row < tile->bottom; row++) {
        uint16_t sums[CELLS * BM_FULL_TILE_WIDTH];
        for (int y = 0; y < CELLS; y++)
            sum_fine_cells(sums + y * BM_FULL_TILE_WIDTH,
                           pixel_at(&frames[0], tile->left * SIDE, row * SIDE + y * FINE), s.stride,
                           (tile->right - tile->left) * SIDE, SIDE);
        for (int column = tile->left; column < tile->right; column++) {
            const int y = row * SIDE - area.y;
            s.x = column * SIDE - area.x;
            s.a = pixel_at(&frames[0], column * SIDE, row * SIDE);
            s.b = pixel_at(&frames[1], column * SIDE, row * SIDE);
            s.cells.fine = cells.fine + y * cells.stride + s.x;
            s.cells.coarse = cells.coarse + y * cells.stride + s.x;
            s.cells.columns = cells.columns + y;
            open_block(&s, sums + (column - tile->left) * SIDE);
            if (job->cost == BM_SAD)
                search_block(&s, job, tile, column, row, BM_SAD);
            else
                search_block(&s, job, tile, column, row, BM_SSD);
        }
    }
}
