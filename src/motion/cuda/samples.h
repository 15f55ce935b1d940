/* Sampling B between pixels, a word at a time. */
#ifndef BM_MOTION_CUDA_SAMPLES_H
#define BM_MOTION_CUDA_SAMPLES_H

#include "gpu/words.h"
#include "motion/rules.h"

/* bm_bilinear on each byte. The sums fit 16 bits, so one multiplication serves two bytes. */
BM_DEVICE uint32_t bilinear_word(const uint32_t (&corners)[4], bm_position at)
{
    uint32_t even = 0x00200020;
    uint32_t odd = 0x00200020;
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        int weight = (i % 2 ? at.right : 8 - at.right) * (i / 2 ? at.down : 8 - at.down);
        even += (corners[i] & 0x00ff00ff) * (uint32_t)weight;
        odd += prmt(corners[i], 0, 0x4341) * (uint32_t)weight;
    }
    return prmt(even >> 6, odd >> 6, 0x6240);
}

BM_DEVICE uint32_t texture_at(const bmatch_plane &texture, int x, int y)
{
    return BM_ROW(const uint32_t, &texture, y)[x];
}

/* The word at (x, y) of a window that has been displaced to `at`. */
BM_DEVICE uint32_t sample_texture(const bmatch_plane &texture, bm_position at, int x, int y)
{
    const uint32_t *above = BM_ROW(const uint32_t, &texture, at.y + y) + at.x + x;
    if (!(at.right | at.down))
        return above[0];
    const uint32_t *below = BM_ROW(const uint32_t, &texture, at.y + y + 1) + at.x + x;
    return bilinear_word({above[0], above[1], below[0], below[1]}, at);
}

/* The same on a plane of bytes or of words, where the word starts `byte` bytes into its row. */
BM_DEVICE uint32_t sample_bytes(const bmatch_plane &plane, bm_position at, int byte, int y)
{
    const int size = plane.format == BMATCH_U8 ? 1 : 4;
    const char *above = BM_ROW(const char, &plane, at.y + y);
    const char *below = above + plane.stride;
    const int left = at.x * size + byte;
    if (!(at.right | at.down))
        return unaligned_word(above, left);
    return bilinear_word({unaligned_word(above, left), unaligned_word(above, left + size),
                          unaligned_word(below, left), unaligned_word(below, left + size)},
                         at);
}

BM_DEVICE bm_position whole_pixel(int x, int y) { return {x, y, 0, 0}; }

#endif
