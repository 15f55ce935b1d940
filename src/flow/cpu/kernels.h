/* The kernels of the dense flow: one for each stage of flow/job.h. */
#ifndef BM_FLOW_CPU_KERNELS_H
#define BM_FLOW_CPU_KERNELS_H

#include "flow/variational_rules.h"

/* Rows top to bottom - 1 of one frame, counted in what the stage writes: pixels, nodes or, for
 * ASSIGN, cells. FINISH counts the rows of the field, and STATUS those of nodes. */
typedef struct bm_flow_tile {
    int frame, top, bottom;
    void *scratch; /* bm_flow_scratch_bytes, aligned */
} bm_flow_tile;

typedef void bm_flow_kernel(const bm_flow_job *job, const bm_flow_step *step,
                            const bm_flow_tile *tile);

typedef struct bm_flow_kernel_table {
    bm_flow_kernel *stages[BM_FLOW_STAGES];
} bm_flow_kernel_table;

/* The int16_t of a scratch row: the pixels of a level, and room for a vector before and after each
 * half of them. An odd number of cache lines. */
static inline int bm_flow_scratch_row(int width) { return bm_round_up(width, 64) + 96; }

enum {
    /* RELAX keeps the coefficients and increments of the rows that its sweeps have not left. */
    BM_RELAX_ROWS = BM_SWEEPS + 2,
    BM_RELAX_ITEMS = BM_COEFFICIENTS + 2,
    /* After those: its zeros, and three rows of links as floats. TEXTURE needs less. */
    BM_SCRATCH_ROWS = BM_RELAX_ROWS * BM_RELAX_ITEMS + 2 + 3 * 2
};

static inline uint64_t bm_flow_scratch_bytes(int width)
{
    return (uint64_t)BM_SCRATCH_ROWS * (uint64_t)bm_flow_scratch_row(width) * sizeof(int16_t);
}

#endif
