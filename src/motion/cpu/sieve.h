/* FULL_SEARCH for the usual blocks: whole ones of 16x16 pixels, a byte each. */
#ifndef BM_MOTION_CPU_SIEVE_H
#define BM_MOTION_CPU_SIEVE_H

#include "motion/cpu/stages.h"

#define sieve_blocks BM_PER_ISA(bm_sieve_blocks)

enum { SIEVED_BLOCK = 16 };

/* `area` is what the tile's blocks may see of B. */
void sieve_blocks(const bm_motion_job *job, const bm_motion_tile *tile, bm_area area);

#endif
