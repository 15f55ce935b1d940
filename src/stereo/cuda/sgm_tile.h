/* An SGM tile on the GPU. The span is the tile with its aprons.
 *
 * Four kernels take it in turn: its labels, its costs, its paths (sgm.cu) and its winners. The last
 * three share it among several blocks, so that few tiles, or uneven ones, still fill the device.
 * Its volumes are only as deep as its own labels, and mostly stay in the cache. */
#ifndef BM_STEREO_CUDA_SGM_TILE_H
#define BM_STEREO_CUDA_SGM_TILE_H

#include "stereo/cuda/pixels.h"

enum {
    TILE = BM_SGM_TILE,
    APRON = BM_SGM_APRON,
    SPAN = BM_SGM_SPAN,
    GROUP = BM_LABEL_GROUP,
    WARPS = BM_SGM_THREADS / WARP,
    NO_LABEL = -BM_MAX_LIFT - 4, /* before the first label and after the last; next to no other */
    PADDING_COST = 127           /* of those that fill the last group: above all real costs */
};

static_assert(PADDING_COST - BM_MAX_SGM_COST > 0 && PADDING_COST + BM_MAX_P2 <= 255,
              "padding never has the least L, and its L fits a byte");
static_assert(TILE % 2 == 0 && APRON % 2 == 0, "a span starts on a pixel of the coarser level");

/* A byte for each label of a group, in the order 0 1 4 5 2 3 6 7. So the even or the odd bytes of a
 * word are a pair: the labels i and i + 4. */
using group_bytes = words<2>;

/* Also the label of a byte. */
BM_DEVICE int byte_of(int label) { return 0x76325410 >> 4 * (label & 7) & 7; }

BM_DEVICE uint8_t &label_in(group_bytes &group, int k)
{
    return *advanced(reinterpret_cast<uint8_t *>(group.at), byte_of(k));
}

/* Labels i and i + 4, in 16 bits each. */
BM_DEVICE uint32_t pair_of(group_bytes group, int i)
{
    return prmt(group.at[i / 2], 0, i % 2 ? 0x4341 : 0x4240);
}

enum axis { ALONG_ROWS, ALONG_COLUMNS, AXES };

struct tile_area {
    int left, top, width, height;
};

BM_DEVICE tile_area area_of_tile(const bm_stereo_level &level, int index)
{
    const uint32_t across = (uint32_t)bm_divide_up(level.width, TILE);
    const int left = (int)((uint32_t)index % across) * TILE;
    const int top = (int)((uint32_t)index / across) * TILE;
    return {left, top, bm_min(TILE, level.width - left), bm_min(TILE, level.height - top)};
}

BM_DEVICE bm_tile_choice &choice_of_tile(const bm_gpu_sgm &given, int index)
{
    return *reinterpret_cast<bm_tile_choice *>(given.choices + (size_t)index * given.choice_bytes);
}

BM_DEVICE int16_t *labels_of(bm_tile_choice &choice)
{
    return reinterpret_cast<int16_t *>(&choice + 1) + GROUP;
}

struct sgm_tile : tile_area, bm_tile_choice {
    const int16_t *labels; /* rising; with its row's lift, a label is an index into the range */
    int groups;
    group_bytes *volumes;
};

BM_DEVICE sgm_tile tile_of_block(const bm_gpu_sgm &given)
{
    const int index = given.first_tile + block_y();
    bm_tile_choice &choice = choice_of_tile(given, index);
    return {
        area_of_tile(given.level, index), choice, labels_of(choice),
        bm_divide_up(choice.count, GROUP),
        reinterpret_cast<group_bytes *>(given.volumes + (size_t)block_y() * given.volume_bytes)};
}

/* The costs are kept once for each axis, so that the lines of a warp always lie side by side.
 * `along` counts from the start of the span, and `line` from that of the tile. */
BM_DEVICE group_bytes &costs_at(const sgm_tile &tile, int axis, int along, int line, int group)
{
    return *advanced(tile.volumes, ((group * AXES + axis) * SPAN + along) * TILE + line);
}

/* What follows the costs: see bm_sgm_bytes_per_label. */
BM_DEVICE group_bytes &after_costs(const sgm_tile &tile, int index)
{
    return *advanced(tile.volumes, AXES * SPAN * TILE * tile.groups + index);
}

/* With many groups a warp has few lines, which would fill only part of a sector. What the paths add
 * is then kept in bundles of groups. Returns the logarithm of their size. */
BM_DEVICE int bundle_bits(const sgm_tile &tile) { return tile.groups > 4 ? BM_BUNDLE_BITS : 0; }

/* From a pixel's first group in added_at. */
BM_DEVICE int group_offset(const sgm_tile &tile, int group)
{
    const int in_bundle = group & ((1 << bundle_bits(tile)) - 1);
    return (group - in_bundle) * AXES * TILE * TILE + in_bundle;
}

/* What the two paths of a line add to one of its pixels, which fits a byte. Both count from the
 * start of the tile. */
BM_DEVICE group_bytes &added_at(const sgm_tile &tile, int axis, int along, int line, int group)
{
    const int at = (axis * TILE + along) * TILE + line;
    return after_costs(tile, (at << bundle_bits(tile)) + group_offset(tile, group));
}

/* Less its row's lift, it is a label. (x, y) is in the span. The top level has none. */
BM_DEVICE int prior_at(const sgm_tile &tile, const bm_stereo_level &level, int x, int y)
{
    return bm_prior_of(&level,
                       nearest_pixel<int16_t>(level.coarser.values, (tile.left - APRON + x) >> 1,
                                              (tile.top - APRON + y) >> 1));
}

/* Whether label k is one disparity above label k - 1. */
BM_DEVICE bool is_linked(const sgm_tile &tile, int k)
{
    return tile.labels[k] == tile.labels[k - 1] + 1;
}

BM_DEVICE uint32_t in_all_bytes(int value) { return (uint32_t)value * 0x01010101; }

/* The least of the eight, in both halves. */
BM_DEVICE uint32_t least_half(const uint32_t (&pairs)[4])
{
    const uint32_t least = min_u16x2(min3_u16x2(pairs[0], pairs[1], pairs[2]), pairs[3]);
    return min_u16x2(least, prmt(least, 0, 0x1032));
}

#endif
