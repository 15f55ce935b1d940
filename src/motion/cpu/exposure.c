/* EXPOSURE: exposure_rules.h in one lane. It is one tile, and too short to be worth vectors. */
#include "motion/cpu/stages.h"

enum { BM_LANES = 1 };
PRIMITIVE int bm_lane(void) { return 0; }
PRIMITIVE int bm_add_lanes(int value) { return value; }

#define BM_MEASURING static inline
#include "motion/exposure_rules.h"

void BM_PER_ISA(bm_motion_exposure)(const bm_motion_job *job, const bm_motion_step *step,
                                    const bm_motion_tile *tile)
{
    (void)tile;
    bm_luma_sample samples[BM_LATTICE];
    for (int i = 0; i < BM_LATTICE; i++)
        samples[i] = bm_sample_luma(job, step, i);
    *job->lighting = bm_fit_lighting(samples);
}
