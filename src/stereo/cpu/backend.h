/* Stereo on the CPU. */
#ifndef BM_STEREO_CPU_BACKEND_H
#define BM_STEREO_CPU_BACKEND_H

#include "stereo/pipeline.h"

/* Sets up and matches a bm_stereo_job that is open. */
bmatch_status bm_stereo_on_cpu(bmatch_context *context, void *argument);

#endif
