/* The launches of SGM and BLOCK, which fit their grids to the device and need scratch memory. */
#ifndef BM_STEREO_CUDA_MATCHERS_H
#define BM_STEREO_CUDA_MATCHERS_H

#include "gpu/gpu.h"
#include "stereo/job.h"

/* For the level's method. */
uint64_t bm_matcher_scratch_bytes(bm_gpu *gpu, const bm_stereo_level *level);

void bm_launch_sgm(bm_gpu *gpu, const bm_stereo_level *level, void *scratch);
void bm_launch_block(bm_gpu *gpu, const bm_stereo_level *level, void *scratch);

#endif
