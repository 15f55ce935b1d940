/* CAMERA: camera_rules.h, as one tile. */
#include "motion/camera_rules.h"
#include "motion/cpu/stages.h"

void BM_PER_ISA(bm_motion_camera)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    (void)step;
    (void)tile;
    bm_fit_memory memory;
    *job->camera = bm_fit_camera(job, &memory);
}
