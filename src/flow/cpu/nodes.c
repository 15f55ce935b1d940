/* NODES: the rules of node_rules.h on NODE_LANES nodes of a row at a time, a lane each.
 *
 * Candidates are tried in rounds. A round first lists them for all lanes, then measures each node's
 * own ones while its window is in registers, and then picks the winners for all lanes. */
#include "flow/cpu/windows.h"

enum { ROUND = 2 + BM_NEIGHBOURS + 2, NO_OFFSET = INT32_MIN };

typedef struct round {
    vector_lanes vectors[ROUND];
    node_lanes offsets[ROUND]; /* of the window in the other frame, in bytes, if it is seen */
    node_lanes sads[ROUND];
    /* A bit per candidate. Those in view are seen. Many of them share a window, which is measured
     * only for the first: the others' SADs stay 0. */
    node_lanes tried, seen, measured;
    int count;
} round;

typedef struct search {
    windows windows;
    round round;
    vector_lanes prior, own, neighbours[BM_NEIGHBOURS];
    vector_lanes best;
    node_lanes cost, score; /* of the best */
    int level, limit, width, height;
} search;

PRIMITIVE bool is_in_view(const search *s, ptrdiff_t i, bm_vector whole)
{
    return bm_in_view(bm_vector_of(s->windows.x.at[i] + whole.x, s->windows.y + whole.y), s->width,
                      s->height);
}

PRIMITIVE int offset_of(const search *s, ptrdiff_t i, bm_vector whole)
{
    return whole.y * (int)s->windows.stride + (s->windows.x.at[i] + whole.x) * WORD;
}

static void start_round(round *round)
{
    round->count = 0;
    round->tried = round->seen = round->measured = (node_lanes){{0}};
}

/* Adds a candidate for the lanes where `wanted` is 1, if there are any. */
PRIMITIVE void list(search *restrict s, const vector_lanes *restrict vectors,
                    const node_lanes *restrict wanted)
{
    if (!lanes_above_zero(wanted))
        return;
    const int index = s->round.count++;
    vector_lanes confined;
    node_lanes offsets, fresh;
    FOR_LANES (i, NODE_LANES) {
        const bm_vector v = bm_confine(vector_in(vectors, i), s->limit);
        set_vector(&confined, i, v);
        offsets.at[i] = offset_of(s, i, bm_whole_pixels(v));
        s->round.tried.at[i] |= wanted->at[i] << index;
        fresh.at[i] = wanted->at[i] & is_in_view(s, i, bm_whole_pixels(v));
        s->round.seen.at[i] |= fresh.at[i] << index;
        offsets.at[i] = bm_choose(fresh.at[i], offsets.at[i], NO_OFFSET);
    }
    for (int earlier = 0; earlier < index; earlier++) {
        const node_lanes *taken = &s->round.offsets[earlier];
        FOR_LANES (i, NODE_LANES)
            fresh.at[i] = bm_choose(taken->at[i] == offsets.at[i], 0, fresh.at[i]);
    }
    FOR_LANES (i, NODE_LANES)
        s->round.measured.at[i] |= fresh.at[i] << index;
    store_lanes(&s->round.vectors[index].x, &confined.x);
    store_lanes(&s->round.vectors[index].y, &confined.y);
    store_lanes(&s->round.offsets[index], &offsets);
    store_lanes(&s->round.sads[index], &(node_lanes){{0}});
}

static void measure(round *restrict round, const windows *restrict all)
{
    const ptrdiff_t stride = all->stride;
    const uint8_t *other = all->other;
    for (int i = 0; i < all->count; i++) {
        const window window = all->at[i];
        for (unsigned left = (unsigned)round->measured.at[i]; left; left &= left - 1) {
            const int index = __builtin_ctz(left);
            round->sads[index].at[i] = (int32_t)total_32(
                weighted_sad(&window, other + round->offsets[index].at[i], stride));
        }
    }
}

static void finish_round(search *restrict s)
{
    measure(&s->round, &s->windows);
    const int reach = bm_penalty_reach(s->level);
    for (int index = 0; index < s->round.count; index++) {
        vector_lanes vectors;
        node_lanes sads;
        store_lanes(&vectors.x, &s->round.vectors[index].x);
        store_lanes(&vectors.y, &s->round.vectors[index].y);
        store_lanes(&sads, &s->round.sads[index]);
        for (int earlier = 0; earlier < index; earlier++) {
            const node_lanes *own = &s->round.offsets[index], *taken = &s->round.offsets[earlier];
            const node_lanes *found = &s->round.sads[earlier];
            FOR_LANES (i, NODE_LANES)
                sads.at[i] |= bm_choose(taken->at[i] == own->at[i], found->at[i], 0);
        }
        FOR_LANES (i, NODE_LANES) {
            const bm_vector v = vector_in(&vectors, i);
            int distances = 0;
            BM_UNROLL
            for (int j = 0; j < BM_NEIGHBOURS; j++)
                distances += bm_min(bm_distance(v, vector_in(&s->neighbours[j], i)), reach);
            const int cost =
                bm_choose(s->round.seen.at[i] >> index & 1,
                          bm_node_cost(sads.at[i], s->windows.scale.at[i]), BM_UNSEEN_NODE_COST);
            const int score = cost + bm_node_penalty(distances, s->level);
            const int better =
                bm_choose(s->round.tried.at[i] >> index & 1, score, INT32_MAX) < s->score.at[i];
            s->best.x.at[i] = bm_choose(better, v.x, s->best.x.at[i]);
            s->best.y.at[i] = bm_choose(better, v.y, s->best.y.at[i]);
            s->cost.at[i] = bm_choose(better, cost, s->cost.at[i]);
            s->score.at[i] = bm_choose(better, score, s->score.at[i]);
        }
    }
    start_round(&s->round);
}

static void read_neighbours(search *restrict s, const bm_node_grid *grid,
                            const node_lanes *restrict slopes, int column, int row, int distance)
{
    const int last_column = grid->columns - 1;
    BM_UNROLL
    for (int j = 0; j < BM_NEIGHBOURS; j++) {
        const bm_vector offset = bm_neighbour_offset(j);
        const int y = bm_clamp(row + offset.y * distance, 0, grid->rows - 1);
        vector_lanes *neighbour = &s->neighbours[j];
        load_vectors(neighbour, grid,
                     BM_LATEST_ROW(grid, y, BM_NODE_X) + column + offset.x * distance);
        if (s->level == 0)
            continue; /* its slopes are 0 */
        FOR_LANES (i, NODE_LANES) {
            const int own = column + (int)i,
                      x = bm_clamp(own + offset.x * distance, 0, last_column);
            set_vector(neighbour, i,
                       bm_along_slopes(vector_in(neighbour, i), slopes_in(slopes, i), own - x,
                                       row - y, 0));
        }
    }
}

/* `exists` is 1 or 0. */
static void list_if_apart(search *restrict s, const vector_lanes *restrict vectors,
                          const node_lanes *restrict exists)
{
    node_lanes wanted;
    FOR_LANES (i, NODE_LANES)
        wanted.at[i] = exists->at[i] & bm_is_apart(vector_in(vectors, i), vector_in(&s->prior, i)) &
                       bm_is_apart(vector_in(vectors, i), vector_in(&s->own, i));
    list(s, vectors, &wanted);
}

/* `exists` is 1 for the lanes in the grid. */
static void list_neighbourhood(search *restrict s, const node_lanes *restrict exists)
{
    const vector_lanes prior = s->prior, own = s->own;
    node_lanes wanted;
    list(s, &prior, exists);
    FOR_LANES (i, NODE_LANES)
        wanted.at[i] = exists->at[i] & bm_is_apart(vector_in(&own, i), vector_in(&prior, i));
    list(s, &own, &wanted);
    for (int j = 0; j < BM_NEIGHBOURS; j++) {
        const vector_lanes neighbour = s->neighbours[j];
        list_if_apart(s, &neighbour, exists);
    }
}

static void list_claims(search *s, const node_lanes *restrict exists, const int32_t *from)
{
    node_lanes claims, claimed;
    vector_lanes vectors;
    copy_lanes(claims.at, from);
    FOR_LANES (i, NODE_LANES) {
        const bm_vector v = bm_claimed_vector(claims.at[i]);
        set_vector(&vectors, i, bm_vector_of(-v.x, -v.y));
        claimed.at[i] = exists->at[i] & (claims.at[i] != BM_NO_CLAIM);
    }
    list_if_apart(s, &vectors, &claimed);
}

static void list_blocks(search *s, const node_lanes *exists, const bm_flow_job *job, int column,
                        int row)
{
    const int level = s->level, block = job->block, blocks = job->blocks.width;
    const float *from =
        BM_ROW(const float, &job->blocks, bm_block_under(row, level, block, job->blocks.height));
    node_lanes offsets;
    _Alignas(vec) float parts[2][NODE_LANES];
    FOR_LANES (i, NODE_LANES)
        offsets.at[i] =
            bm_block_under(column + (int)i, level, block, blocks) * (int)(2 * sizeof *from);
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < NODE_LANES; i += LANES_32)
            store(parts[part] + i, gather_32(from + part, offsets.at + i));
    vector_lanes vectors;
    FOR_LANES (i, NODE_LANES)
        set_vector(
            &vectors, i,
            bm_vector_of(bm_from_block(parts[0][i], level), bm_from_block(parts[1][i], level)));
    list_if_apart(s, &vectors, exists);
}

static void scan(search *s, const node_lanes *restrict exists, int reach)
{
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach + ((reach + y) & 1); x <= reach; x += 2) {
            vector_lanes vectors;
            node_lanes wanted;
            FOR_LANES (i, NODE_LANES) {
                set_vector(&vectors, i,
                           bm_vector_of(x * (1 << BM_NODE_BITS), y * (1 << BM_NODE_BITS)));
                wanted.at[i] = exists->at[i] & is_in_view(s, i, bm_vector_of(x, y));
            }
            list(s, &vectors, &wanted);
            if (s->round.count == ROUND)
                finish_round(s);
        }
    }
    finish_round(s);
}

static void probe(search *s, const node_lanes *restrict exists, int column, int row, int pass)
{
    node_lanes poor;
    _Alignas(vec) uint32_t hashes[NODE_LANES];
    FOR_LANES (i, NODE_LANES) {
        poor.at[i] = exists->at[i] & (s->cost.at[i] > BM_PROBE_COST);
        hashes[i] = bm_node_hash(column + (int)i, row, s->level, pass);
    }
    for (int number = 0; number < BM_PROBES; number++) {
        vector_lanes vectors;
        FOR_LANES (i, NODE_LANES)
            set_vector(&vectors, i, bm_probe(vector_in(&s->best, i), hashes[i], number));
        list(s, &vectors, &poor);
    }
    finish_round(s);
}

static void take_step(search *restrict s, const node_lanes *restrict exists)
{
    node_lanes offsets, in_view, sums[GRADIENT_SUMS];
    FOR_LANES (i, NODE_LANES) {
        const bm_vector whole = bm_whole_pixels(vector_in(&s->best, i));
        offsets.at[i] = offset_of(s, i, whole);
        in_view.at[i] = exists->at[i] & is_in_view(s, i, whole);
    }
    measure_gradients(sums, &s->windows, &offsets, lanes_above_zero(&in_view));
    FOR_LANES (i, NODE_LANES) {
        const bm_vector best = vector_in(&s->best, i);
        bm_vector pulls = {0, 0};
        BM_UNROLL
        for (int j = 0; j < BM_NEIGHBOURS; j++) {
            const bm_vector pull = bm_node_pull(best, vector_in(&s->neighbours[j], i));
            pulls = bm_vector_of(pulls.x + pull.x, pulls.y + pull.y);
        }
        const bm_gradient_sums own = {sums[SUM_XX].at[i], sums[SUM_XY].at[i], sums[SUM_YY].at[i],
                                      sums[SUM_XT].at[i], sums[SUM_YT].at[i]};
        set_vector(&s->best, i, bm_node_step(best, own, pulls, s->limit));
    }
}

static void start_search(search *s, const bm_flow_step *step, int frame, int column, int row)
{
    const bm_node_grid *grid = &step->level.nodes[frame];
    node_lanes slopes[4];
    for (int i = 0; i < 4 && s->level > 0; i++)
        copy_lanes(slopes[i].at, BM_NODE_ROW(grid, row, BM_NODE_SLOPE_XX + i) + column);
    load_vectors(&s->prior, grid, BM_NODE_ROW(grid, row, BM_NODE_PRIOR_X) + column);
    load_vectors(&s->own, grid, BM_LATEST_ROW(grid, row, BM_NODE_X) + column);
    read_neighbours(s, grid, slopes, column, row, step->pass.distance);
    open_windows(&s->windows, &step->level, frame, column, row);
    if (step->pass.measures_activity) {
        node_lanes activity;
        measure_activity(&activity, &s->windows);
        copy_lanes(BM_NODE_ROW(grid, row, BM_NODE_ACTIVITY) + column, activity.at);
    }
    if (s->level >= BM_FIRST_ZOOMED_LEVEL)
        zoom_windows(&s->windows, slopes, s->level);
    FOR_LANES (i, NODE_LANES) {
        set_vector(&s->best, i, bm_vector_of(0, 0));
        s->cost.at[i] = 0;
        s->score.at[i] = INT32_MAX;
    }
    start_round(&s->round);
}

static void match_lanes(search *s, const bm_flow_job *job, const bm_flow_step *step, int frame,
                        int column, int row)
{
    const bm_node_grid *grid = &step->level.nodes[frame];
    const bm_node_pass *pass = &step->pass;
    start_search(s, step, frame, column, row);
    node_lanes exists;
    FOR_LANES (i, NODE_LANES)
        exists.at[i] = (int)i < s->windows.count;

    list_neighbourhood(s, &exists);
    if (pass->tries_claims)
        list_claims(s, &exists,
                    BM_LATEST_ROW(&step->level.nodes[!frame], row, BM_NODE_CLAIM) + column);
    if (pass->tries_blocks && frame == 0)
        list_blocks(s, &exists, job, column, row);
    finish_round(s);
    if (pass->reach)
        scan(s, &exists, pass->reach);
    if (pass->probes)
        probe(s, &exists, column, row, pass->number);
    take_step(s, &exists);

    store_vectors(grid, BM_TURN_ROW(grid, row, !grid->turn, BM_NODE_X) + column, &s->best);
    copy_lanes(BM_NODE_ROW(grid, row, BM_NODE_COST) + column, s->cost.at);
    for (int i = 0; i < NODE_LANES; i += LANES_32)
        store(BM_TURN_ROW(grid, row, !grid->turn, BM_NODE_CLAIM) + column + i,
              splat_32(BM_NO_CLAIM));
}

void BM_PER_ISA(bm_flow_nodes)(const bm_flow_job *job, const bm_flow_step *step,
                               const bm_flow_tile *tile)
{
    const bm_flow_level *level = &step->level;
    const bm_node_grid *grid = &level->nodes[tile->frame];
    search s;
    s.level = level->index;
    s.limit = bm_node_limit(level);
    s.width = level->width;
    s.height = level->height;
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = 0; column < grid->columns; column += NODE_LANES)
            match_lanes(&s, job, step, tile->frame, column, row);
        pad_nodes(grid, row, !grid->turn * BM_NODE_TURN_ITEMS + BM_NODE_X, 2);
    }
}
