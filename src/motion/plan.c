/* From options and planes to a job: its defaults, its pyramid and its buffers. */
#include "motion/pipeline.h"

enum {
    FULL_RADIUS = 16,
    LEAST_FAST_RADIUS = 48,
    LEAST_LEVEL_SIDE = 12,
    MOST_TOP_RADIUS = 32, /* the top level is scanned whole, so thin frames shrink further */
    WINDOW_PAD = 24,      /* for a node or a cell out of view, or beyond a block for its strips */
    NODE_BORDER = 2,      /* the reach of a texture word; coarse levels have no pixels to spare */
    LEAST_SHADES = 32,
    CELLS_PER_TARGET = 13,
    LEAST_TARGETS = 192
};

static int top_level(const bm_motion_job *job)
{
    int top = 1;
    while (top < BM_MAX_MOTION_LEVELS - 1 &&
           (bm_at_level(bm_min(job->width, job->height), top + 1) >= LEAST_LEVEL_SIDE ||
            bm_at_level(job->radius, top) > MOST_TOP_RADIUS))
        top++;
    return top;
}

static void resolve_options(bm_options *options, int longer_side)
{
    if (options->prefilter == BM_AUTO)
        options->prefilter = BM_LUMA;
    if (options->radius == BM_AUTO && options->search == BM_FULL)
        options->radius = FULL_RADIUS;
    if (options->radius == BM_AUTO)
        options->radius = bm_clamp(longer_side / 4, LEAST_FAST_RADIUS, BM_MAX_RADIUS);
    if (options->raw)
        options->subpixel_bits = 0;
}

void bm_plan_motion(bmatch_context *context, bm_motion_job *job, const bmatch_plane *a,
                    const bmatch_plane *b, const bmatch_plane *vectors, const bmatch_plane *extras)
{
    bm_options *options = &context->resolved;
    resolve_options(options, bm_max(a->width, a->height));
    *job = (bm_motion_job){.frames = {*a, *b},
                           .vectors = *vectors,
                           .costs = extras[BMATCH_BLOCK_COSTS],
                           .flow = extras[BMATCH_FLOW],
                           .status = extras[BMATCH_FLOW_STATUS],
                           .predicted = extras[BMATCH_PREDICTED],
                           .width = a->width,
                           .height = a->height,
                           .search = options->search,
                           .cost = options->cost,
                           .prefilter = options->prefilter,
                           .raw = options->raw,
                           .block = options->block,
                           .radius = options->radius,
                           .subpixel_bits = options->subpixel_bits,
                           .detail = options->detail};
    if (job->search == BM_FAST)
        job->top = top_level(job);
    job->luma_levels = job->top + 1;
    if (bm_needs_dense_flow(job))
        job->luma_levels =
            bm_max(job->luma_levels, bm_flow_luma_levels(job->width, job->height, job->radius));
}

/* The top eight bits in use, so that a frame widened from 8 bits matches as it did. A faint
 * signal on a high floor, as from a thermal camera, would be lost so, and is stretched instead. */
bm_depth bm_choose_depth(bm_range samples)
{
    int shift = bm_shift_into_byte(samples.max);
    if (shift == 0 || (samples.max - samples.min) >> shift >= LEAST_SHADES)
        return (bm_depth){0, shift};
    return (bm_depth){samples.min, bm_shift_into_byte(samples.max - samples.min)};
}

bm_grid bm_level_grid(const bm_motion_job *job, int level, int spacing)
{
    int width = bm_at_level(job->width, level);
    int height = bm_at_level(job->height, level);
    return (bm_grid){
        NULL,   bm_divide_up(width, spacing), bm_divide_up(height, spacing), spacing, width,
        height, level <= 1 ? NODE_BORDER : 0};
}

int bm_seed_level(const bm_motion_job *job) { return job->block < 16 ? 1 : bm_min(job->top, 2); }

int bm_seed_spacing(const bm_motion_job *job) { return job->block < 16 ? 4 : 8; }

static void take_pair(bm_layout *layout, bmatch_plane pair[2], int format, const bm_motion_job *job,
                      int level, int pad)
{
    for (int frame = 0; frame < 2; frame++)
        pair[frame] = bm_take_plane(layout, format, bm_at_level(job->width, level),
                                    bm_at_level(job->height, level), pad, pad);
}

static void lay_out_levels(bm_motion_job *job, bm_layout *layout)
{
    int block_pad = job->search == BM_FULL ? BM_FULL_PAD : job->block + WINDOW_PAD;
    for (int i = 0; i < job->luma_levels; i++) {
        bm_motion_level *level = &job->levels[i];
        bool blocks_match_texture = i == 0 && job->prefilter == BM_TEXTURE;
        bool seeds = job->search == BM_FAST && i >= bm_seed_level(job) && i <= job->top;
        level->radius = bm_at_level(job->radius, i);
        level->luma_pad = i == 0 ? block_pad : WINDOW_PAD;
        level->texture_pad = blocks_match_texture ? block_pad : WINDOW_PAD;
        take_pair(layout, level->luma, BMATCH_U8, job, i, level->luma_pad);
        if (seeds || blocks_match_texture)
            take_pair(layout, level->texture, BMATCH_U32, job, i, level->texture_pad);
    }
}

static void *take_cells(bm_layout *layout, bm_grid grid, size_t size)
{
    return bm_take(layout, (uint64_t)grid.columns * (uint64_t)grid.rows * size);
}

static void lay_out_movers(bm_motion_job *job, bm_layout *layout)
{
    const bm_grid grid = {NULL,
                          job->width / BM_MOVER_CELL,
                          job->height / BM_MOVER_CELL,
                          BM_MOVER_CELL,
                          job->width,
                          job->height,
                          0};
    const int cells = grid.columns * grid.rows;
    if (job->search != BM_FAST || job->top < BM_THUMBNAIL_LEVEL || cells == 0)
        return;
    job->most_targets = bm_clamp(cells / CELLS_PER_TARGET, LEAST_TARGETS, BM_MOST_TARGETS);
    job->movers = grid;
    job->movers.nodes = take_cells(layout, grid, sizeof(bm_node));
    job->cells = take_cells(layout, grid, sizeof(bm_cell));
    job->shortlist = bm_take(layout, sizeof(bm_shortlist));
    job->thumbnails = bm_take(layout, (uint64_t)job->most_targets * BM_TARGET_BYTES);
}

void bm_lay_out_motion(void *motion_job, bm_layout *layout)
{
    bm_motion_job *job = motion_job;
    lay_out_levels(job, layout);
    const bm_motion_level *finest = &job->levels[0];
    for (int i = 0; i < 2; i++)
        job->features[i] = job->prefilter == BM_TEXTURE ? finest->texture[i] : finest->luma[i];
    if (job->prefilter == BM_SOBEL)
        take_pair(layout, job->features, BMATCH_U8, job, 0, finest->luma_pad);

    bm_grid most = bm_level_grid(job, bm_seed_level(job), bm_seed_spacing(job));
    for (int i = 0; i < 2 && job->top > 0; i++)
        job->node_buffers[i] = take_cells(layout, most, sizeof(bm_node));
    job->whole = bm_level_grid(job, 0, job->block);
    job->whole.nodes = take_cells(layout, job->whole, sizeof(bm_node));
    job->blocks = take_cells(layout, job->whole, sizeof(bm_block));
    job->lighting = bm_take(layout, sizeof(bm_lighting));
    lay_out_movers(job, layout);
    job->lattice = bm_patch_lattice(job->width, job->height);
    job->patches = bm_take(layout, BM_MOST_PATCHES * sizeof(bm_patch));
    job->camera = bm_take(layout, sizeof(bm_camera));
}

void bm_plan_dense_flow(bm_flow_plan *plan, const bm_motion_job *job)
{
    static_assert((int)BM_FLOW_PAD <= WINDOW_PAD && (int)BM_MAX_FLOW_LEVELS == BM_MAX_MOTION_LEVELS,
                  "the pyramid serves the dense flow");
    *plan = (bm_flow_plan){.job = {.flow = job->flow,
                                   .status = job->status,
                                   .blocks = job->vectors,
                                   .block = job->block,
                                   .camera = &job->camera->vote,
                                   .width = job->width,
                                   .height = job->height,
                                   .radius = job->radius},
                           .finest = job->detail == BM_COARSE};
    for (int level = 0; level < job->luma_levels; level++)
        for (int frame = 0; frame < 2; frame++)
            plan->levels[level].luma[frame] = job->levels[level].luma[frame];
}
