/* PROBE: cost(cell, d) = the SAD of 4x8 bytes of one feature plane; the two least of each parity.
 *
 * Two rows are interleaved, so the 8 bytes that vabsdiff4_add_pairs sums are a cell's width:
 *
 *     bytes  | a0 b0 a1 b1 a2 b2 a3 b3 | a4 b4 ...     a, b: two rows
 *     words  | key of cell 0 |  unused | key of cell 1 ...
 *
 * key = cost << 15 | index of d, so one signed minimum picks the cheapest, then the smallest d. A
 * cost is at most 32 * 255, which leaves the key under 2^28. */
#include "stereo/cpu/stages.h"

enum { ROW_PAIRS = BM_PROBE_CELL_HEIGHT / 2 };

typedef struct cell_rows {
    uint16_t *pairs[2][ROW_PAIRS]; /* the second view's start range.max pixels to the left */
} cell_rows;

/* The two least keys so far, for the cell in each even 32-bit lane. */
typedef struct two_least {
    vec first, second;
} two_least;

static cell_rows stage_cell_rows(const bmatch_plane features[2], bm_range range, int y,
                                 uint8_t *scratch)
{
    int width = features[0].width;
    size_t size = (size_t)bm_scratch_row(width + bm_range_length(range), 2);
    cell_rows rows;
    for (int view = 0; view < 2; view++) {
        int x = view ? -range.max : 0;
        int count =
            bm_round_up(width, BM_PROBE_CELL_WIDTH) + (view ? bm_range_length(range) - 1 : 0);
        for (int pair = 0; pair < ROW_PAIRS; pair++) {
            const uint8_t *spans[2];
            for (int i = 0; i < 2; i++)
                spans[i] = clamped_span(CLAMPED_ROW(uint8_t, &features[view], y + 2 * pair + i),
                                        width, x, count, scratch + (size_t)i * size);
            rows.pairs[view][pair] =
                (void *)(scratch + (size_t)(2 + view * ROW_PAIRS + pair) * size);
            pair_rows(rows.pairs[view][pair], spans[0], spans[1], count);
        }
    }
    return rows;
}

PRIMITIVE void try_disparity(two_least *least, const vec cells[ROW_PAIRS], const cell_rows *rows,
                             int at, vec index)
{
    vec cost = zeros();
    BM_UNROLL
    for (int pair = 0; pair < ROW_PAIRS; pair++)
        cost = vabsdiff4_add_pairs(cells[pair], load(rows->pairs[1][pair] + at), cost);
    vec key = add_32(shl_32(cost, BM_PROBE_INDEX_BITS), index);
    least->second = min_s32(least->second, max_s32(least->first, key));
    least->first = min_s32(least->first, key);
}

/* Votes of the cells in the vector at x, among the disparities `tried`. */
static void vote(const cell_rows *rows, bm_range range, bm_range tried, int x, int16_t *votes)
{
    vec cells[ROW_PAIRS];
    BM_UNROLL
    for (int pair = 0; pair < ROW_PAIRS; pair++)
        cells[pair] = load(rows->pairs[0][pair] + x);
    two_least even = {splat_32(INT32_MAX), splat_32(INT32_MAX)};
    two_least odd = even;
    vec index = zeros();
    int d = tried.min;
    for (; d < tried.max; d += 2) {
        try_disparity(&even, cells, rows, x + range.max - d, index);
        try_disparity(&odd, cells, rows, x + range.max - d - 1, add_32(index, splat_32(1)));
        index = add_32(index, splat_32(2));
    }
    if (d == tried.max)
        try_disparity(&even, cells, rows, x + range.max - d, index);

    int32_t best[LANES_32];
    int32_t second[LANES_32];
    store(best, min_s32(even.first, odd.first));
    store(second, select_32(less_s32(even.first, odd.first), even.second, odd.second));
    for (int cell = 0; cell < LANES_16 / BM_PROBE_CELL_WIDTH; cell++)
        votes[cell] = (int16_t)bm_cell_vote(best[2 * cell], second[2 * cell], tried.min);
}

enum { VECTOR_CELLS = LANES_16 / BM_PROBE_CELL_WIDTH };

/* A vector is searched if any of its cells is worth it. */
void BM_PER_ISA(bm_stereo_probe)(const bm_stereo_level *level, int row, void *scratch)
{
    const bmatch_plane features[2] = {level->views[0].features, level->views[1].features};
    bm_range range = level->matched.range;
    cell_rows rows = stage_cell_rows(features, range, row * BM_PROBE_CELL_HEIGHT, scratch);
    int16_t *votes = BM_ROW(int16_t, &level->votes, row);
    for (int first = 0; first < level->votes.width; first += VECTOR_CELLS) {
        int count = bm_min(VECTOR_CELLS, level->votes.width - first);
        unsigned wanted = 0;
        for (int i = 0; i < count; i += 2)
            wanted |= (unsigned)bm_is_worth_probing(level, (first + i) / 2, row) << i / 2;
        if (wanted)
            vote(&rows, range, range, first * BM_PROBE_CELL_WIDTH, votes + first);
        for (int i = 0; i < count; i++)
            if (!(wanted >> i / 2 & 1))
                votes[first + i] = BM_NO_VOTE;
    }
}

static void probe_row_in_view(const bmatch_plane features[2], bm_range range,
                              const bmatch_plane *votes, int row, void *scratch)
{
    int width = features[0].width;
    cell_rows rows = stage_cell_rows(features, range, row * BM_PROBE_CELL_HEIGHT, scratch);
    for (int x = 0; x < width; x += LANES_16) {
        bm_range tried = bm_disparities_in_view(range, x, width);
        vote(&rows, range, tried, x, BM_ROW(int16_t, votes, row) + x / BM_PROBE_CELL_WIDTH);
    }
}

/* A tile is a row of cells, and the rows take the phases in turn. */
void BM_PER_ISA(bm_setup_probe)(bm_survey *survey, int row, void *scratch)
{
    const bm_range_probe *probe = &survey->probe;
    const bmatch_plane features[2] = {survey->views[0].features,
                                      survey->views[1 + row % probe->phases].features};
    probe_row_in_view(features, probe->searched, &probe->votes, row, scratch);
}
