/* The small rules of motion estimation, for host and device code alike. */
#ifndef BM_MOTION_RULES_H
#define BM_MOTION_RULES_H

#include "base/sampling.h"
#include "base/texture.h"
#include "motion/job.h"

enum {
    BM_MOTION_TEXTURE_CLIP = 10,
    BM_TEXTURE_GAIN_BITS = 2, /* room for interpolation */
    BM_MOTION_SOBEL_CLIP = 31,
};

enum { BM_MAX_TEXTURE_BYTE = 2 * BM_MOTION_TEXTURE_CLIP << BM_TEXTURE_GAIN_BITS };
static_assert(BM_MAX_TEXTURE_BYTE < 128, "the difference of two texture bytes is a signed byte");
static_assert(2 * BM_MOTION_SOBEL_CLIP <= 255, "a biased gradient fits a byte");

/* ---- Samples ---- */

BM_SHARED int bm_narrow_sample(int sample, bm_depth depth)
{
    return bm_min(bm_max(sample - depth.floor, 0) >> depth.shift, UINT8_MAX);
}

BM_SHARED int bm_texture_byte(int own, int other)
{
    int clipped = bm_clamp(other - own, -BM_MOTION_TEXTURE_CLIP, BM_MOTION_TEXTURE_CLIP);
    return (clipped + BM_MOTION_TEXTURE_CLIP) << BM_TEXTURE_GAIN_BITS;
}

/* `gradient` is the column to the right less the one to the left, each weighted (1 2 1). */
BM_SHARED int bm_sobel_byte(int gradient)
{
    return bm_clamp(gradient, -BM_MOTION_SOBEL_CLIP, BM_MOTION_SOBEL_CLIP) + BM_MOTION_SOBEL_CLIP;
}

/* The units and bounds of a bm_exposure. */
enum {
    BM_GAIN_BITS = 8,
    BM_UNIT_GAIN = 1 << BM_GAIN_BITS,
    BM_LEAST_GAIN = BM_UNIT_GAIN / 4,
    BM_GAIN_LIMIT = 4 * BM_UNIT_GAIN,
    BM_SHADE_BITS = 4,
    BM_SHADE = 1 << BM_SHADE_BITS
};

BM_SHARED bm_exposure bm_same_exposure(void)
{
    bm_exposure exposure = {BM_UNIT_GAIN, 0};
    return exposure;
}

BM_SHARED bool bm_is_same_exposure(bm_exposure exposure)
{
    return exposure.gain == BM_UNIT_GAIN && exposure.offset == 0;
}

BM_SHARED int bm_compensate(int luma, bm_exposure exposure)
{
    int sixteenths = (luma * exposure.gain >> (BM_GAIN_BITS - BM_SHADE_BITS)) + exposure.offset;
    return bm_clamp(bm_round_shift(sixteenths, BM_SHADE_BITS), 0, UINT8_MAX);
}

/* ---- Vectors ---- */

/* Which of two vectors of equal cost the exhaustive search keeps. */
BM_SHARED bool bm_precedes(bm_vector a, bm_vector b)
{
    int longer = bm_abs(a.x) + bm_abs(a.y) - bm_abs(b.x) - bm_abs(b.y);
    return longer != 0 ? longer < 0 : a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* ---- Windows ---- */

BM_SHARED bm_area bm_block_area(const bm_motion_job *job, int column, int row)
{
    int x = column * job->block;
    int y = row * job->block;
    bm_area area = {x, y, bm_min(job->block, job->width - x), bm_min(job->block, job->height - y)};
    return area;
}

BM_SHARED int bm_node_origin(const bm_grid *grid, int cell, int length)
{
    int centred = cell * grid->spacing + (grid->spacing - BM_NODE_SIDE) / 2;
    return bm_max(bm_min(centred, length - grid->border - BM_NODE_SIDE), grid->border);
}

/* Centred on its cell, as far as the border allows. */
BM_SHARED bm_area bm_node_area(const bm_grid *grid, int column, int row)
{
    bm_area area = {bm_node_origin(grid, column, grid->width),
                    bm_node_origin(grid, row, grid->height), BM_NODE_SIDE, BM_NODE_SIDE};
    return area;
}

BM_SHARED bm_node bm_node_of(bm_vector v, uint32_t cost)
{
    bm_node node = {(int16_t)v.x, (int16_t)v.y, cost};
    return node;
}

/* Cells outside the grid repeat its edge. */
BM_SHARED bm_node bm_node_at(const bm_grid *grid, int column, int row)
{
    return grid->nodes[(ptrdiff_t)bm_clamp(row, 0, grid->rows - 1) * grid->columns +
                       bm_clamp(column, 0, grid->columns - 1)];
}

/* The small diamond: the costs one pixel to each side of a vector. */
typedef struct bm_diamond {
    uint32_t left, right, up, down;
} bm_diamond;

/* ---- Results ---- */

/* Over a block: A's luma, the predicted luma, their squares, and those of their difference. */
typedef struct bm_block_sums {
    uint32_t luma, predicted, squared_luma, squared_predicted, squared_error;
    uint32_t absolute_error;
} bm_block_sums;

BM_SHARED void bm_write_block(const bm_motion_job *job, int column, int row, bm_block block,
                              uint32_t cost)
{
    job->blocks[(ptrdiff_t)row * job->whole.columns + column] = block;
    float *vector = BM_ROW(float, &job->vectors, row) + 2 * column;
    vector[0] = (float)block.x / BM_PIXEL;
    vector[1] = (float)block.y / BM_PIXEL;
    if (job->costs.data)
        BM_ROW(uint32_t, &job->costs, row)[column] = cost;
}

BM_SHARED bm_vector bm_block_vector(const bm_motion_job *job, int x, int y)
{
    const bm_block *block =
        &job->blocks[(ptrdiff_t)(y / job->block) * job->whole.columns + x / job->block];
    return bm_vector_of(block->x, block->y);
}

/* A pixel of B on A's scale: at full depth where both frames have 16 bits. */
BM_SHARED int bm_sample_of_b(const bm_motion_job *job, int x, int y)
{
    x = bm_clamp(x, 0, job->width - 1);
    y = bm_clamp(y, 0, job->height - 1);
    int luma = BM_ROW(const uint8_t, &job->levels[0].luma[1], y)[x];
    if (job->frames[0].format == BMATCH_U8)
        return luma;
    if (job->frames[1].format == BMATCH_U8)
        return (luma << job->depth.shift) + job->depth.floor;
    return BM_ROW(const uint16_t, &job->frames[1], y)[x];
}

/* `v` is the vector of the pixel's block. */
BM_SHARED int bm_predict_sample(const bm_motion_job *job, int x, int y, bm_vector v)
{
    x += v.x >> BM_PIXEL_BITS;
    y += v.y >> BM_PIXEL_BITS;
    return bm_bilinear(bm_sample_of_b(job, x, y), bm_sample_of_b(job, x + 1, y),
                       bm_sample_of_b(job, x, y + 1), bm_sample_of_b(job, x + 1, y + 1),
                       (v.x >> 1) & 7, (v.y >> 1) & 7);
}

#endif
