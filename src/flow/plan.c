/* The levels of the dense flow, and its buffers. */
#include "flow/fitted.h"
#include "flow/pipeline.h"

enum {
    LEAST_LEVEL_SIDE = 12,
    MOST_TOP_RADIUS = 32, /* the top level is scanned, so thin frames shrink further */
};

static int top_level(int width, int height, int radius)
{
    int top = 1;
    while (top + BM_NODE_SPACING_BITS < BM_MAX_FLOW_LEVELS - 1 &&
           (bm_at_level(bm_min(width, height), top + 1) >= LEAST_LEVEL_SIDE ||
            bm_at_level(radius, top) > MOST_TOP_RADIUS))
        top++;
    return top;
}

int bm_flow_luma_levels(int width, int height, int radius)
{
    return top_level(width, height, bm_min(radius, BM_MAX_FLOW_RADIUS)) + BM_NODE_SPACING_BITS + 1;
}

static bm_node_grid take_grid(bm_layout *layout, const bm_flow_level *level)
{
    bm_node_grid grid = {.columns = bm_divide_up(level->width, BM_NODE_SPACING),
                         .rows = bm_divide_up(level->height, BM_NODE_SPACING),
                         .level = level->index};
    grid.items =
        bm_take_plane(layout, BMATCH_U32, grid.columns, grid.rows * BM_NODE_ITEMS, BM_NODE_PAD, 0);
    return grid;
}

static void lay_out_level(bm_flow_plan *plan, int index, bm_layout *layout)
{
    bm_flow_level *level = &plan->levels[index];
    level->index = index;
    level->width = level->luma[0].width;
    level->height = level->luma[0].height;
    level->radius = bm_at_level(plan->job.radius, index);
    for (int frame = 0; frame < 2; frame++) {
        level->node_luma[frame] = level[BM_NODE_SPACING_BITS].luma[frame];
        level->texture[frame] = bm_take_plane(layout, BMATCH_U32, level->width, level->height,
                                              BM_FLOW_PAD, BM_FLOW_PAD);
        if (frame == 0 || index > 0)
            level->nodes[frame] = take_grid(layout, level);
    }
}

static bmatch_plane take_cells(bm_layout *layout, const bm_node_grid *grid)
{
    return bm_take_plane(layout, BMATCH_U16, grid->columns, grid->rows, 0, 0);
}

/* The fits of dx and dy share their weights and edges. */
static void lay_out_fits(bm_facet_fit fits[2], const bm_node_grid *largest, bm_layout *layout)
{
    fits[0] =
        (bm_facet_fit){.columns = largest->columns, .rows = largest->rows, .ridge = BM_NODE_RIDGE};
    fits[0].weights = take_cells(layout, largest);
    fits[0].row_edges = take_cells(layout, largest);
    fits[0].column_edges = take_cells(layout, largest);
    fits[1] = fits[0];
    for (int part = 0; part < 2; part++) {
        fits[part].values = take_cells(layout, largest);
        bm_take_facet_planes(layout, &fits[part]);
    }
}

static bmatch_plane take_pixels(const bm_flow_plan *plan, bm_layout *layout)
{
    const bm_flow_level *level = &plan->levels[plan->finest];
    return bm_take_plane(layout, BMATCH_U16, level->width, level->height, BM_FIELD_PAD,
                         BM_FIELD_PAD);
}

void bm_lay_out_flow(bm_flow_plan *plan, bm_layout *layout)
{
    bm_flow_job *job = &plan->job;
    job->radius = bm_min(job->radius, BM_MAX_FLOW_RADIUS);
    job->luma = plan->levels[0].luma[0];
    plan->top = top_level(job->width, job->height, job->radius);
    for (int index = 0; index <= plan->top; index++)
        if (index >= plan->finest)
            lay_out_level(plan, index, layout);
    lay_out_fits(plan->fits, &plan->levels[1].nodes[0], layout);
    lay_out_fits(plan->fits + 2, &plan->levels[1].nodes[1], layout);
    if (!job->flow.data) /* the status is made from it */
        job->flow = bm_take_plane(layout, BMATCH_F32X2, job->width, job->height, 0, 0);
    for (int i = 0; i < 4; i++)
        plan->fields[i / 2].parts[i % 2] = take_pixels(plan, layout);
    job->guide = take_pixels(plan, layout);
    job->grain = take_pixels(plan, layout);
    job->mean = take_pixels(plan, layout);
    job->difference = take_pixels(plan, layout);
}
