/* NODES, with GROUPS groups of eight lanes for each node. A lane holds a column of the window and
 * one neighbour. Candidates are offered eight at a time, one by each lane, and a group then
 * measures them in turn.
 *
 * Many nodes get one group each, which does the least work. Few nodes get a warp each, whose four
 * groups share out the candidates, which takes the least time. */
#include "flow/cuda/window.h"

/* A candidate's rank is its place in the order of node_rules.h. */
enum {
    RANK_OF_PRIOR,
    RANK_OF_OWN,
    RANK_OF_NEIGHBOURS,
    RANK_OF_CLAIM = RANK_OF_NEIGHBOURS + BM_NEIGHBOURS,
    RANK_OF_BLOCK,
    RANK_OF_SCAN,
    RANK_BITS = 15, /* a score has 16 */
    RANK_OF_PROBES = (1 << RANK_BITS) - GROUP
};
static_assert((int)BM_NEIGHBOURS == GROUP && (int)BM_PROBES <= GROUP, "a lane for each");

struct candidate {
    bm_vector v;
    int rank;
    bool wanted;
};

struct search {
    node_window window;
    bm_vector neighbour; /* the lane's */
    bm_vector best;      /* the group's */
    int cost;
    uint32_t key; /* its score above its rank */
};

BM_DEVICE int from_group_lane(int value, int lane)
{
    return (int)shuffle((uint32_t)value, lane, GROUP);
}

template <int GROUPS>
BM_DEVICE void try_offers(search &s, const bm_flow_level &level, candidate offer)
{
    const int group = thread_x() % WARP / GROUP;
    const bool ours = offer.wanted && group_lane() % GROUPS == group % GROUPS;
    const bm_vector confined = bm_confine(offer.v, bm_node_limit(&level));
    uint32_t left = warp_ballot(ours) >> group * GROUP & ((1 << GROUP) - 1);
    for (; warp_any(left); left &= left - 1) {
        const int lane = count_bits(~left & (left - 1)) % GROUP;
        const bm_vector v = {from_group_lane(confined.x, lane), from_group_lane(confined.y, lane)};
        const int cost = match_cost(s.window, find_match(s.window, level, v));
        const int distances =
            group_add(bm_min(bm_distance(v, s.neighbour), bm_penalty_reach(level.index)));
        const int score = cost + bm_node_penalty(distances, level.index);
        const uint32_t key = (uint32_t)(score << RANK_BITS | from_group_lane(offer.rank, lane));
        if (left && key < s.key) {
            s.best = v;
            s.cost = cost;
            s.key = key;
        }
    }
}

/* Gives each of the node's groups the best of them all. */
template <int GROUPS> BM_DEVICE void agree(search &s)
{
    if (GROUPS == 1)
        return;
    const uint32_t key = warp_min(s.key);
    const int lane = WARP - 1 - leading_zeros(warp_ballot(s.key == key));
    s.best = {(int)shuffle((uint32_t)s.best.x, lane), (int)shuffle((uint32_t)s.best.y, lane)};
    s.cost = (int)shuffle((uint32_t)s.cost, lane);
    s.key = key;
}

BM_DEVICE bm_vector load_neighbour(const bm_node_grid &grid, bm_vector node, bm_slopes slopes,
                                   int distance)
{
    const bm_vector at =
        bm_nearest_cell(&grid, moved(node, bm_neighbour_offset(group_lane()), distance));
    return bm_along_slopes(load_vector(grid, at), slopes, node.x - at.x, node.y - at.y, 0);
}

BM_DEVICE bm_vector block_vector(const bm_flow_job &job, int level, bm_vector node)
{
    const float *v =
        BM_ROW(float, &job.blocks, bm_block_under(node.y, level, job.block, job.blocks.height)) +
        2 * bm_block_under(node.x, level, job.block, job.blocks.width);
    return {bm_from_block(v[0], level), bm_from_block(v[1], level)};
}

BM_DEVICE candidate if_apart(candidate offer, bm_vector prior, bm_vector own)
{
    return {offer.v, offer.rank,
            offer.wanted && bm_is_apart(offer.v, prior) && bm_is_apart(offer.v, own)};
}

/* The first four lanes offer the prior, the node's own vector, the claim and the block. */
BM_DEVICE candidate first_offer(const bm_gpu_flow_step &given, bm_vector node, bm_vector prior,
                                bm_vector own)
{
    const bm_flow_step &step = given.step;
    candidate offer = {};
    if (step.pass.tries_claims) {
        const bm_node_grid other = step.level.nodes[!frame_of(step)];
        const int claim = node_item(other, node, latest(other, BM_NODE_CLAIM));
        offer = {moved({}, bm_claimed_vector(claim), -1), RANK_OF_CLAIM,
                 group_lane() == 2 && claim != BM_NO_CLAIM};
    }
    if (step.pass.tries_blocks && frame_of(step) == 0 && group_lane() == 3)
        offer = {block_vector(given.job, step.level.index, node), RANK_OF_BLOCK, true};
    if (group_lane() == 0)
        return {prior, RANK_OF_PRIOR, true};
    if (group_lane() == 1)
        return {own, RANK_OF_OWN, bm_is_apart(own, prior)};
    return if_apart(offer, prior, own);
}

/* The square's side is odd, so dx + dy is even at every other place, counted row by row. */
template <int GROUPS> BM_DEVICE void scan(search &s, const bm_flow_level &level, int reach)
{
    const int side = 2 * reach + 1;
    for (int first = 0; first < side * side; first += 2 * GROUP) {
        const int place = first + 2 * group_lane();
        const bm_vector v =
            moved({}, {place % side - reach, place / side - reach}, 1 << BM_NODE_BITS);
        const bool wanted = place < side * side && find_match(s.window, level, v).in_view;
        try_offers<GROUPS>(s, level, {v, RANK_OF_SCAN + place, wanted});
    }
}

template <int GROUPS> BM_DEVICE void probe(search &s, const bm_flow_step &step, bm_vector node)
{
    const uint32_t hash = bm_node_hash(node.x, node.y, step.level.index, step.pass.number);
    try_offers<GROUPS>(s, step.level,
                       {bm_probe(s.best, hash, group_lane() % BM_PROBES),
                        RANK_OF_PROBES + group_lane(),
                        group_lane() < BM_PROBES && s.cost > BM_PROBE_COST});
    agree<GROUPS>(s);
}

BM_DEVICE bm_vector take_step(const search &s, const bm_flow_level &level)
{
    const bm_vector pull = bm_node_pull(s.best, s.neighbour);
    return bm_node_step(s.best, sum_gradients(s.window, find_match(s.window, level, s.best)),
                        {group_add(pull.x), group_add(pull.y)}, bm_node_limit(&level));
}

template <int GROUPS> BM_DEVICE void match_node(const bm_gpu_flow_step &given)
{
    const bm_flow_level &level = given.step.level;
    const bm_node_pass &pass = given.step.pass;
    const bm_node_grid grid = level.nodes[frame_of(given.step)];
    const int column = grid_x() / (GROUPS * GROUP);
    const bm_vector node = {bm_min(column, grid.columns - 1), block_y()}; /* warps stay whole */
    const bm_vector prior = load_pair(grid, node, BM_NODE_PRIOR_X), own = load_vector(grid, node);
    const bm_slopes slopes = load_slopes(grid, node);
    const bm_vector neighbour = load_neighbour(grid, node, slopes, pass.distance);
    const candidate first = first_offer(given, node, prior, own);
    search s = {open_window(level, frame_of(given.step), node), neighbour, {}, 0, UINT32_MAX};
    const int activity = pass.measures_activity ? measure_activity(s.window) : 0;
    if (bm_is_zoomed(slopes, level.index))
        zoom_window(s.window, bm_zoom(slopes));

    try_offers<GROUPS>(s, level, first);
    try_offers<GROUPS>(s, level,
                       if_apart({neighbour, RANK_OF_NEIGHBOURS + group_lane(), true}, prior, own));
    if (pass.reach)
        scan<GROUPS>(s, level, pass.reach);
    agree<GROUPS>(s);
    if (pass.probes)
        probe<GROUPS>(s, given.step, node);
    const bm_vector v = take_step(s, level);

    if (thread_x() % (GROUPS * GROUP) || column != node.x)
        return;
    store_pair(grid, node, next(grid, BM_NODE_X), v);
    node_item(grid, node, next(grid, BM_NODE_CLAIM)) = BM_NO_CLAIM;
    node_item(grid, node, BM_NODE_COST) = s.cost;
    if (pass.measures_activity)
        node_item(grid, node, BM_NODE_ACTIVITY) = activity;
}

BM_KERNEL(flow_nodes_many, BM_MATCH_THREADS, bm_gpu_flow_step, given) { match_node<1>(given); }

BM_KERNEL(flow_nodes_few, BM_MATCH_THREADS, bm_gpu_flow_step, given)
{
    match_node<WARP / GROUP>(given);
}
