/* PATCHES: a bounded sample of the blocks' vectors, made precise by Newton steps on the luma.
 *
 * Both frames are sampled through a smooth kernel whose blur hardly depends on the position between
 * pixels. With g and h the gradients of A and B, a step d solves
 *
 *     J d = -sum g (B - A),    J = sum g h'
 *
 * where the sums are covariances with A's own luma regressed out, so that a gain and an offset drop
 * out. The noise of g is independent of that of h, so it does not inflate J. Hence nothing draws
 * the result to whole pixels, or to where it started. */
#ifndef BM_MOTION_PATCH_RULES_H
#define BM_MOTION_PATCH_RULES_H

#include "motion/rules.h"
#include "motion/team.h"

enum {
    BM_PATCH_TAPS = 6,
    BM_PATCH_LEAD = 2, /* the taps before a pixel */
    BM_PATCH_SPAN = BM_PATCH_SIDE + BM_PATCH_TAPS - 1,
    BM_PATCH_LUMA_BITS = 3, /* a sample counts eighths of a grey level */
    BM_PATCH_PIXEL_BITS = 8,
    BM_PATCH_PIXEL = 1 << BM_PATCH_PIXEL_BITS, /* a patch's vector counts 256ths */
    BM_PATCH_INNER = BM_PATCH_SIDE - 2,        /* the side of the samples that have a gradient */
    BM_PATCH_TERMS = BM_PATCH_INNER * BM_PATCH_SIDE, /* their rows, with 0 at either end */
    BM_MOST_PATCH_STEPS = 4,
    BM_PATCH_PROBES = 5 /* along a cell's side, for a block with detail */
};
static_assert((int64_t)BM_PATCH_TERMS * 256 * 256 << 2 * BM_PATCH_LUMA_BITS <= INT32_MAX,
              "a sum of products fits 32 bits");

/* What is summed. Gradients are differences across two pixels. */
enum bm_term {
    BM_TERM_ONE,
    BM_TERM_A,
    BM_TERM_GX,
    BM_TERM_GY,
    BM_TERM_CHANGE, /* B - A; this and the rest depend on the vector */
    BM_TERM_HX,
    BM_TERM_HY,
    BM_TERM_COUNT
};

typedef struct bm_patch_memory {
    uint16_t filtered_rows[BM_PATCH_SPAN * BM_PATCH_SIDE];
    int16_t samples[BM_PATCH_SIDE * BM_PATCH_SIDE];
    int16_t terms[BM_TERM_COUNT][BM_PATCH_TERMS];
    int32_t sums[BM_TERM_COUNT][BM_TERM_COUNT]; /* of the products of terms i and j <= i */
} bm_patch_memory;

typedef struct bm_patch_taps {
    uint16_t at[BM_PATCH_TAPS];
} bm_patch_taps;

/* The cubic B-spline at that fraction of a pixel, convolved with (1 2 1), in 256ths. The middle two
 * make the sum and the centre of mass exact. */
BM_SHARED bm_patch_taps bm_smooth_taps(int fraction)
{
    const int one = BM_PATCH_PIXEL, t = fraction, s = one - t;
    const int before = s * s * s, after = t * t * t, cube = one * one * one;
    const int unit = 24 * one * one;
    const int first = (before + unit / 2) / unit, last = (after + unit / 2) / unit;
    const int second = (2 * before + 4 * cube - 3 * t * t * (one + s) + unit / 2) / unit;
    const int fifth = (2 * after + 4 * cube - 3 * s * s * (one + t) + unit / 2) / unit;
    const int fourth = t + 2 * first + second - 2 * fifth - 3 * last;
    const int third = one - first - second - fourth - fifth - last;
    const bm_patch_taps taps = {{(uint16_t)first, (uint16_t)second, (uint16_t)third,
                                 (uint16_t)fourth, (uint16_t)fifth, (uint16_t)last}};
    return taps;
}

BM_SHARED void bm_filter_patch_row(uint16_t *__restrict to, const uint8_t *__restrict from,
                                   bm_patch_taps taps)
{
    for (int x = 0; x < BM_PATCH_SIDE; x++) {
        uint16_t sum = 0;
        BM_UNROLL
        for (int i = 0; i < BM_PATCH_TAPS; i++)
            sum = (uint16_t)(sum + taps.at[i] * from[x + i]);
        to[x] = sum;
    }
}

/* The samples of the patch whose top left lies at `origin`, in 256ths of a pixel. */
BM_TEAM void bm_sample_patch(bm_patch_memory *memory, const bmatch_plane *luma, bm_vector origin)
{
    const bm_patch_taps across = bm_smooth_taps(origin.x % BM_PATCH_PIXEL);
    bm_patch_taps down = bm_smooth_taps(origin.y % BM_PATCH_PIXEL);
    BM_UNROLL
    for (int i = 0; i < BM_PATCH_TAPS; i++)
        down.at[i] = (uint16_t)(down.at[i] * BM_PATCH_PIXEL); /* for a product's high half */
    const int left = origin.x / BM_PATCH_PIXEL - BM_PATCH_LEAD;
    const int top = origin.y / BM_PATCH_PIXEL - BM_PATCH_LEAD;
    BM_EACH (y, BM_PATCH_SPAN)
        bm_filter_patch_row(&memory->filtered_rows[y * BM_PATCH_SIDE],
                            BM_ROW(const uint8_t, luma, top + y) + left, across);
    bm_team_wait();
    BM_EACH (at, BM_PATCH_SIDE * BM_PATCH_SIDE) {
        uint16_t sum = 0;
        BM_UNROLL
        for (int i = 0; i < BM_PATCH_TAPS; i++) {
            const uint32_t value = memory->filtered_rows[at + i * BM_PATCH_SIDE];
            sum = (uint16_t)(sum + (value * down.at[i] >> 16));
        }
        memory->samples[at] = (int16_t)(sum >> (BM_PATCH_PIXEL_BITS - BM_PATCH_LUMA_BITS));
    }
    bm_team_wait();
}

/* Makes the samples into three terms, from BM_TERM_A or BM_TERM_CHANGE on, and sums their products
 * with themselves and the earlier terms. */
BM_TEAM __attribute__((always_inline)) void bm_sum_terms(bm_patch_memory *memory, int first)
{
    BM_EACH (i, BM_PATCH_TERMS) {
        const int16_t *sample = &memory->samples[BM_PATCH_SIDE + i];
        const int16_t one = memory->terms[BM_TERM_ONE][i];
        const int a = first == BM_TERM_A ? 0 : memory->terms[BM_TERM_A][i];
        memory->terms[first][i] = (int16_t)(one * (sample[0] - a));
        memory->terms[first + 1][i] = (int16_t)(one * (sample[1] - sample[-1]));
        memory->terms[first + 2][i] =
            (int16_t)(one * (sample[BM_PATCH_SIDE] - sample[-BM_PATCH_SIDE]));
    }
    bm_team_wait();
    BM_EACH (other, first + 3) {
        int32_t sums[3] = {0, 0, 0};
        for (int i = 0; i < BM_PATCH_TERMS; i++) {
            BM_UNROLL
            for (int k = 0; k < 3; k++)
                sums[k] += memory->terms[first + k][i] * memory->terms[other][i];
        }
        BM_UNROLL
        for (int k = 0; k < 3; k++)
            memory->sums[first + k][other] = sums[k];
    }
    bm_team_wait();
}

/* Of terms i and j <= i, in grey levels squared. */
BM_SHARED_INLINE float bm_term_covariance(const bm_patch_memory *memory, int i, int j)
{
    const int64_t count = (int64_t)BM_PATCH_INNER * BM_PATCH_INNER;
    const int64_t means = (int64_t)memory->sums[i][BM_TERM_ONE] * memory->sums[j][BM_TERM_ONE];
    return (float)(count * memory->sums[i][j] - means) *
           (1 / (float)(count * count << 2 * BM_PATCH_LUMA_BITS));
}

/* The same, less what A's luma explains. */
BM_SHARED_INLINE float bm_partial_covariance(const bm_patch_memory *memory, int i, int j)
{
    const float rounding = 0.001F;
    return bm_term_covariance(memory, i, j) -
           bm_term_covariance(memory, i, BM_TERM_A) * bm_term_covariance(memory, j, BM_TERM_A) /
               (bm_term_covariance(memory, BM_TERM_A, BM_TERM_A) + rounding);
}

typedef struct bm_patch_step {
    float xx, xy, yy; /* J, made symmetric and without negative eigenvalues */
    bm_point offset;
    float residual; /* the variance of B - A that the step leaves */
} bm_patch_step;

BM_SHARED bm_patch_step bm_solve_patch(const bm_patch_memory *memory)
{
    const float xx = bm_greater(bm_partial_covariance(memory, BM_TERM_HX, BM_TERM_GX), 0) / 4;
    const float yy = bm_greater(bm_partial_covariance(memory, BM_TERM_HY, BM_TERM_GY), 0) / 4;
    const float xy = (bm_partial_covariance(memory, BM_TERM_HX, BM_TERM_GY) +
                      bm_partial_covariance(memory, BM_TERM_HY, BM_TERM_GX)) /
                     8;
    const float x = -bm_partial_covariance(memory, BM_TERM_CHANGE, BM_TERM_GX) / 2;
    const float y = -bm_partial_covariance(memory, BM_TERM_CHANGE, BM_TERM_GY) / 2;

    const float trace = xx + yy + 0.001F;
    const float lift = bm_greater(xy * xy - xx * yy, 0) / trace;
    const float damping = lift + trace / 128; /* keeps a patch from sliding along an edge */
    /* At frequency w, a difference across two pixels falls short by sin w / w, about 1 - w^2 / 6.
     */
    const float shortfall =
        bm_lesser(trace / (bm_term_covariance(memory, BM_TERM_A, BM_TERM_A) + 0.001F), 1) / 5;
    const float determinant = ((xx + damping) * (yy + damping) - xy * xy) * (1 + shortfall);
    bm_patch_step step = {xx + lift, xy, yy + lift, {0, 0}, 0};
    step.offset.x = bm_within(((yy + damping) * x - xy * y) / determinant, 1);
    step.offset.y = bm_within(((xx + damping) * y - xy * x) / determinant, 1);
    step.residual = bm_greater(bm_partial_covariance(memory, BM_TERM_CHANGE, BM_TERM_CHANGE) -
                                   x * step.offset.x - y * step.offset.y,
                               0);
    return step;
}

/* Rises from 0 to 1 as the squared correlation of the two frames' gradients does from 1/4 to 1/2.
 * Gradients as faint as the steps between grey levels count as noise. */
BM_SHARED float bm_patch_vote(const bm_patch_memory *memory)
{
    const float faint = 0.25F;
    const float shared = bm_partial_covariance(memory, BM_TERM_HX, BM_TERM_GX) +
                         bm_partial_covariance(memory, BM_TERM_HY, BM_TERM_GY);
    const float in_a = bm_partial_covariance(memory, BM_TERM_GX, BM_TERM_GX) +
                       bm_partial_covariance(memory, BM_TERM_GY, BM_TERM_GY) + faint;
    const float in_b = bm_partial_covariance(memory, BM_TERM_HX, BM_TERM_HX) +
                       bm_partial_covariance(memory, BM_TERM_HY, BM_TERM_HY) + faint;
    return shared > 0 ? bm_lesser(4 * shared * shared / (in_a * in_b) - 1, 1) : 0;
}

/* The weight is J / (J + noise): a half where the measurement is good to about 0.05 pixels. */
BM_SHARED void bm_weigh_patch(bm_patch *patch, const bm_patch_memory *memory, bm_patch_step step)
{
    const float noise = 16 * step.residual + 0.25F + (step.xx + step.yy) / 8;
    const float own = bm_greater(step.xx * step.yy - step.xy * step.xy, 0);
    const float determinant = own + noise * (step.xx + step.yy + noise);
    patch->xx = (own + noise * step.xx) / determinant;
    patch->xy = noise * step.xy / determinant;
    patch->yy = (own + noise * step.yy) / determinant;

    const float unit = BM_PATCH_INNER * BM_PATCH_INNER << BM_PATCH_LUMA_BITS;
    patch->luma[0] = (float)memory->sums[BM_TERM_A][BM_TERM_ONE] / unit;
    patch->luma[1] = patch->luma[0] + (float)memory->sums[BM_TERM_CHANGE][BM_TERM_ONE] / unit;
}

BM_SHARED const bm_block *bm_block_of_pixel(const bm_motion_job *job, bm_vector pixel)
{
    return &job->blocks[(ptrdiff_t)(pixel.y / job->block) * job->whole.columns +
                        pixel.x / job->block];
}

/* Along one side of a lattice: a cell's centre, then points ever further to either side. */
BM_SHARED int bm_patch_probe(int cell, int cells, int length, int index)
{
    const int offset = BM_PATCH_PROBES + (index % 2 ? -index - 1 : index);
    return (2 * BM_PATCH_PROBES * cell + offset) * length / (2 * BM_PATCH_PROBES * cells);
}

/* A pixel of the cell in a block that was found; else in one that shows something; else any. */
BM_SHARED bm_vector bm_choose_patch(const bm_motion_job *job, int column, int row)
{
    bm_vector best = {0, 0};
    int best_rank = -1;
    for (int i = 0; i < BM_PATCH_PROBES * BM_PATCH_PROBES; i++) {
        const bm_vector pixel = {
            bm_patch_probe(column, job->lattice.x, job->width, i % BM_PATCH_PROBES),
            bm_patch_probe(row, job->lattice.y, job->height, i / BM_PATCH_PROBES)};
        const bm_block *block = bm_block_of_pixel(job, pixel);
        if (block->verdict == BM_BLOCK_FOUND)
            return pixel;
        const int rank = 2 * block->resembles + !block->blank;
        if (rank > best_rank) {
            best = pixel;
            best_rank = rank;
        }
    }
    return best;
}

/* Along one side: where a patch starts that is as near that pixel as its block allows, and stays in
 * both frames if it moves a pixel from its vector. */
BM_SHARED int bm_patch_origin(int pixel, int block, int length, int vector)
{
    const int start = pixel / block * block, room = block - BM_PATCH_SIDE;
    const int wanted =
        start + (room < 0 ? room / 2 : bm_clamp(pixel - BM_PATCH_SIDE / 2 - start, 0, room));
    const int whole = vector >> BM_PATCH_PIXEL_BITS;
    return bm_clamp(wanted, BM_PATCH_LEAD + bm_max(1 - whole, 0),
                    length - BM_PATCH_SPAN + BM_PATCH_LEAD - bm_max(whole + 1, 0));
}

BM_SHARED bool bm_patch_fits(const bm_motion_job *job, bm_vector at)
{
    const int left = (at.x >> BM_PATCH_PIXEL_BITS) - BM_PATCH_LEAD;
    const int top = (at.y >> BM_PATCH_PIXEL_BITS) - BM_PATCH_LEAD;
    return left >= 0 && top >= 0 && left + BM_PATCH_SPAN <= job->width &&
           top + BM_PATCH_SPAN <= job->height;
}

/* Once, before a team's first patch. */
BM_TEAM void bm_prepare_patches(bm_patch_memory *memory)
{
    BM_EACH (i, BM_PATCH_TERMS)
        memory->terms[BM_TERM_ONE][i] =
            (int16_t)(i % BM_PATCH_SIDE > 0 && i % BM_PATCH_SIDE <= BM_PATCH_INNER);
    bm_team_wait();
}

BM_TEAM bm_patch bm_measure_patch(const bm_motion_job *job, bm_patch_memory *memory, int column,
                                  int row)
{
    const bm_patch nothing = {{0, 0}, {0, 0}, 0, 0, 0, 0, {0, 0}};
    const bm_vector pixel = bm_choose_patch(job, column, row);
    const bm_block *block = bm_block_of_pixel(job, pixel);
    bm_vector v = {block->x * (BM_PATCH_PIXEL / BM_PIXEL), block->y * (BM_PATCH_PIXEL / BM_PIXEL)};
    const bm_area area = {bm_patch_origin(pixel.x, job->block, job->width, v.x),
                          bm_patch_origin(pixel.y, job->block, job->height, v.y), BM_PATCH_SIDE,
                          BM_PATCH_SIDE};
    const bm_vector in_a = {area.x * BM_PATCH_PIXEL, area.y * BM_PATCH_PIXEL};
    if (!bm_patch_fits(job, in_a))
        return nothing;
    bm_sample_patch(memory, &job->levels[0].luma[0], in_a);
    bm_sum_terms(memory, BM_TERM_A);

    for (int steps = 0; steps < BM_MOST_PATCH_STEPS; steps++) {
        const bm_vector in_b = {in_a.x + v.x, in_a.y + v.y};
        if (!bm_patch_fits(job, in_b))
            break;
        bm_sample_patch(memory, &job->levels[0].luma[1], in_b);
        bm_sum_terms(memory, BM_TERM_CHANGE);
        const float vote = bm_patch_vote(memory);
        if (vote <= 0)
            break;
        const bm_patch_step step = bm_solve_patch(memory);
        const bm_vector move = {bm_nearest(step.offset.x * BM_PATCH_PIXEL),
                                bm_nearest(step.offset.y * BM_PATCH_PIXEL)};
        /* A step is some per cent off, so only a short one may be the last. */
        if (bm_abs(move.x) + bm_abs(move.y) <= BM_PATCH_PIXEL / (steps ? 4 : 16)) {
            bm_patch patch = nothing;
            patch.place = bm_place_of(area, job->width, job->height);
            patch.motion = bm_point_of((float)v.x / BM_PATCH_PIXEL + step.offset.x,
                                       (float)v.y / BM_PATCH_PIXEL + step.offset.y);
            patch.vote = vote;
            bm_weigh_patch(&patch, memory, step);
            return patch;
        }
        v = bm_vector_of(v.x + move.x, v.y + move.y);
    }
    return nothing;
}

#endif
