/* The conversions' kernels, by instruction set. */
#ifndef BM_CONVERT_CPU_KERNELS_H
#define BM_CONVERT_CPU_KERNELS_H

#include "convert/job.h"

/* Writes row y of `to`. The planes are the caller's, so nothing beyond their rows is touched. */
typedef void bm_convert_kernel(const bm_conversion *conversion, int y);

typedef struct bm_convert_kernel_table {
    bm_convert_kernel *stages[BM_CONVERT_STAGES];
} bm_convert_kernel_table;

#endif
