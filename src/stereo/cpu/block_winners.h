/* The parts of the block method's kernel: see block_tile.h. */
#ifndef BM_STEREO_CPU_BLOCK_WINNERS_H
#define BM_STEREO_CPU_BLOCK_WINNERS_H

#include "stereo/cpu/block_tile.h"
#include "stereo/cpu/stages.h"

#define pick_block_winners BM_PER_ISA(bm_pick_block_winners)
#define least_of_pixels BM_PER_ISA(bm_least_of_pixels)
#define write_block_winners BM_PER_ISA(bm_write_block_winners)
#define advance_keyed_row BM_PER_ISA(bm_advance_keyed_row)

/* A value per pixel, in the form of the sums: 16 bits, or 32 with the top one flipped. */
typedef union pixel_values {
    uint16_t narrow[BM_BLOCK_GROUP];
    uint32_t wide[BM_BLOCK_GROUP];
} pixel_values;

/* Sums are up to 32767, which also stands for no second best. */
typedef struct group_winners {
    uint16_t index[BM_BLOCK_GROUP];
    uint16_t rise_below[BM_BLOCK_GROUP], rise_above[BM_BLOCK_GROUP];
    pixel_values sum, second; /* narrow in the end */
} group_winners;

/* From the sums in buffers->windows, which it spoils, to the level's planes: `count` pixels from
 * (x, y) on. */
void pick_block_winners(const bm_stereo_level *level, const bm_block_buffers *buffers, int x, int y,
                        int count);

/* The least 16-bit lane of each of the first `count` pixels in buffers->windows. */
void least_of_pixels(const bm_block_buffers *buffers, int count, pixel_values *least);

/* The last step of pick_block_winners. */
void write_block_winners(const bm_stereo_level *level, const bm_block_buffers *buffers,
                         const group_winners *winners, int x, int y, int count);

/* For a keyed tile whose first row is `top`: moves its windows to row y, and from `top` on writes
 * that row's winners. */
void advance_keyed_row(const bm_block_tile *tile, int y, int top);

PRIMITIVE vec lesser(vec a, vec b, bool wide) { return wide ? min_s32(a, b) : min_u16(a, b); }

/* Folding pixels into each other takes half the instructions of a reduction apiece. After fold_two
 * for 16-bit lanes and then fold_four, each group holds the least of its own lanes for each pixel.
 */
PRIMITIVE vec fold_two(vec a, vec b) { return min_u16(zip_low_16(a, b), zip_high_16(a, b)); }

PRIMITIVE vec fold_four(const vec parts[4], bool wide)
{
    vec a = lesser(zip_low_32(parts[0], parts[1]), zip_high_32(parts[0], parts[1]), wide);
    vec b = lesser(zip_low_32(parts[2], parts[3]), zip_high_32(parts[2], parts[3]), wide);
    return lesser(zip_low_64(a, b), zip_high_64(a, b), wide);
}

#endif
