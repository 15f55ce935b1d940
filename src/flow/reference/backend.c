/* The float path's memory and pyramid, and the places that each stage goes over. */
#include "base/tiles.h"
#include "flow/reference/stages.h"
#include "flow/variational_rules.h"

static uint64_t count_nodes(const bm_node_grid *grid)
{
    return (uint64_t)grid->columns * (uint64_t)grid->rows;
}

static void complete_plan(bm_flow_plan *plan)
{
    const bm_flow_job *job = &plan->job;
    for (int i = 0; i < bm_flow_luma_levels(job->width, job->height, job->radius); i++)
        plan->levels[i].luma[0] = (bmatch_plane){.width = bm_at_level(job->width, i),
                                                 .height = bm_at_level(job->height, i)};
    bm_layout unused = {0};
    bm_lay_out_flow(plan, &unused);
}

static void lay_out_level(bm_float_flow *flow, int index, bm_layout *layout)
{
    const bm_flow_level *plan = &flow->plan.levels[index];
    bm_float_flow_level *level = &flow->levels[index];
    for (int frame = 0; frame < 2; frame++) {
        if (index > 0)
            level->luma[frame] = take_frame(layout, plan->luma[0].width, plan->luma[0].height, 1);
        level->texture[frame] = take_frame(layout, plan->width, plan->height, 4);
        level->nodes[frame] =
            bm_take(layout, count_nodes(&plan->nodes[frame]) * sizeof(float_node));
    }
}

void bm_lay_out_float_flow(bm_float_flow *flow, bm_layout *layout)
{
    const bm_flow_plan *plan = &flow->plan;
    complete_plan(&flow->plan);
    for (int index = 0; index <= plan->top + BM_NODE_SPACING_BITS; index++)
        lay_out_level(flow, index, layout);
    for (int i = 0; i < BM_COUNT(flow->facets); i++)
        flow->facets[i] =
            bm_take(layout, count_nodes(&plan->levels[1].nodes[0]) * sizeof(bm_float_facet));

    const int width = plan->levels[plan->finest].width, height = plan->levels[plan->finest].height;
    flow->field = take_frame(layout, width, height, 2);
    flow->next_field = take_frame(layout, width, height, 2);
    flow->guide = take_frame(layout, width, height, 1);
    flow->warped = take_frame(layout, width, height, 1);
    flow->mean = take_frame(layout, width, height, 1);
    flow->difference = take_frame(layout, width, height, 1);
    flow->equations = take_frame(layout, width, height, BM_COEFFICIENTS);
    flow->increments = take_frame(layout, width, height, 2);
    flow->flow = take_frame(layout, plan->job.width, plan->job.height, 2);
    if (plan->job.status.data)
        flow->status = take_frame(layout, plan->job.width, plan->job.height, 1);
}

typedef struct row_loop {
    const float_stage *stage;
    float_rule *rule;
    int columns;
} row_loop;

static void apply_to_row(void *argument, int y, int worker)
{
    (void)worker;
    const row_loop *loop = argument;
    for (int x = 0; x < loop->columns; x++)
        loop->rule(loop->stage, x, y);
}

void bm_float_flow_apply(const float_stage *stage, float_rule *rule, int columns, int rows)
{
    row_loop loop = {stage, rule, columns};
    const bool scatters = rule == bm_float_flow_claim;
    bm_run_tiles(scatters ? 1 : stage->flow->threads, rows, apply_to_row, &loop);
}

static float_rule *const rules[BM_FLOW_STAGES] = {
    [BM_FLOW_TEXTURE] = bm_float_flow_texture,       [BM_FLOW_ENLARGE] = bm_float_flow_enlarge,
    [BM_FLOW_NODES] = bm_float_flow_nodes,           [BM_FLOW_CLAIM] = bm_float_flow_claim,
    [BM_FLOW_CHECK] = bm_float_flow_check,           [BM_FLOW_FILL] = bm_float_flow_fill,
    [BM_FLOW_ASSIGN] = bm_float_flow_assign,         [BM_FLOW_SMOOTH] = bm_float_flow_smooth,
    [BM_FLOW_MEDIAN] = bm_float_flow_median,         [BM_FLOW_WARP] = bm_float_flow_warp,
    [BM_FLOW_DIFFERENCE] = bm_float_flow_difference, [BM_FLOW_FINISH] = bm_float_flow_finish,
    [BM_FLOW_STATUS] = bm_float_flow_status,
};

static void run_on_frame(const bm_float_flow *flow, const bm_flow_step *step, int frame)
{
    const bm_flow_level *level = &step->level;
    const float_stage stage = {flow, step, &flow->levels[level->index], &level->nodes[frame],
                               frame};
    float_rule *rule = rules[step->stage];
    if (step->stage == BM_FLOW_RELAX)
        bm_float_flow_relax(&stage);
    else if (step->stage >= BM_FLOW_FINISH)
        bm_float_flow_apply(&stage, rule, flow->flow.width, flow->flow.height);
    else if (step->stage >= BM_FLOW_ASSIGN || step->stage == BM_FLOW_TEXTURE)
        bm_float_flow_apply(&stage, rule, level->width, level->height);
    else
        bm_float_flow_apply(&stage, rule, stage.grid->columns, stage.grid->rows);
}

static void run_step(void *backend, const bm_flow_job *job, const bm_flow_step *step)
{
    (void)job;
    bm_float_flow *flow = backend;
    const int stage = step->stage;
    const int frames = stage == BM_FLOW_TEXTURE ? 2 : stage < BM_FLOW_ASSIGN ? step->frames : 1;
    for (int frame = 0; frame < frames; frame++)
        run_on_frame(flow, step, step->first_frame + frame);
    if (stage == BM_FLOW_ASSIGN || stage == BM_FLOW_SMOOTH || stage == BM_FLOW_MEDIAN ||
        stage == BM_FLOW_RELAX) {
        const bm_float_frame written = flow->next_field;
        flow->next_field = flow->field;
        flow->field = written;
    }
}

static void fit_facets(void *backend, const bm_facet_fit *fits, int count)
{
    const bm_float_flow *flow = backend;
    for (int i = 0; i < count; i++)
        bm_reference_fit_facets(flow->facets[i], fits[i].columns, fits[i].rows, fits[i].limits,
                                fits[i].ridge);
}

/* Motion's PYRAMID. */
static void halve(const bm_float_frame *to, const bm_float_frame *finer)
{
    static const double weights[4] = {1, 3, 3, 1};
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            double sum = 0;
            for (int j = 0; j < 4; j++)
                for (int i = 0; i < 4; i++)
                    sum += weights[i] * weights[j] * grey_at(finer, 2 * x - 1 + i, 2 * y - 1 + j);
            *pixel_at(to, x, y) = (float)rounded(sum / 64);
        }
    }
}

void bm_run_float_flow(bm_float_flow *flow, bm_float_frame a, bm_float_frame b,
                       const bmatch_plane *blocks, const bm_vector *camera)
{
    static const bm_flow_backend stages = {run_step, fit_facets};
    flow->plan.job.blocks = *blocks;
    flow->plan.job.camera = camera;
    flow->levels[0].luma[0] = a;
    flow->levels[0].luma[1] = b;
    for (int index = 1; index <= flow->plan.top + BM_NODE_SPACING_BITS; index++)
        for (int frame = 0; frame < 2; frame++)
            halve(&flow->levels[index].luma[frame], &flow->levels[index - 1].luma[frame]);
    bm_run_flow(&flow->plan, &stages, flow);
}
