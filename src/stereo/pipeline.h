/* The stereo pipeline, as the back ends share it. */
#ifndef BM_STEREO_PIPELINE_H
#define BM_STEREO_PIPELINE_H

#include "base/context.h"
#include "stereo/pull_rules.h"
#include "stereo/setup/job.h"
#include "stereo/sgm_rules.h"

/* Enough to take the longest range and the largest image down to the top level's limits. */
enum { BM_MAX_STEREO_LEVELS = 11 };

typedef struct bm_stereo_job {
    bm_stereo_settings settings;
    bm_luma_source sources[2]; /* the view whose map is made comes first */
    bm_range range;
    bm_stereo_outputs outputs; /* wherever the caller has them */

    bm_setup_backend setup_backend; /* the CPU's; a GPU brings its own */
    bool set_up;                    /* whether it has its gains, alignment and range */

    int level_count;
    bm_stereo_level levels[BM_MAX_STEREO_LEVELS];
    uint32_t matched_pixels;
} bm_stereo_job;

/* Resolves the options, and fills in all that does not depend on what the images show. */
void bm_open_stereo_job(bmatch_context *context, bm_stereo_job *job, const bmatch_plane *left,
                        const bmatch_plane *right, const bmatch_plane *disparity,
                        const bmatch_plane *extras);

/* Shapes the levels, once the job has its range, gains and alignment. */
void bm_plan_stereo_levels(bm_stereo_job *job);

/* The finest level that is matched. */
static inline int bm_finest_index(const bm_stereo_settings *settings) { return settings->coarse; }

bool bm_stereo_level_is_probed(const bm_stereo_job *job, int index);

/* How a back end stores and pads the planes that differ between back ends. */
typedef struct bm_stereo_storage {
    void (*take_features)(bm_layout *layout, const bm_stereo_level *level, bm_view_planes *view);
    bmatch_plane (*take_usable)(bm_layout *layout, const bm_stereo_level *level,
                                const bm_view_planes *view);
    bmatch_plane (*take_guide)(bm_layout *layout, const bm_stereo_level *level);
    int map_padding; /* pixels left and right of every other plane */
} bm_stereo_storage;

/* Gives the planned levels their planes, but for the outputs, and links each to the next. */
void bm_take_stereo_planes(bm_layout *layout, bm_stereo_job *job, const bm_stereo_storage *storage);

/* A vote for each probe cell of an image of that size. */
bmatch_plane bm_take_votes(bm_layout *layout, int width, int height, int padding);

typedef void bm_stereo_stage_runner(void *engine, const bm_stereo_level *level, int stage);
void bm_run_stereo_stages(const bm_stereo_job *job, bm_stereo_stage_runner *run, void *engine);

#endif
