#include "stereo/reference/backend.h"

#include "stereo/reference/level.h"

enum { MAX_LEVELS = 16 };

typedef struct pyramid {
    float_level levels[MAX_LEVELS];
    int count;
    float *result;
} pyramid;

static float *take_floats(bm_layout *layout, const float_level *level, int per_pixel)
{
    return bm_take(layout, sizeof(float) * (uint64_t)level->width * (uint64_t)level->height *
                               (uint64_t)per_pixel);
}

static void take_level(bm_layout *layout, float_level *level)
{
    float **planes[] = {&level->luma[0],  &level->luma[1], &level->usable[0], &level->usable[1],
                        &level->guide,    &level->matched, &level->cost,      &level->margin,
                        &level->state,    &level->checked, &level->kept,      &level->filled,
                        &level->weighted, &level->median,  &level->blurred,   &level->certainty};
    for (int i = 0; i < BM_COUNT(planes); i++)
        *planes[i] = take_floats(layout, level, 1);
    for (int i = 0; i < 2; i++)
        level->features[i] = take_floats(layout, level, level->planes);
    const bm_stereo_settings *settings = &level->plan->settings;
    level->result = level->median;
    level->confidence = level->certainty;
    if (settings->method == BM_SGM && !settings->raw) {
        uint64_t cells = (uint64_t)level->cells_across * (uint64_t)level->cells_down;
        level->cells = bm_take(layout, sizeof *level->cells * cells);
        level->facets = bm_take(layout, sizeof *level->facets * cells);
        level->result = take_floats(layout, level, 1);
        level->confidence = take_floats(layout, level, 1);
    }
    level->row = bm_take(layout, sizeof(float) * (uint64_t)level->width);
    bm_range range = level->plan->matched.range;
    if (level->coarser && range.max - range.min < BM_MAX_PROBED_RANGE)
        level->votes = take_floats(layout, level, 1);
    /* The block method keeps a double per disparity. */
    level->scratch_size = settings->method == BM_SGM ? bm_reference_sgm_scratch(level->plan)
                                                     : 2 * (size_t)(range.max - range.min + 1);
    level->scratch = bm_take(layout, sizeof(float) * level->scratch_size * (size_t)level->threads);
}

static void lay_out(void *argument, bm_layout *layout)
{
    pyramid *job = argument;
    for (int i = 0; i < job->count; i++)
        take_level(layout, &job->levels[i]);
    job->result = take_floats(layout, &job->levels[0], 1);
}

static void match_level(float_level *level)
{
    const bm_stereo_settings *settings = &level->plan->settings;
    bm_reference_tune(level);
    bm_reference_describe(level);
    if (level->cells)
        bm_reference_activity(level);
    if (level->votes)
        bm_reference_probe(level);
    if (settings->method == BM_SGM)
        bm_reference_sgm(level);
    else
        bm_reference_block(level);
    if (settings->raw)
        return;
    bm_reference_left_right_check(level);
    bm_reference_speckle(level);
    bm_reference_fill(level);
    if (level->cells)
        bm_reference_weighted_median(level);
    bm_reference_median(level);
    if (!level->cells)
        return;
    bm_reference_pool(level);
    bm_reference_rate(level);
    bm_reference_facets(level);
    bm_reference_pull(level);
}

bmatch_status bm_reference_stereo(bmatch_context *context, const bm_stereo_level *plans, int count,
                                  const float **disparities)
{
    pyramid job = {.count = count};
    for (int i = 0; i < count; i++)
        job.levels[i] = (float_level){.plan = &plans[i],
                                      .coarser = i + 1 < count ? &job.levels[i + 1] : NULL,
                                      .width = plans[i].width,
                                      .height = plans[i].height,
                                      .cells_across = bm_divide_up(plans[i].width, BM_CELL),
                                      .cells_down = bm_divide_up(plans[i].height, BM_CELL),
                                      .threads = context->resolved.threads,
                                      .planes = plans[i].settings.prefilter == BM_TEXTURE ? 4 : 1};
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_REFERENCE], lay_out, &job));
    for (int i = 0; i < count; i++)
        bm_reference_luma(&job.levels[i], i ? &job.levels[i - 1] : NULL);
    bool coarse = plans[0].settings.coarse;
    for (int i = count - 1; i >= coarse; i--)
        match_level(&job.levels[i]);
    if (coarse)
        bm_reference_upsample(&job.levels[0]);
    bm_reference_finish(&job.levels[0], job.result);
    *disparities = job.result;
    return BMATCH_OK;
}
