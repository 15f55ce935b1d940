#ifndef BM_STEREO_CPU_BLOCK_WINNERS_H
#define BM_STEREO_CPU_BLOCK_WINNERS_H

#include "stereo/cpu/block_tile.h"
#include "stereo/cpu/stages.h"

#define pick_block_winners BM_PER_ISA(bm_pick_block_winners)

/* Writes the level's outputs for `count` pixels from (x, y) on, whose sums it spoils. */
void pick_block_winners(const bm_stereo_level *level, const bm_block_buffers *buffers, int x, int y,
                        int count);

#endif
