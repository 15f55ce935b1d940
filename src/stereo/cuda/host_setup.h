/* The set-up of a job for the GPU. It runs on the host. */
#ifndef BM_STEREO_CUDA_HOST_SETUP_H
#define BM_STEREO_CUDA_HOST_SETUP_H

#include "gpu/gpu.h"
#include "stereo/pipeline.h"

/* The two steps, wherever the sources lie. If one is in device memory and the match needs no
 * survey, there is none, and so no warning. Neither step waits for queued kernels. */
bmatch_status bm_measure_exposure_for_gpu(bmatch_context *context, bm_gpu *gpu, bm_stereo_job *job);
bmatch_status bm_survey_for_gpu(bmatch_context *context, bm_gpu *gpu, bm_stereo_job *job);

#endif
