/* The stereo pipeline, as the back ends share it. */
#ifndef BM_STEREO_PIPELINE_H
#define BM_STEREO_PIPELINE_H

#include "base/context.h"
#include "stereo/rules.h"

/* Enough to take the longest range and the largest image down to the top level's limits. */
enum { BM_MAX_STEREO_LEVELS = 11 };

typedef struct bm_stereo_job {
    bm_stereo_settings settings;
    bm_luma_source sources[2]; /* the view whose map is made comes first */
    bm_range range;
    bmatch_plane disparity, confidence, pixel_state; /* the caller's */

    bool set_up; /* whether it has its gains, alignment and range */

    int level_count;
    bm_stereo_level levels[BM_MAX_STEREO_LEVELS];
    uint32_t matched_pixels;
} bm_stereo_job;

bmatch_status bm_check_stereo_planes(bmatch_context *context, const bmatch_plane *left,
                                     const bmatch_plane *right, const bmatch_plane *disparity);

/* Resolves the options, and fills in all that does not depend on what the images show. */
void bm_open_stereo_job(bmatch_context *context, bm_stereo_job *job, const bmatch_plane *left,
                        const bmatch_plane *right, const bmatch_plane *disparity);

/* Shapes the levels, once the job has its range, gains and alignment. The back end then gives
 * each its planes and calls bm_link_stereo_levels. */
void bm_plan_stereo_levels(bm_stereo_job *job);
void bm_link_stereo_levels(bm_stereo_job *job);

/* The size of a level's plane of votes, or false if it has no probe. */
bool bm_stereo_probe_cells(const bm_stereo_job *job, int level, int *across, int *down);

typedef void bm_stereo_stage_runner(void *engine, const bm_stereo_level *level, int stage);
void bm_run_stereo_stages(const bm_stereo_job *job, bm_stereo_stage_runner *run, void *engine);

#endif
