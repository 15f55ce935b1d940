/* Conversions on the CPU. */
#ifndef BM_CONVERT_CPU_BACKEND_H
#define BM_CONVERT_CPU_BACKEND_H

#include "convert/job.h"

/* Runs those of a bm_conversions whose planes are all in host memory. */
bmatch_status bm_convert_on_cpu(bmatch_context *context, void *argument);

#endif
