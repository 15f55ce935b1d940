/* From options to settings, and from settings to levels. */
#include "stereo/pipeline.h"

enum {
    /* At smoothness 1. Floors and roads change their disparity from row to row, so P1 along a
     * column is less than along a row. */
    ROW_P1 = 18,
    COLUMN_P1 = 12,
    P2 = 80,
    /* The top level is searched in full, and its tiles must span much of the scene. */
    TOP_RANGE = 40,
    TOP_SIDE = 320
};

static int scaled_penalty(int penalty, int smoothness, int most)
{
    return bm_min((penalty * smoothness + 500) / 1000, most);
}

static bm_stereo_settings resolve_settings(bm_options *options)
{
    bool smooth = options->method == BM_SGM;
    if (options->window == BM_AUTO)
        options->window = smooth ? 3 : 9;
    if (options->prefilter == BM_AUTO)
        options->prefilter = smooth ? BM_TEXTURE : BM_SOBEL;
    if (options->raw)
        options->align = BM_ALIGN_OFF;
    return (bm_stereo_settings){.method = options->method,
                                .cost = options->cost,
                                .prefilter = options->prefilter,
                                .window = options->window,
                                .raw = options->raw,
                                .no_fill = options->no_fill,
                                .coarse = options->detail == BM_COARSE && smooth && !options->raw,
                                .min_confidence = options->min_confidence,
                                .p1 = {scaled_penalty(ROW_P1, options->smoothness, BM_MAX_P1),
                                       scaled_penalty(COLUMN_P1, options->smoothness, BM_MAX_P1)},
                                .p2 = scaled_penalty(P2, options->smoothness, BM_MAX_P2)};
}

void bm_open_stereo_job(bmatch_context *context, bm_stereo_job *job, const bmatch_plane *left,
                        const bmatch_plane *right, const bmatch_plane *disparity,
                        const bmatch_plane *extras)
{
    job->settings = resolve_settings(&context->resolved);
    job->range = context->resolved.range;
    /* In a mirror, the right view is a left view with the same disparities. */
    bool mirrored = context->resolved.view == BM_RIGHT;
    for (int i = 0; i < 2; i++) {
        const bmatch_plane *mask = &extras[i ? BMATCH_RIGHT_MASK : BMATCH_LEFT_MASK];
        job->sources[i ^ mirrored] = (bm_luma_source){
            .image = i ? *right : *left, .mask = *mask, .mirrored = mirrored, .masked = mask->data};
    }
    job->outputs =
        (bm_stereo_outputs){*disparity, extras[BMATCH_CONFIDENCE], extras[BMATCH_PIXEL_STATE]};
    job->set_up = false;
    job->matched_pixels = 0;
}

/* As many as leave every value well under BM_REJECTED. */
static int fraction_bits(bm_range range)
{
    int bits = BM_MAX_FRACTION_BITS;
    while (bits > 0 && (bm_range_length(range) + 1) << bits > BM_REJECTED)
        bits--;
    return bits;
}

/* The more pixels a level has, the less of the scene its windows see, and the more it leans on the
 * coarser level. */
static int prior_penalty(int width, int height)
{
    /* Under a quarter of a megapixel, from there on, and from each doubling on. */
    static const int by_doubling[] = {0, 1, 2, 4, 6, BM_MAX_PRIOR_PENALTY};
    int doublings = 0;
    while (doublings + 1 < BM_COUNT(by_doubling) && width * height >> (18 + doublings) > 0)
        doublings++;
    return by_doubling[doublings];
}

void bm_plan_stereo_levels(bm_stereo_job *job)
{
    int width = job->sources[0].image.width;
    int height = job->sources[0].image.height;
    bm_range range = job->range;
    int finest_index = bm_finest_index(&job->settings);
    bool top = false;
    for (job->level_count = 0; !top; job->level_count++) {
        bm_stereo_level *level = &job->levels[job->level_count];
        top = job->settings.raw || job->settings.method == BM_BLOCK ||
              (job->level_count >= finest_index && bm_range_length(range) <= TOP_RANGE &&
               bm_max(width, height) <= TOP_SIDE);
        *level =
            (bm_stereo_level){.settings = job->settings,
                              .width = width,
                              .height = height,
                              .finest = job->level_count == finest_index,
                              .prior_penalty = top ? 0 : prior_penalty(width, height),
                              .matched = {.range = range, .fraction_bits = fraction_bits(range)}};
        for (int i = 0; i < 2; i++) {
            const bm_luma_source *full = &job->sources[i];
            level->views[i].prefilter = job->settings.prefilter;
            level->views[i].source = job->level_count == 0
                                         ? *full
                                         : (bm_luma_source){.masked = full->masked,
                                                            .gain = full->gain,
                                                            .luma_shift = full->luma_shift};
        }
        width = (width + 1) / 2;
        height = (height + 1) / 2;
        range = (bm_range){range.min >> 1, (range.max + 1) >> 1};
    }
}
