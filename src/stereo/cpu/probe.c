/* PROBE: cost(cell, d) = the SAD of 4x8 bytes of one feature plane; the two least of each parity.
 *
 * Lanes are 16 bits, a disparity each, the largest first: a row of the cell slides along the other
 * view. A cost is at most 32 * 255. Two cells side by side slide along the same bytes. */
#include "simd/sliding.h"
#include "stereo/cpu/stages.h"

enum {
    CELL_WIDTH = BM_PROBE_CELL_WIDTH,
    CELL_HEIGHT = BM_PROBE_CELL_HEIGHT,
    PAIR_WIDTH = 2 * CELL_WIDTH,
    NO_COST = INT16_MAX
};
static_assert(CELL_WIDTH == 4 && PAIR_WIDTH == (int)SLIDING_PLACES &&
                  BM_VIEW_GROUP % PAIR_WIDTH == 0,
              "a cell's row is a word, and a pair moves on by one group");

/* Place p of a pair at x is the disparity range.max - p. */
typedef struct cell_rows {
    const uint8_t *own;
    const uint8_t *other; /* a group for each 8 columns, from range.max pixels left of the view */
    ptrdiff_t step;       /* from row to row of the first view; twice that for the other */
    bm_range range;
} cell_rows;

/* By lane: the two least costs so far, and the last place that had the least. */
typedef struct two_least {
    vec first, second, place;
} two_least;

static cell_rows stage_cell_rows(const bm_view_planes *first, const bm_view_planes *second,
                                 bm_range range, int y, uint8_t *scratch)
{
    int width = first->features.width;
    int own_count = bm_round_up(width, PAIR_WIDTH);
    int count = own_count + bm_range_length(range);
    ptrdiff_t step = bm_scratch_row(width + bm_range_length(range), 1);
    vec plane_bits = splat_8(first->prefilter == BM_TEXTURE ? 15 : 255);
    uint8_t *own = scratch + step, *other = own + CELL_HEIGHT * step;
    cell_rows rows = {own, other, step, range};
    for (int j = 0; j < CELL_HEIGHT; j++, own += step, other += 2 * step) {
        const uint8_t *span = clamped_span(CLAMPED_ROW(uint8_t, &first->features, y + j), width, 0,
                                           own_count, scratch);
        for (int x = 0; x < own_count; x += VEC_BYTES)
            store(own + x, and_bits(load(span + x), plane_bits));
        span = clamped_span(CLAMPED_ROW(uint8_t, &second->features, y + j), width, -range.max,
                            count, scratch);
        for (int x = 0; x < count; x += LANES_16)
            store(other + 2 * x, and_bits(load_for_sliding(span + x), plane_bits));
    }
    return rows;
}

PRIMITIVE void offer(two_least *least, vec costs, vec places)
{
    least->place = select_16(less_s16(least->first, costs), least->place, places);
    least->second = min_s16(least->second, max_s16(least->first, costs));
    least->first = min_s16(least->first, costs);
}

/* Of equal costs the last place wins, which is the smallest disparity. A lane keeps one parity. */
PRIMITIVE int16_t vote_of(const two_least *least, int last_place, int first_disparity)
{
    vec none = splat_16(NO_COST);
    int best = least_u16(least->first);
    vec indices = sub_16(splat_16(last_place), least->place);
    int index = least_u16(select_16(equal_16(least->first, splat_16(best)), indices, none));
    vec apart = sub_16(splat_16(last_place - index), lane_numbers_16());
    vec rivals = select_16(
        equal_16(and_bits(indices, splat_16(LANES_16 - 1)), splat_16(index & (LANES_16 - 1))),
        least->second, least->first);
    int second =
        least_u16(select_16(equal_16(and_bits(apart, splat_16(1)), zeros()), rivals, none));
    return (int16_t)bm_cell_vote(best << BM_PROBE_INDEX_BITS | index,
                                 second == NO_COST ? INT32_MAX : second << BM_PROBE_INDEX_BITS,
                                 first_disparity);
}

/* Votes of the pair of cells at x, among the disparities `tried`. */
static void vote(const cell_rows *rows, bm_range tried, int x, int16_t votes[2])
{
    votes[0] = votes[1] = BM_NO_VOTE;
    if (tried.min > tried.max)
        return;
    /* Places count from the start of the group that holds the first. */
    int skipped = (rows->range.max - tried.max) & -SLIDING_PLACES;
    int first_place = rows->range.max - tried.max - skipped;
    int last_place = rows->range.max - tried.min - skipped;
    vec none = splat_16(NO_COST);
    vec places = lane_numbers_16();
    two_least least[2] = {{none, none, places}, {none, none, places}};
    const uint8_t *other = rows->other + 2 * (x + skipped);
    for (int place = 0; place <= last_place; place += LANES_16, other += VEC_BYTES) {
        vec costs[2] = {zeros(), zeros()};
        BM_UNROLL
        for (int j = 0; j < CELL_HEIGHT; j++) {
            const uint8_t *own = rows->own + j * rows->step + x;
            vec bytes = load(other + 2 * j * rows->step);
            costs[0] = add_sliding_sads(splat_word(own), bytes, false, costs[0]);
            costs[1] = add_sliding_sads(splat_word(own + CELL_WIDTH), bytes, true, costs[1]);
        }
        mask_16 is_tried = equal_16(clamp_s16(places, first_place, last_place), places);
        offer(&least[0], select_16(is_tried, costs[0], none), places);
        offer(&least[1], select_16(is_tried, costs[1], none), places);
        places = add_16(places, splat_16(LANES_16));
    }
    votes[0] = vote_of(&least[0], last_place, tried.min);
    votes[1] = vote_of(&least[1], last_place, tried.min);
}

void BM_PER_ISA(bm_stereo_probe)(const bm_stereo_level *level, int row, void *scratch)
{
    bm_range range = level->matched.range;
    cell_rows rows =
        stage_cell_rows(&level->views[0], &level->views[1], range, row * CELL_HEIGHT, scratch);
    int16_t *votes = BM_ROW(int16_t, &level->votes, row);
    for (int cell = 0; cell < level->votes.width; cell += 2) {
        votes[cell] = votes[cell + 1] = BM_NO_VOTE;
        if (bm_is_worth_probing(level, cell / 2, row))
            vote(&rows, range, cell * CELL_WIDTH, votes + cell);
    }
}

/* A tile is a row of cells, and the rows take the phases in turn. */
void BM_PER_ISA(bm_setup_probe)(bm_survey *survey, int row, void *scratch)
{
    const bm_range_probe *probe = &survey->probe;
    const bm_view_planes *views = survey->views;
    bm_range range = probe->searched;
    int width = views[0].features.width;
    cell_rows rows = stage_cell_rows(&views[0], &views[1 + row % probe->phases], range,
                                     row * CELL_HEIGHT, scratch);
    for (int x = 0; x < width; x += PAIR_WIDTH) {
        bm_range tried = bm_disparities_in_view(range, x, width);
        vote(&rows, tried, x, BM_ROW(int16_t, &probe->votes, row) + x / CELL_WIDTH);
    }
}
