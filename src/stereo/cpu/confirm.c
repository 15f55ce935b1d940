/* CONFIRM: see setup/vote_rules.h. A tile is a bin.
 *
 * cost(place) = the SAD of the patch. A byte lane is a place, and sums 16 pixels at a time. */
#include "stereo/cpu/stages.h"

enum { PIXELS_PER_BYTE = 16 };
static_assert(PIXELS_PER_BYTE * BM_MAX_SOBEL_DIFFERENCE <= 255, "a partial sum fits a byte");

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
    store(costs + count, splat_16(BM_NO_SECOND_COST));
}

static bm_evidence match_one_way(const bmatch_plane *from, const bmatch_plane *in,
                                 bm_witness_search search, uint16_t *costs)
{
    const bm_area patch = search.patch;
    const bm_range places = search.places;
    if (!bm_can_match(&search))
        return BM_NO_EVIDENCE;
    if (patch.width == BM_PROBE_CELL_WIDTH)
        find_costs(from, in, patch, BM_PROBE_CELL_WIDTH, places, costs);
    else
        find_costs(from, in, patch, 2 * BM_PROBE_CELL_WIDTH, places, costs);

    const int count = bm_range_length(places);
    int best = search.expected - places.min;
    const bm_range allowed = {bm_max(best - 1, 0), bm_min(best + 1, count - 1)};
    for (int i = allowed.min; i <= allowed.max; i++)
        best = costs[i] < costs[best] ? i : best;
    const int cost = costs[best];
    for (int i = bm_max(best - BM_NEAR_THE_BEST, 0); i <= best + BM_NEAR_THE_BEST; i++)
        costs[i] = BM_NO_SECOND_COST;
    vec least = splat_16(BM_NO_SECOND_COST);
    for (int i = 0; i < count; i += LANES_16)
        least = min_u16(least, load(costs + i));
    return bm_evidence_of(cost, least_u16(least));
}

static bm_evidence match_both_ways(const bm_survey *survey, bm_witness witness, int vote,
                                   uint16_t *costs)
{
    const bm_range rivals = survey->probe.rivals;
    const bmatch_plane *first = &survey->views[0].features;
    const bmatch_plane *second = &survey->views[1 + witness.row % survey->probe.phases].features;
    const bm_area patch = bm_witness_patch(first, witness);
    if (patch.x < 0 || patch.y < 0)
        return BM_CLEAR_EVIDENCE; /* so small a view has no better evidence than the vote */
    bm_evidence there = match_one_way(
        first, second, bm_plan_witness_search(patch, first->width, vote, rivals, false), costs);
    if (there == BM_NO_EVIDENCE)
        return BM_NO_EVIDENCE;
    if (bm_is_plain_edge(first, patch))
        there = BM_FAIR_EVIDENCE;
    const bm_evidence back = match_one_way(
        second, first, bm_plan_witness_search(patch, first->width, vote, rivals, true), costs);
    return back < there ? back : there;
}

void BM_PER_ISA(bm_setup_confirm)(bm_survey *survey, int tile, void *scratch)
{
    const int vote = survey->probe.searched.min + tile;
    bm_vote_bin *bin = &survey->bins[tile];
    bin->confirmed = bin->weight = 0;
    if (!bm_needs_witnesses(&survey->probe, vote))
        return;
    for (int i = 0; i < BM_WITNESSES; i++) {
        if (!bin->witnesses[i])
            continue;
        const bm_witness witness = bm_witness_of(bin->witnesses[i]);
        bm_weigh_witness(bin, witness, match_both_ways(survey, witness, vote, scratch));
    }
}
