/* motion/team.h for a thread block. Include it before the rules that use it. */
#ifndef BM_MOTION_CUDA_TEAM_H
#define BM_MOTION_CUDA_TEAM_H

#include "gpu/device.h"

#define BM_TEAM BM_DEVICE
#define BM_EACH(index, count)                                                                      \
    for (int index = thread_x(); (index) < (count); (index) += threads_x())
BM_TEAM void bm_team_wait() { sync_block(); }

#endif
