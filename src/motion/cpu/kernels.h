/* The motion kernels: one for each stage of motion/job.h. */
#ifndef BM_MOTION_CPU_KERNELS_H
#define BM_MOTION_CPU_KERNELS_H

#include "motion/job.h"

/* Columns left to right - 1 of rows top to bottom - 1, counted in what the stage writes: pixels,
 * nodes, blocks, cells or regions. Only FULL_SEARCH takes less than whole rows. */
typedef struct bm_motion_tile {
    int left, right, top, bottom;
    void *scratch; /* for FULL_SEARCH: bm_full_scratch_bytes, aligned */
} bm_motion_tile;

typedef void bm_motion_kernel(const bm_motion_job *job, const bm_motion_step *step,
                              const bm_motion_tile *tile);

typedef struct bm_motion_kernel_table {
    /* Adds two U16 frames to the survey. */
    void (*sample_range)(const bmatch_plane frames[2], bm_sample_survey *survey);
    bm_motion_kernel *stages[BM_MOTION_STAGES];
} bm_motion_kernel_table;

extern const bm_motion_kernel_table *const bm_motion_kernels[BM_ISA_COUNT];

enum {
    BM_FULL_TILE_WIDTH = 256, /* the most pixels in a tile of FULL_SEARCH */
    BM_FULL_TILE_HEIGHT = 128
};

/* The words in a row of the sums that FULL_SEARCH keeps of B. An odd number of cache lines. */
static inline int bm_full_scratch_stride(const bm_motion_job *job)
{
    int reach = bm_min(BM_FULL_TILE_WIDTH + 2 * job->radius, job->width + 2 * BM_MAX_BLOCK);
    return bm_round_up(reach + 32, 32) + 16;
}

static inline uint64_t bm_full_scratch_bytes(const bm_motion_job *job)
{
    int rows = bm_min(BM_FULL_TILE_HEIGHT + 2 * job->radius, job->height + 2 * BM_MAX_BLOCK);
    rows += 2 + rows / 16; /* for the sieve's columns: a 16-bit sum for every eighth word */
    return (uint64_t)rows * (uint64_t)bm_full_scratch_stride(job) * sizeof(uint32_t);
}

#endif
