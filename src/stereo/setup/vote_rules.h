/* The votes for the range, for the CPU and the GPU: the stages PROBE, NEAR, TALLY and CONFIRM. A
 * place is the column at which a cell or a patch starts in the view that is searched. */
#ifndef BM_STEREO_SETUP_VOTE_RULES_H
#define BM_STEREO_SETUP_VOTE_RULES_H

#include "stereo/setup/job.h"

/* ---- PROBE: as that of the match, but for every cell ---- */

enum { BM_VIEW_GROUP = 32 };

/* Each BM_VIEW_GROUP columns try only the disparities that leave some of them in view. */
BM_SHARED bm_range bm_disparities_in_view(bm_range searched, int x, int width)
{
    const int group = x - x % BM_VIEW_GROUP;
    const bm_range tried = {bm_max(searched.min, group + 1 - width),
                            bm_min(searched.max, group + BM_VIEW_GROUP - 1)};
    return tried;
}

/* ---- NEAR ----
 *
 * Votes for disparities beyond the ordinary range, by the few cells that match badly in it. With
 * texture = a cell's SAD from the flat feature, and cost(d) = its SAD from the other view:
 *
 *   1. A cell with little texture has no vote.
 *   2. Nor has one that matches well at about the nearest coarse vote to its left or right.
 *   3. Any other votes for its best disparity of probe.searched, if that matches well and clearly
 *      better than all of the ordinary range. A tie goes to the largest disparity.
 *
 * A place left of the view matches nothing. */

enum {
    BM_LEAST_CELL_TEXTURE = 2 * BM_PROBE_CELL_WIDTH * BM_PROBE_CELL_HEIGHT,
    /* Costs as a share of the texture; unrelated cells cost about 140 %. */
    BM_EXPLAINED_PERCENT = 60,
    BM_GOOD_PERCENT = 50,
    BM_PLACE_BITS = 16 /* key = cost << 16 | the place, counted from the first that is tried */
};

/* The cells of a row that may vote: whole ones, which a searched disparity leaves in view. */
BM_SHARED bm_range bm_near_cells(const bmatch_plane *features, bm_range searched, int row)
{
    const bool whole = (row + 1) * BM_PROBE_CELL_HEIGHT <= features->height;
    const bm_range cells = {bm_max(searched.min, 0) / BM_PROBE_CELL_WIDTH,
                            whole ? features->width / BM_PROBE_CELL_WIDTH - 1 : -1};
    return cells;
}

/* The disparity of a coarse cell, if it is ordinary and a neighbour agrees; else BM_NO_VOTE. */
BM_SHARED_INLINE int bm_supported_vote(const bm_near_search *near, int x, int y)
{
    const int vote = BM_ROW(const int16_t, &near->coarse_votes, y)[x];
    const int disparity = vote * near->coarse_scale;
    const bool supported = vote != BM_NO_VOTE && disparity >= near->ordinary.min &&
                           disparity <= near->ordinary.max &&
                           bm_agreeing_cells(&near->coarse_votes, x, y) > 0;
    return supported ? disparity : (int)BM_NO_VOTE;
}

/* One group of places around a prior of the cell at x, moved into view where it must be. */
BM_SHARED_INLINE bm_range bm_prior_places(int x, int width, int prior)
{
    const int last = bm_clamp(x - prior + BM_NEAR_GROUP / 2, 0, width - BM_PROBE_CELL_WIDTH);
    const bm_range places = {last + 1 - BM_NEAR_GROUP, last};
    return places;
}

/* The places in view of these disparities, extended to the left to whole groups. */
BM_SHARED_INLINE bm_range bm_near_places(int x, int width, bm_range disparities)
{
    const int last = bm_min(x - disparities.min, width - BM_PROBE_CELL_WIDTH);
    const int count = bm_max(last + 1 - bm_max(x - disparities.max, 0), 0);
    const bm_range places = {last + 1 - bm_round_up(count, BM_NEAR_GROUP), last};
    return places;
}

/* A prior explains a cell if it costs less than this. */
BM_SHARED_INLINE int bm_explained_cost(int texture) { return texture * BM_EXPLAINED_PERCENT / 100; }

/* From the least key among `places`, before the ordinary range has had its say. */
BM_SHARED_INLINE int bm_near_vote(int key, int texture, int x, bm_range places, bm_range searched)
{
    const int vote = x - places.min - (key & ((1 << BM_PLACE_BITS) - 1));
    const bool good = 100 * (key >> BM_PLACE_BITS) <= BM_GOOD_PERCENT * texture;
    return good && vote <= searched.max ? vote : (int)BM_NO_VOTE;
}

/* An ordinary disparity that costs less than this voids the vote of that key. */
BM_SHARED_INLINE int bm_rival_cost(int key)
{
    return 100 * ((key >> BM_PLACE_BITS) + BM_VOTE_COST_BIAS) / BM_VOTE_RATIO_PERCENT;
}

/* ---- TALLY ----
 *
 * Counts each disparity's pairs of agreeing cells, and keeps a few as witnesses. A pair competes
 * for one of the bin's seats, so that the witnesses are different pairs. */

/* What a cell adds to the bin of its vote. */
typedef struct bm_cell_tally {
    int pairs; /* 0 to 2; without any, the rest is 0 too */
    int vote, seat;
    int64_t key;
} bm_cell_tally;

BM_SHARED_INLINE bm_cell_tally bm_tally_cell(const bmatch_plane *votes, int x, int y)
{
    const bm_cell_tally none = {0, 0, 0, 0};
    const int16_t *row = BM_ROW(const int16_t, votes, y);
    const int vote = row[x];
    if (vote == BM_NO_VOTE)
        return none;
    const bool wide = x + 1 < votes->width && bm_abs(row[x + 1] - vote) <= 1;
    const bool tall =
        y + 1 < votes->height && bm_abs(BM_ROW(const int16_t, votes, y + 1)[x] - vote) <= 1;
    if (!wide && !tall)
        return none;
    const bm_witness witness = {bm_agreeing_cells(votes, x, y), !wide, x, y};
    const bm_cell_tally tally = {wide + tall, vote, (x + 2 * y + y / 2) % BM_WITNESSES,
                                 bm_witness_key(witness)};
    return tally;
}

/* ---- CONFIRM ----
 *
 * A left-right check on each witness. The patch of its two cells, 8x8 or 4x16, must find its vote
 * along the row, and be found again from there. What one view alone sees, or what repeats, often
 * matches somewhere; but that place has a better partner.
 *
 * The best place is the cheapest within one of where the patch is expected: of equals the expected
 * one, and then the left. The second best is over BM_NEAR_THE_BEST from it. */

enum {
    /* The best cost as a share of the second best's. */
    BM_FAIR_RATIO_PERCENT = 70,
    BM_CLEAR_RATIO_PERCENT = 50,
    BM_NO_SECOND_COST = UINT16_MAX,
    BM_EDGE_PERCENT = 12 /* of its texture, by which a plain edge changes along itself */
};

typedef enum bm_evidence { BM_NO_EVIDENCE, BM_FAIR_EVIDENCE, BM_CLEAR_EVIDENCE } bm_evidence;

/* One way of the check. `places` are in view, but `expected` need not be among them. */
typedef struct bm_witness_search {
    bm_area patch;
    bm_range places;
    int expected;
} bm_witness_search;

BM_SHARED bool bm_needs_witnesses(const bm_range_probe *probe, int vote)
{
    return vote < probe->settled.min || vote > probe->settled.max;
}

/* In the first view. Its x or y is negative if the view is too small for it. */
BM_SHARED_INLINE bm_area bm_witness_patch(const bmatch_plane *features, bm_witness witness)
{
    const int width = BM_PROBE_CELL_WIDTH << !witness.tall;
    const int height = BM_PROBE_CELL_HEIGHT << witness.tall;
    const bm_area patch = {bm_min(witness.column * BM_PROBE_CELL_WIDTH, features->width - width),
                           bm_min(witness.row * BM_PROBE_CELL_HEIGHT, features->height - height),
                           width, height};
    return patch;
}

/* The search for that patch in the second view, or for its partner `back` in the first. */
BM_SHARED_INLINE bm_witness_search bm_plan_witness_search(bm_area patch, int width, int vote,
                                                          bm_range rivals, bool back)
{
    const int x = back ? patch.x - vote : patch.x;
    const bm_witness_search search = {
        {x, patch.y, patch.width, patch.height},
        {bm_max(back ? x + rivals.min : x - rivals.max, 0),
         bm_min(back ? x + rivals.max : x - rivals.min, width - patch.width)},
        back ? patch.x : x - vote};
    return search;
}

BM_SHARED_INLINE bool bm_can_match(const bm_witness_search *search)
{
    return search->expected >= search->places.min && search->expected <= search->places.max;
}

BM_SHARED bm_evidence bm_evidence_of(int best_cost, int second_cost)
{
    const int cost = 100 * (best_cost + BM_PATCH_COST_BIAS);
    return cost > BM_FAIR_RATIO_PERCENT * second_cost    ? BM_NO_EVIDENCE
           : cost > BM_CLEAR_RATIO_PERCENT * second_cost ? BM_FAIR_EVIDENCE
                                                         : BM_CLEAR_EVIDENCE;
}

/* Whether the patch hardly changes downward, or along a diagonal. One such edge is like another,
 * so its match is never more than fair. */
BM_SHARED_INLINE bool bm_is_plain_edge(const bmatch_plane *features, bm_area patch)
{
    int texture = 0;
    int down = 0;
    int falling = 0;
    int rising = 0;
    for (int y = 1; y < patch.height; y++) {
        const uint8_t *above = BM_ROW(const uint8_t, features, patch.y + y - 1) + patch.x;
        const uint8_t *row = BM_ROW(const uint8_t, features, patch.y + y) + patch.x;
        for (int x = 1; x < patch.width; x++) {
            texture += bm_abs(row[x] - BM_STEREO_SOBEL_CLIP);
            down += bm_abs(row[x] - above[x]);
            falling += bm_abs(row[x] - above[x - 1]);
            rising += bm_abs(row[x - 1] - above[x]);
        }
    }
    return 100 * bm_min(down, bm_min(falling, rising)) < BM_EDGE_PERCENT * texture;
}

/* `match` is the weaker of the witness's two ways. */
BM_SHARED_INLINE void bm_weigh_witness(bm_vote_bin *bin, bm_witness witness, bm_evidence match)
{
    if (match == BM_NO_EVIDENCE)
        return;
    bin->confirmed++;
    bin->weight += match == BM_FAIR_EVIDENCE ? BM_FAIR_WEIGHT
                   : witness.tall            ? BM_CLEAR_TALL_WEIGHT
                                             : BM_CONVINCING_WEIGHT;
}

#endif
