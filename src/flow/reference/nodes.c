/* NODES, naively: a node measures its candidates one after another. The step mirrors the floats of
 * base/lucas_kanade.h, operation for operation. */
#include "flow/reference/window.h"

typedef struct search {
    float_window window;
    int level;
    double limit;
    float_vector prior, own, neighbours[BM_NEIGHBOURS];
    float_vector best;
    double cost, score; /* of the best */
} search;

static void try_vector(search *s, float_vector v)
{
    v = confined(v, s->limit);
    const double reach = bm_max(BM_FINEST_PENALTY_REACH >> s->level, BM_LEAST_PENALTY_REACH);
    double distances = 0;
    for (int i = 0; i < BM_NEIGHBOURS; i++)
        distances += fmin(distance(v, s->neighbours[i]), reach);
    const double cost = cost_at(&s->window, in_units(v, NODE_UNIT));
    const double score =
        cost + floor(distances * (s->level ? BM_PENALTY_WEIGHT : BM_FINEST_PENALTY_WEIGHT) / 128);
    if (score < s->score) {
        s->best = v;
        s->cost = cost;
        s->score = score;
    }
}

static void try_if_apart(search *s, float_vector v)
{
    if (distance(v, s->prior) > BM_APART && distance(v, s->own) > BM_APART)
        try_vector(s, v);
}

static void read_neighbours(search *s, const float_stage *stage, int column, int row)
{
    const int spacing = stage->step->pass.distance;
    float_vector *to = s->neighbours;
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            const int x = bm_clamp(column + i * spacing, 0, stage->grid->columns - 1);
            const int y = bm_clamp(row + j * spacing, 0, stage->grid->rows - 1);
            if (i || j)
                *to++ = along_slopes(latest_at(stage, x, y), node_at(stage, column, row),
                                     column - x, row - y);
        }
    }
}

static void try_claim(search *s, const float_stage *stage, int column, int row)
{
    const bm_node_grid *other = &stage->step->level.nodes[!stage->frame];
    const float_claim *claim =
        &node_in(stage, other, !stage->frame, column, row)->claim[other->turn];
    if (isfinite(claim->cost))
        try_if_apart(s, scaled(claim->whole, -NODE_UNIT));
}

static void try_block(search *s, const bm_flow_job *job, int column, int row)
{
    const int side = BM_NODE_SPACING << s->level; /* of a node, in the pixels of level 0 */
    const int x = bm_min((column * side + side / 2) / job->block, job->blocks.width - 1);
    const int y = bm_min((row * side + side / 2) / job->block, job->blocks.height - 1);
    const float *pixels = BM_ROW(const float, &job->blocks, y) + (ptrdiff_t)2 * x;
    const float_vector v = {pixels[0], pixels[1]};
    try_if_apart(s, in_units(scaled(v, NODE_UNIT), 1 << s->level));
}

static void scan(search *s, int reach)
{
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            if ((x + y) % 2 == 0 && in_view(&s->window, (float_vector){x, y}))
                try_vector(s, scaled((float_vector){x, y}, NODE_UNIT));
}

/* Four bits pick one of sixteen places, evenly spread over the pixels within reach. */
static double probe_offset(uint32_t bits, int reach)
{
    return floor((bits % 16 + 0.5) / 16 * (2 * reach + 1)) - reach;
}

static void probe(search *s, uint32_t column, uint32_t row, uint32_t pass)
{
    uint32_t bits =
        (column + row * 0x4001 + (8 * (uint32_t)s->level + pass) * 0x10003571) * 0x9e3779b1;
    bits = (bits ^ bits >> 15) * 0x6d2b79f5;
    bits ^= bits >> 16;
    const float_vector centre = in_units(s->best, NODE_UNIT);
    for (int i = 0; i < BM_PROBES; i++, bits >>= 8) {
        const int reach = bm_max(BM_PROBE_REACH >> i, 1);
        const float_vector offset = {probe_offset(bits, reach), probe_offset(bits >> 4, reach)};
        try_vector(s, scaled(plus(centre, offset), NODE_UNIT));
    }
}

/* `offset` is the neighbours' mean. */
static float_vector lucas_kanade(float_sums sums, float_vector offset)
{
    const float xx = (float)(sums.xx + BM_NODE_SPRING), xy = (float)sums.xy;
    const float yy = (float)(sums.yy + BM_NODE_SPRING);
    const float x = (float)(sums.xt * BM_NODE_STEP_GAIN + floor(BM_NODE_SPRING * offset.x));
    const float y = (float)(sums.yt * BM_NODE_STEP_GAIN + floor(BM_NODE_SPRING * offset.y));
    const float scale = 64 / (xx * yy - xy * xy);
    const float_vector step = {truncf((yy * x - xy * y) * scale),
                               truncf((xx * y - xy * x) * scale)};
    return in_units(step, 64);
}

static float_vector take_step(const search *s)
{
    const float_vector whole = in_units(s->best, NODE_UNIT), from = scaled(whole, NODE_UNIT);
    float_vector offset = minus(s->best, from);
    for (int i = 0; i < BM_NEIGHBOURS; i++) {
        const float_vector pull = confined(minus(s->neighbours[i], s->best), BM_MOST_NODE_PULL);
        offset = plus(offset, scaled(pull, 1.0 / BM_NEIGHBOURS));
    }
    const float_vector step = lucas_kanade(gradients_at(&s->window, whole), offset);
    return confined(plus(from, confined(step, BM_MOST_NODE_STEP)), s->limit);
}

void bm_float_flow_nodes(const float_stage *stage, int column, int row)
{
    const bm_node_pass *pass = &stage->step->pass;
    const int turn = stage->grid->turn;
    float_node *node = node_at(stage, column, row);
    search s = {.level = stage->grid->level,
                .limit = node_limit(stage),
                .prior = node->prior,
                .own = node->vector[turn],
                .score = INFINITY};
    read_neighbours(&s, stage, column, row);
    open_window(&s.window, stage, column, row);
    if (pass->measures_activity)
        node->activity = activity_of(&s.window);
    if (s.level >= BM_FIRST_ZOOMED_LEVEL)
        zoom_window(&s.window, node);

    try_vector(&s, s.prior);
    if (distance(s.own, s.prior) > BM_APART)
        try_vector(&s, s.own);
    for (int i = 0; i < BM_NEIGHBOURS; i++)
        try_if_apart(&s, s.neighbours[i]);
    if (pass->tries_claims)
        try_claim(&s, stage, column, row);
    if (pass->tries_blocks && stage->frame == 0)
        try_block(&s, &stage->flow->plan.job, column, row);
    if (pass->reach)
        scan(&s, pass->reach);
    if (pass->probes && s.cost > BM_PROBE_COST)
        probe(&s, (uint32_t)column, (uint32_t)row, (uint32_t)pass->number);

    node->vector[!turn] = take_step(&s);
    node->claim[!turn].cost = INFINITY;
    node->cost = s.cost;
}
