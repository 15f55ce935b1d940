#include "stereo/pipeline.h"

static void match_level(const bm_stereo_level *level, bm_stereo_stage_runner *run, void *engine)
{
    bool smooth = level->settings.method == BM_SGM;
    if (level->votes.data)
        run(engine, level, BM_STEREO_PROBE);
    run(engine, level, smooth ? BM_STEREO_SGM : BM_STEREO_BLOCK);
    if (level->settings.raw)
        return;
    run(engine, level, BM_STEREO_LEFT_RIGHT_CHECK);
    run(engine, level, BM_STEREO_SPECKLE);
    run(engine, level, BM_STEREO_FILL);
    if (level->finest && smooth)
        run(engine, level, BM_STEREO_WEIGHTED_MEDIAN);
    if (level->finest)
        run(engine, level, BM_STEREO_MEDIAN);
}

void bm_run_stereo_stages(const bm_stereo_job *job, bm_stereo_stage_runner *run, void *engine)
{
    for (int i = 0; i < job->level_count; i++)
        run(engine, &job->levels[i], BM_STEREO_DESCRIBE);
    for (int i = job->level_count - 1; i >= 0; i--)
        match_level(&job->levels[i], run, engine);
    run(engine, &job->levels[0], BM_STEREO_FINISH);
}
