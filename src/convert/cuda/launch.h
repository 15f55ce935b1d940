/* The conversions' kernels take a bm_conversion, and have a thread for each pixel of `to`. */
#ifndef BM_CONVERT_CUDA_LAUNCH_H
#define BM_CONVERT_CUDA_LAUNCH_H

#include "convert/rules.h"

enum {
    BM_CONVERT_COLUMNS = 64,
    BM_CONVERT_ROWS = 4,
    BM_CONVERT_THREADS = BM_CONVERT_COLUMNS * BM_CONVERT_ROWS
};

#endif
