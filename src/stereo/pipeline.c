#include "stereo/pipeline.h"

/* DESCRIBE with `half` as its only output. */
static void halve(const bm_stereo_level *level, bm_stereo_stage_runner *run, void *engine)
{
    bm_stereo_level halving = *level;
    for (int i = 0; i < 2; i++) {
        bm_view_planes *view = &halving.views[i];
        *view = (bm_view_planes){
            .source = view->source, .prefilter = view->prefilter, .half = view->half};
    }
    halving.finest = false;
    run(engine, &halving, BM_STEREO_DESCRIBE);
}

/* DESCRIBE with every other output. */
static void describe_halved(const bm_stereo_level *level, bm_stereo_stage_runner *run, void *engine)
{
    bm_stereo_level halved = *level;
    halved.views[0].half = halved.views[1].half = (bmatch_plane){0};
    run(engine, &halved, BM_STEREO_DESCRIBE);
}

static void match_level(const bm_stereo_level *level, bm_stereo_stage_runner *run, void *engine)
{
    bool smooth = level->settings.method == BM_SGM;
    if (bm_has_cells(&level->settings))
        run(engine, level, BM_STEREO_ACTIVITY);
    if (level->votes.data)
        run(engine, level, BM_STEREO_PROBE);
    run(engine, level, smooth ? BM_STEREO_SGM : BM_STEREO_BLOCK);
    if (level->settings.raw)
        return;
    run(engine, level, BM_STEREO_LEFT_RIGHT_CHECK);
    run(engine, level, BM_STEREO_SPECKLE);
    run(engine, level, BM_STEREO_FILL);
    if (smooth)
        run(engine, level, BM_STEREO_WEIGHTED_MEDIAN);
    run(engine, level, BM_STEREO_MEDIAN);
    if (!smooth)
        return;
    run(engine, level, BM_STEREO_POOL);
    run(engine, level, BM_STEREO_RATE);
    run(engine, level, BM_STEREO_FACETS);
    run(engine, level, BM_STEREO_PULL);
}

/* The features of a level that adapts have to wait for the match of the coarser one. */
void bm_run_stereo_stages(const bm_stereo_job *job, bm_stereo_stage_runner *run, void *engine)
{
    int finest = bm_finest_index(&job->settings);
    for (int i = 0; i < job->level_count; i++) {
        if (i < finest || bm_adapts(&job->levels[i]))
            halve(&job->levels[i], run, engine);
        else
            run(engine, &job->levels[i], BM_STEREO_DESCRIBE);
    }
    for (int i = job->level_count - 1; i >= finest; i--) {
        if (bm_adapts(&job->levels[i]))
            describe_halved(&job->levels[i], run, engine);
        match_level(&job->levels[i], run, engine);
    }
    if (finest > 0)
        run(engine, &job->levels[0], BM_STEREO_UPSAMPLE);
    run(engine, &job->levels[0], BM_STEREO_FINISH);
}
