/* CONFIRM: a left-right check on each witness. The patch of its two cells, 8x8 or 4x16, must find
 * its vote along the row, and be found again from there. What one view alone sees, or what repeats,
 * often matches somewhere; but that place has a better partner. A tile is a bin.
 *
 * cost(place) = the SAD of the patch. A byte lane is a place, and sums 16 pixels at a time. */
#include "stereo/cpu/stages.h"

enum {
    /* The best cost as a share of the second best's. */
    FAIR_RATIO_PERCENT = 70,
    CLEAR_RATIO_PERCENT = 50,
    NEAR_THE_BEST = 2, /* such places are not second best */
    EDGE_PERCENT = 12, /* of its texture, by which a plain edge changes along itself */
    PIXELS_PER_BYTE = 16
};
static_assert(PIXELS_PER_BYTE * BM_MAX_SOBEL_DIFFERENCE <= 255, "a partial sum fits a byte");

typedef enum evidence { NO_MATCH, FAIR_MATCH, CLEAR_MATCH } evidence;

/* The costs of `patch` of one plane at `places` of the other, followed by a vector of 65535. */
PRIMITIVE void find_costs(const bmatch_plane *from, const bmatch_plane *in, bm_area patch,
                          int width, bm_range places, uint16_t *costs)
{
    const int count = bm_range_length(places);
    for (int start = 0; start < count; start += VEC_BYTES) {
        vec low = zeros();
        vec high = zeros();
        for (int y = patch.y; y < patch.y + patch.height; y += PIXELS_PER_BYTE / width) {
            const uint8_t *pixels = BM_ROW(uint8_t, from, y) + patch.x;
            const uint8_t *tried = BM_ROW(uint8_t, in, y) + places.min + start;
            vec sum = zeros();
            BM_UNROLL
            for (int i = 0; i < PIXELS_PER_BYTE; i++)
                sum = add_8(sum,
                            vabsdiff4_small(splat_8(pixels[i / width * from->stride + i % width]),
                                            load(tried + i / width * in->stride + i % width)));
            low = add_16(low, widen_low_u8(sum));
            high = add_16(high, widen_high_u8(sum));
        }
        store(costs + start, low);
        store(costs + start + LANES_16, high);
    }
    store(costs + count, splat_16(UINT16_MAX));
}

/* How clearly the patch finds column `expected` of the other plane, give or take one. */
static evidence match_one_way(const bmatch_plane *from, const bmatch_plane *in, bm_area patch,
                              bm_range places, int expected, uint16_t *costs)
{
    places = (bm_range){bm_max(places.min, 0), bm_min(places.max, in->width - patch.width)};
    if (expected < places.min || expected > places.max)
        return NO_MATCH;
    if (patch.width == BM_PROBE_CELL_WIDTH)
        find_costs(from, in, patch, BM_PROBE_CELL_WIDTH, places, costs);
    else
        find_costs(from, in, patch, 2 * BM_PROBE_CELL_WIDTH, places, costs);

    const int count = bm_range_length(places);
    int best = expected - places.min;
    const bm_range allowed = {bm_max(best - 1, 0), bm_min(best + 1, count - 1)};
    for (int i = allowed.min; i <= allowed.max; i++)
        best = costs[i] < costs[best] ? i : best;
    const int cost = 100 * (costs[best] + BM_PATCH_COST_BIAS);
    for (int i = bm_max(best - NEAR_THE_BEST, 0); i <= best + NEAR_THE_BEST; i++)
        costs[i] = UINT16_MAX;
    vec least = splat_16(UINT16_MAX);
    for (int i = 0; i < count; i += LANES_16)
        least = min_u16(least, load(costs + i));
    const int second = least_u16(least);
    return cost > FAIR_RATIO_PERCENT * second    ? NO_MATCH
           : cost > CLEAR_RATIO_PERCENT * second ? FAIR_MATCH
                                                 : CLEAR_MATCH;
}

/* Whether the patch hardly changes downward, or along a diagonal. One such edge is like another. */
static bool is_plain_edge(const bmatch_plane *features, bm_area patch)
{
    int texture = 0;
    int down = 0;
    int falling = 0;
    int rising = 0;
    for (int y = patch.y + 1; y < patch.y + patch.height; y++) {
        const uint8_t *above = BM_ROW(uint8_t, features, y - 1);
        const uint8_t *row = BM_ROW(uint8_t, features, y);
        for (int x = patch.x + 1; x < patch.x + patch.width; x++) {
            texture += bm_abs(row[x] - BM_STEREO_SOBEL_CLIP);
            down += bm_abs(row[x] - above[x]);
            falling += bm_abs(row[x] - above[x - 1]);
            rising += bm_abs(row[x - 1] - above[x]);
        }
    }
    return 100 * bm_min(down, bm_min(falling, rising)) < EDGE_PERCENT * texture;
}

static evidence match_both_ways(const bm_survey *survey, bm_witness witness, int vote,
                                uint16_t *costs)
{
    const bm_range rivals = survey->probe.rivals;
    const bmatch_plane *first = &survey->views[0].features;
    const bmatch_plane *second = &survey->views[1 + witness.row % survey->probe.phases].features;
    bm_area patch = {.width = BM_PROBE_CELL_WIDTH << !witness.tall,
                     .height = BM_PROBE_CELL_HEIGHT << witness.tall};
    patch.x = bm_min(witness.column * BM_PROBE_CELL_WIDTH, first->width - patch.width);
    patch.y = bm_min(witness.row * BM_PROBE_CELL_HEIGHT, first->height - patch.height);
    if (patch.x < 0 || patch.y < 0)
        return CLEAR_MATCH; /* so small a view has no better evidence than the vote */
    const int x = patch.x;
    evidence there = match_one_way(first, second, patch, (bm_range){x - rivals.max, x - rivals.min},
                                   x - vote, costs);
    if (there == NO_MATCH)
        return NO_MATCH;
    if (is_plain_edge(first, patch))
        there = FAIR_MATCH;
    patch.x -= vote;
    evidence back = match_one_way(second, first, patch,
                                  (bm_range){patch.x + rivals.min, patch.x + rivals.max}, x, costs);
    return back < there ? back : there;
}

void BM_PER_ISA(bm_setup_confirm)(bm_survey *survey, int tile, void *scratch)
{
    const int vote = survey->probe.searched.min + tile;
    const bm_range settled = survey->probe.settled;
    bm_vote_bin *bin = &survey->bins[tile];
    bin->confirmed = bin->weight = 0;
    if (vote >= settled.min && vote <= settled.max)
        return;
    for (int i = 0; i < BM_WITNESSES; i++) {
        if (!bin->witnesses[i])
            continue;
        const bm_witness witness = bm_witness_of(bin->witnesses[i]);
        const evidence match = match_both_ways(survey, witness, vote, scratch);
        if (match == NO_MATCH)
            continue;
        bin->confirmed++;
        bin->weight += match == FAIR_MATCH ? BM_FAIR_WEIGHT
                       : witness.tall      ? BM_CLEAR_TALL_WEIGHT
                                           : BM_CONVINCING_WEIGHT;
    }
}
