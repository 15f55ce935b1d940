/* POOL: sums, minima and maxima over the 4x4 pixels of each cell.
 *
 * The four rows are folded lane by lane. Then neighbouring lanes are: bytes four at a time, 16-bit
 * lanes in two rounds of pairs, which leaves a cell in each 16-bit lane. Sixteen values would not
 * fit one, so their low four bits are summed apart from the rest. */
#include "stereo/cpu/cells.h"

enum { GROUP = BM_CELL * LANES_16 }; /* pixels under a vector of cells */
enum fold { SUM, LEAST, GREATEST };

typedef struct pixel_rows {
    const int16_t *values[BM_CELL];
    const uint8_t *costs[BM_CELL], *certainties[BM_CELL], *states[BM_CELL];
    const uint16_t *half[2];
} pixel_rows;

/* With the last pixel repeated to the end of its cell. Only this strip reads the row here. */
static const uint8_t *padded_bytes(const bmatch_plane *plane, int y)
{
    uint8_t *row = CLAMPED_ROW(uint8_t, plane, y);
    memset(row + plane->width, row[plane->width - 1], BM_CELL - 1);
    return row;
}

static pixel_rows rows_of_cells(const bm_stereo_level *level, int cell_y)
{
    pixel_rows rows;
    for (int j = 0; j < BM_CELL; j++) {
        int y = BM_CELL * cell_y + j;
        rows.values[j] = CLAMPED_ROW(int16_t, &level->median, y);
        rows.costs[j] = padded_bytes(&level->cost, y);
        rows.certainties[j] = padded_bytes(&level->certainty, y);
        rows.states[j] = padded_bytes(&level->state, y);
    }
    const bmatch_plane *half = &level->views[0].half;
    for (int j = 0; j < 2; j++) {
        uint16_t *row = CLAMPED_ROW(uint16_t, half, 2 * cell_y + j);
        row[half->width] = row[half->width - 1];
        rows.half[j] = row;
    }
    return rows;
}

PRIMITIVE vec fold_pair(vec lanes, enum fold fold)
{
    return fold == SUM     ? dp2a_s16(lanes, splat_16(1))
           : fold == LEAST ? min_s32(even_u16(lanes), odd_u16(lanes))
                           : max_s32(even_u16(lanes), odd_u16(lanes));
}

PRIMITIVE vec fold_pairs(vec low, vec high, enum fold fold)
{
    return pack_s16(fold_pair(low, fold), fold_pair(high, fold));
}

PRIMITIVE vec fold_cells(const vec columns[BM_CELL], enum fold fold)
{
    return fold_pairs(fold_pairs(columns[0], columns[1], fold),
                      fold_pairs(columns[2], columns[3], fold), fold);
}

PRIMITIVE void pool_values(const int16_t *const rows[BM_CELL], int x, int16_t *means,
                           int16_t *spans)
{
    vec high_bits[BM_CELL], low_bits[BM_CELL], least[BM_CELL], greatest[BM_CELL];
    BM_UNROLL
    for (int i = 0; i < BM_CELL; i++) {
        high_bits[i] = low_bits[i] = greatest[i] = zeros();
        least[i] = splat_16(INT16_MAX);
        BM_UNROLL
        for (int j = 0; j < BM_CELL; j++) {
            vec values = load(rows[j] + x + i * LANES_16);
            high_bits[i] = add_16(high_bits[i], shr_u16(values, 4));
            low_bits[i] = add_16(low_bits[i], and_bits(values, splat_16(15)));
            least[i] = min_s16(least[i], values);
            greatest[i] = max_s16(greatest[i], values);
        }
    }
    store(means, add_16(fold_cells(high_bits, SUM),
                        shr_u16(add_16(fold_cells(low_bits, SUM), splat_16(8)), 4)));
    store(spans, sub_16(fold_cells(greatest, GREATEST), fold_cells(least, LEAST)));
}

/* Of the bytes, or with `hidden` the number of those that are a state of being hidden. */
PRIMITIVE vec sum_bytes(const uint8_t *const rows[BM_CELL], int x, bool hidden)
{
    static_assert(BMATCH_PIXEL_OCCLUDED == 1 && BMATCH_PIXEL_OUT_OF_VIEW == 2, "the hidden states");
    vec sums[2] = {zeros(), zeros()};
    BM_UNROLL
    for (int i = 0; i < 2 * BM_CELL; i++) {
        vec bytes = load(rows[i / 2] + x + i % 2 * VEC_BYTES);
        if (hidden)
            bytes = select_8(at_most_u8(sub_8(bytes, splat_8(1)), splat_8(1)), splat_8(1), zeros());
        sums[i % 2] = vabsdiff4_add(bytes, zeros(), sums[i % 2]);
    }
    return pack_s16(sums[0], sums[1]);
}

PRIMITIVE vec cell_luma(const uint16_t *const half[2], int x, int gain)
{
    vec columns[2];
    BM_UNROLL
    for (int i = 0; i < 2; i++)
        columns[i] = add_16(shr_u16(load(half[0] + x / 2 + i * LANES_16), 3),
                            shr_u16(load(half[1] + x / 2 + i * LANES_16), 3));
    return mulhi_u16(shl_16(fold_pairs(columns[0], columns[1], SUM), 1), splat_16(gain));
}

static void pool_pixels(const bm_stereo_level *level, int y, int16_t *const cues[BM_CUES])
{
    const pixel_rows rows = rows_of_cells(level, y);
    int width = level->width;
    int gain = level->views[0].source.gain;
    for (int x = 0; x < width; x += GROUP) {
        int cell = x / BM_CELL;
        pool_values(rows.values, x, cues[BM_CUE_VALUE] + cell, cues[BM_CUE_SPAN] + cell);
        store(cues[BM_CUE_LUMA] + cell, cell_luma(rows.half, x, gain));
        store(cues[BM_CUE_COST] + cell, sum_bytes(rows.costs, x, false));
        store(cues[BM_CUE_CERTAINTY] + cell, sum_bytes(rows.certainties, x, false));
        store(cues[BM_CUE_OCCLUDED] + cell, sum_bytes(rows.states, x, true));
    }
}

/* The one step that is scalar, as each cell looks somewhere else. */
static void pool_elsewhere(const bm_stereo_level *level, int y, int16_t *const cues[BM_CUES])
{
    const int16_t *own = BM_ROW(int16_t, &level->cells.activity[0], y);
    const int16_t *other = BM_ROW(int16_t, &level->cells.activity[1], y);
    const bm_disparity_map map = level->matched;
    int across = bm_cells_across(level);
    const bm_cells coarser = level->coarser_cells;
    for (int x = 0; x < across; x++) {
        cues[BM_CUE_SHOWS_COARSER][x] = bm_shows_coarser(&coarser, x, y);
        cues[BM_CUE_ACTIVITY][x] =
            (int16_t)bm_min(own[x], other[bm_partner_cell(&map, across, x, cues[BM_CUE_VALUE][x])]);
    }
}

static void add_noise(const bm_stereo_level *level, int16_t *const cues[BM_CUES],
                      uint32_t sums[BM_NOISE_SUMS])
{
    int across = bm_cells_across(level);
    vec costs = zeros();
    vec cells = zeros();
    for (int x = 0; x < across; x += LANES_16) {
        vec counts = min_s16(load(cues[BM_CUE_ACTIVITY] + x), splat_16(1));
        counts = select_16(less_s16(load(cues[BM_CUE_CERTAINTY] + x), splat_16(BM_NOISE_CERTAINTY)),
                           zeros(), counts);
        counts = select_16(less_s16(lane_numbers_16(), splat_16(across - x)), counts, zeros());
        costs = add_32(costs,
                       dp2a_s16(shr_u16(load(cues[BM_CUE_COST] + x), BM_NOISE_COST_SHIFT), counts));
        cells = add_32(cells, dp2a_s16(counts, counts));
    }
    sums[BM_NOISE_COSTS] += total_32(costs);
    sums[BM_NOISE_CELLS] += total_32(cells);
}

void BM_PER_ISA(bm_stereo_pool)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    uint32_t noise[BM_NOISE_SUMS] = {0};
    FOR_STRIP_CELL_ROWS (y, strip, level) {
        int16_t *cues[BM_CUES];
        for (int cue = 0; cue < BM_CUES; cue++)
            cues[cue] = BM_CUE_ROW(&level->cells, y, cue);
        pool_pixels(level, y, cues);
        pool_elsewhere(level, y, cues);
        add_noise(level, cues, noise);
        for (int cue = 0; cue < BM_CUES; cue++)
            pad_cells(cues[cue], bm_cells_across(level));
    }
    for (int i = 0; i < BM_NOISE_SUMS; i++)
        __atomic_fetch_add(BM_ROW(uint32_t, &level->cells.noise, 0) + i, noise[i],
                           __ATOMIC_RELAXED);
}
