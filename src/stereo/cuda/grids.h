/* The kernel and the grid that run a stage of the match. */
#ifndef BM_STEREO_CUDA_GRIDS_H
#define BM_STEREO_CUDA_GRIDS_H

#include "gpu/gpu.h"
#include "stereo/job.h"

/* For a stage whose kernel takes the level alone: all but SGM, BLOCK and FACETS. */
bm_launch bm_stereo_launch(const bm_stereo_level *level, int stage);

#endif
