/* Turns the steps of the dense flow into launches. */
#include "flow/cuda/backend.h"

#include "facets/cuda/backend.h"
#include "flow/cuda/launch.h"

enum { BLOCK_ROWS = BM_FLOW_THREADS / BM_WARP_SIZE };

/* A block for each tile of `size`, in each frame. */
static bm_launch per_tile(const char *kernel, bm_vector size, bm_vector tile, int frames)
{
    return (bm_launch){kernel,
                       kernel,
                       {bm_divide_up(size.x, tile.x), bm_divide_up(size.y, tile.y), frames},
                       {BM_WARP_SIZE, BLOCK_ROWS},
                       0};
}

static bm_launch per_thread(const char *kernel, bm_vector size, int frames)
{
    return per_tile(kernel, size, bm_vector_of(BM_WARP_SIZE, BLOCK_ROWS), frames);
}

static bm_launch per_square(const char *kernel, bm_vector size, int side, int frames)
{
    return per_tile(kernel, size, bm_vector_of(side, side), frames);
}

/* A node gets a whole warp as long as the GPU can run all of them at once. */
static bm_launch matching(const bm_gpu *gpu, bm_vector nodes, int frames)
{
    const bm_gpu_traits *traits = bm_gpu_traits_of(gpu);
    const int warps = traits->multiprocessors * traits->threads_per_multiprocessor / BM_WARP_SIZE;
    const bool few = nodes.x * nodes.y * frames <= warps / 2; /* its registers allow half */
    const int per_block = BM_MATCH_THREADS / (few ? BM_WARP_SIZE : BM_WINDOW_SIDE);
    return (bm_launch){"flow_nodes",
                       few ? "flow_nodes_few" : "flow_nodes_many",
                       {bm_divide_up(nodes.x, per_block), nodes.y, frames},
                       {BM_MATCH_THREADS},
                       0};
}

static bm_launch sweeping(bm_vector pixels)
{
    return (bm_launch){"flow_relax",
                       "flow_relax_sweeps",
                       {bm_divide_up(pixels.x + BM_SWEEP_LEAD, BM_SWEEP_TILE),
                        bm_divide_up(pixels.y + BM_SWEEP_LEAD, BM_SWEEP_TILE)},
                       {BM_SWEEP_SPAN / 2, BM_SWEEP_SPAN / 2},
                       0};
}

static bm_launch launch_of(const bm_gpu *gpu, const bm_flow_job *job, const bm_flow_step *step)
{
    const bm_flow_level *level = &step->level;
    const bm_vector nodes = {level->nodes[0].columns, level->nodes[0].rows};
    const bm_vector pixels = {level->width, level->height}, whole = {job->width, job->height};
    const bm_vector padded = {pixels.x + 2 * BM_FLOW_PAD, pixels.y + 2 * BM_FLOW_PAD};
    switch (step->stage) {
    case BM_FLOW_TEXTURE: return per_square("flow_texture", padded, BM_TEXTURE_TILE, 2);
    case BM_FLOW_ENLARGE: return per_thread("flow_enlarge", nodes, step->frames);
    case BM_FLOW_NODES: return matching(gpu, nodes, step->frames);
    case BM_FLOW_CLAIM: return per_thread("flow_claim", nodes, step->frames);
    case BM_FLOW_CHECK: return per_thread("flow_check", nodes, step->frames);
    case BM_FLOW_FILL: return per_thread("flow_fill", nodes, step->frames);
    case BM_FLOW_ASSIGN:
        return per_square("flow_assign", pixels, BM_ASSIGN_TILE * BM_ASSIGN_CELL, 1);
    case BM_FLOW_SMOOTH: return per_thread("flow_smooth", pixels, 1);
    case BM_FLOW_MEDIAN: return per_thread("flow_median", pixels, 1);
    case BM_FLOW_WARP: return per_thread("flow_warp", pixels, 1);
    case BM_FLOW_DIFFERENCE: return per_thread("flow_difference", pixels, 1);
    case BM_FLOW_RELAX: return per_thread("flow_relax", pixels, 1);
    case BM_FLOW_FINISH: return per_thread("flow_finish", whole, 1);
    default: return per_thread("flow_status", whole, 1);
    }
}

static void run_step(void *backend, const bm_flow_job *job, const bm_flow_step *step)
{
    const bm_gpu_flow *flow = backend;
    const bm_gpu_flow_step given = {*job, *step, flow->equations};
    bm_launch launch = launch_of(flow->gpu, job, step);
    bm_gpu_launch(flow->gpu, &launch, &given);
    if (step->stage == BM_FLOW_RELAX) {
        launch = sweeping(bm_vector_of(step->level.width, step->level.height));
        bm_gpu_launch(flow->gpu, &launch, &given);
    }
}

static void fit_facets(void *backend, const bm_facet_fit *fits, int count)
{
    const bm_gpu_flow *flow = backend;
    bm_fit_facets_on_gpu(flow->gpu, fits, count, flow->facet_scratch);
}

const bm_flow_backend bm_gpu_flow_backend = {run_step, fit_facets};

void bm_lay_out_gpu_flow(bm_gpu_flow *flow, bm_layout *layout)
{
    bm_flow_plan *plan = &flow->plan;
    bm_lay_out_flow(plan, layout);
    const bm_flow_level *finest = &plan->levels[plan->finest];
    flow->equations =
        bm_take_plane(layout, BMATCH_U16, finest->width, finest->height * BM_COEFFICIENTS, 0, 0);
    const uint64_t per_fit = bm_gpu_facet_scratch_bytes(plan->fits->columns, plan->fits->rows);
    flow->facet_scratch = bm_take(layout, BM_COUNT(plan->fits) * per_fit);
}
