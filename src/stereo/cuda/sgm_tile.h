/* An SGM tile on the GPU. The span is the tile with its aprons. */
#ifndef BM_STEREO_CUDA_SGM_TILE_H
#define BM_STEREO_CUDA_SGM_TILE_H

#include "stereo/cuda/pixels.h"

enum {
    TILE = BM_SGM_TILE,
    APRON = BM_SGM_APRON,
    SPAN = BM_SGM_SPAN,
    GROUP = BM_LABEL_GROUP,
    MOST_LABELS = BM_MAX_RANGE_LENGTH + 2 * BM_MAX_LIFT,
    WARPS = BM_SGM_THREADS / WARP,
    NO_LABEL = -BM_MAX_LIFT - 4, /* before the first label and after the last; next to no other */
    PADDING_COST = 127           /* of those that fill the last group: above all real costs */
};

static_assert(PADDING_COST - BM_MAX_SGM_COST > 0 && PADDING_COST < 128,
              "padding never wins, and no cost has its sign bit set");

/* A byte for each label of a group. */
using group_bytes = words<2>;

struct tile_memory {
    union {
        struct {
            uint8_t guide[SPAN * SPAN];
            uint8_t prior[SPAN * SPAN]; /* as a label, modulo 256 */
            uint32_t wanted[(MOST_LABELS + WARP - 1) / WARP];
        } span;
        uint32_t
            rankings[TILE * TILE]; /* the winner's place << 16 | its total << 8 | the second best */
    };
    int index, count, shear;
    bm_tuning tuning;
};

struct sgm_tile {
    tile_memory &memory;
    int16_t *labels; /* rising; with its row's lift, a label is an index into the range */
    int left, top, width, height;
    int count, groups;
    group_bytes *costs; /* by pixel of the span, then group */
    group_bytes *added; /* by path, pixel of the tile, then group */
};

/* Whether label k is one disparity above label k - 1. */
BM_DEVICE bool is_linked(const sgm_tile &tile, int k)
{
    return tile.labels[k] == tile.labels[k - 1] + 1;
}

/* The power of two of lanes that share a pixel's groups, for up to WARP groups. */
BM_DEVICE int lane_bits(const sgm_tile &tile)
{
    return 32 - leading_zeros((uint32_t)tile.groups - 1);
}

BM_DEVICE uint32_t in_both_halves(int value) { return (uint32_t)value * 0x10001; }
BM_DEVICE uint32_t in_all_bytes(int value) { return (uint32_t)value * 0x01010101; }

/* The least half among 1 << bits neighbouring lanes, in both halves. */
BM_DEVICE uint32_t least_half(const uint32_t (&pairs)[4], int bits)
{
    uint32_t least = min_u16x2(min3_u16x2(pairs[0], pairs[1], pairs[2]), pairs[3]);
    least = min_u16x2(least, prmt(least, 0, 0x1032));
    BM_UNROLL
    for (int bit = 0; bit < 5; bit++)
        if (bit < bits)
            least = min_u32(least, shuffle_xor(least, 1 << bit));
    return least;
}

#endif
