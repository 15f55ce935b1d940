/* TEXTURE, padding included. A block first puts the luma of its tile into shared memory, in
 * quarters of a grey level. */
#include "flow/cuda/stages.h"
#include "gpu/words.h"

enum { TILE = BM_TEXTURE_TILE, REACH = BM_TEXTURE_REACH, SPAN = TILE + 2 * REACH };

BM_DEVICE int blurred(const bmatch_plane &luma, bm_vector at)
{
    uint32_t sum = 2;
    BM_UNROLL
    for (int y = -1; y <= 1; y++)
        sum = dp4a(unaligned_word(BM_ROW(uint8_t, &luma, at.y + y), at.x - 1),
                   y ? 0x010201 : 0x020402, sum);
    return (int)(sum >> 2);
}

BM_KERNEL(flow_texture, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    BM_BLOCK_SHARED int quarters[SPAN * SPAN];
    const bm_flow_level &level = given.step.level;
    const bmatch_plane luma = level.luma[block_z()], texture = level.texture[block_z()];
    const bm_vector corner = {block_x() * TILE - BM_FLOW_PAD, block_y() * TILE - BM_FLOW_PAD};
    const bm_vector first = nearest_pixel(level, corner);
    BM_UNROLL
    for (int turn = 0; turn <= (SPAN * SPAN - 1) / BM_FLOW_THREADS; turn++) {
        const int i = turn * BM_FLOW_THREADS + thread_in_block();
        const bm_vector at = {bm_min(first.x + i % SPAN - REACH, level.width + REACH),
                              bm_min(first.y + i / SPAN - REACH, level.height + REACH)};
        if (i < SPAN * SPAN)
            quarters[i] = level.index ? 4 * pixel<uint8_t>(luma, at) : blurred(luma, at);
    }
    sync_block();

    const int clip = bm_texture_clip(level.index);
    BM_UNROLL
    for (int y = 0; y < TILE; y += BM_FLOW_THREADS / TILE) {
        const bm_vector at = moved(corner, {thread_x(), y + thread_y()});
        const bm_vector source = moved(nearest_pixel(level, at), first, -1);
        const int *own = &quarters[(source.y + REACH) * SPAN + source.x + REACH];
        uint32_t word = 0;
        BM_UNROLL
        for (int byte = 0; byte < 4; byte++) {
            const bm_vector tap = bm_texture_offset(byte);
            word += (uint32_t)bm_flow_texture_byte(own[tap.y * SPAN + tap.x] - *own, clip)
                    << 8 * byte;
        }
        if (at.x < level.width + BM_FLOW_PAD && at.y < level.height + BM_FLOW_PAD)
            pixel<uint32_t>(texture, at) = word;
    }
}
