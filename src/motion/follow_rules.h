/* FOLLOW: a blank block takes the camera's motion, unless that matches clearly worse than its own
 * vector. The match is judged on the luma, by its variance and its brightness apart, so that a
 * change of exposure plays no part. It needs the windows of block_rules.h. */
#ifndef BM_MOTION_FOLLOW_RULES_H
#define BM_MOTION_FOLLOW_RULES_H

#include "motion/search_rules.h"
#include "motion/verdicts.h"

/* The camera's motion at a block, as a vector that the job allows. */
BM_SHARED bm_vector bm_camera_vector(const bm_motion_job *job, bm_area area)
{
    const bm_point motion =
        bm_motion_at(job->camera->motion, bm_place_of(area, job->width, job->height));
    const float steps = (float)(1 << job->subpixel_bits);
    const int unit = BM_PIXEL >> job->subpixel_bits;
    return bm_confine(
        bm_vector_of(bm_nearest(motion.x * steps) * unit, bm_nearest(motion.y * steps) * unit),
        job->radius * BM_PIXEL);
}

/* What noise of variance 1 in both frames leaves at a vector: interpolation averages B's. */
BM_SHARED_INLINE float bm_noise_left(bm_block block)
{
    const int x = block.x & (BM_PIXEL - 1), y = block.y & (BM_PIXEL - 1);
    const int whole = BM_PIXEL * BM_PIXEL;
    return 1 + (float)((whole - 2 * x * (BM_PIXEL - x)) * (whole - 2 * y * (BM_PIXEL - y))) /
                   (float)(whole * whole);
}

/* Over n pixels of noise, the luckiest of many vectors leaves less than an unlucky one by a factor
 * of up to 1 + 8 / sqrt(n). */
BM_SHARED bool bm_leaves_clearly_more(bm_block block, bm_block own, bm_area area)
{
    const int count = area.width * area.height;
    const float luck = 1 + 16 / (float)(area.width + area.height);
    const float rounding = (float)(count * count) / 8;
    return (float)bm_unexplained(block, count) * bm_noise_left(own) >
           (luck * (float)bm_unexplained(own, count) + rounding) * bm_noise_left(block);
}

/* A block may brighten as its own vector has it, not at all, or as the scene does by an offset or
 * by a gain; or by anything between, give or take a grey level or two and the noise. */
BM_SHARED bool bm_has_wrong_brightness(const bm_camera *camera, bm_block block, bm_block own,
                                       bm_area area, uint32_t luma)
{
    const float count = (float)(area.width * area.height);
    const float change = camera->luma[1] - camera->luma[0];
    const float by_offset = change * count, by_gain = change * (float)luma / (camera->luma[0] + 1);
    const float by_own = (float)own.brightening;
    const float least = bm_lesser(bm_lesser(by_offset, by_gain), bm_lesser(by_own, 0));
    const float most = bm_greater(bm_greater(by_offset, by_gain), bm_greater(by_own, 0));
    const float excess = bm_greater(
        bm_greater(least - (float)block.brightening, (float)block.brightening - most), 0);
    const float noise = (float)bm_unexplained(own, (int64_t)area.width * area.height) / count;
    return excess * excess > 2 * count * count + 9 * noise;
}

/* Whether the block is blank, and could change to the camera's vector, which is put in `v`. It
 * keeps its own where the patch of its cell knows better: in a scene that is not rigid, as with
 * parallax, or where the patch is on an object that the block moves with. */
BM_SHARED bool bm_may_follow(const bm_motion_job *job, int column, int row, bm_vector *v)
{
    const bm_block *block = &job->blocks[(ptrdiff_t)row * job->whole.columns + column];
    if (!block->blank)
        return false;
    const bm_area area = bm_block_area(job, column, row);
    const bm_patch *patch =
        &job->patches[(area.y + area.height / 2) * job->lattice.y / job->height * job->lattice.x +
                      (area.x + area.width / 2) * job->lattice.x / job->width];
    if (patch->vote > 0 && !job->camera->is_rigid)
        return false;
    const bm_vector own = {block->x, block->y};
    const bm_vector local = {(int)(patch->motion.x * BM_PIXEL), (int)(patch->motion.y * BM_PIXEL)};
    *v = bm_camera_vector(job, area);
    const bool on_object = patch->vote >= 1 && bm_distance(local, *v) > 2 * BM_PIXEL &&
                           bm_distance(own, local) < bm_distance(own, *v);
    return bm_distance(own, *v) > 0 && !on_object;
}

/* Whether the block takes `v`; `block` is what it would be, with the same verdict, and `cost` that
 * on the luma, which the window is on. */
BM_MEASURING bool bm_follows(const bm_motion_job *job, const bm_window *window, int column, int row,
                             bm_vector v, bm_block *block, uint32_t *cost)
{
    const bm_block own = job->blocks[(ptrdiff_t)row * job->whole.columns + column];
    const bm_area area = bm_block_area(job, column, row);
    const bm_block_sums sums = bm_window_sums(window, v);
    *block = own;
    block->x = (int16_t)v.x;
    block->y = (int16_t)v.y;
    block->squared_error = sums.squared_error;
    block->brightening = (int)sums.predicted - (int)sums.luma;
    if (own.verdict == BM_BLOCK_LOST) /* rare, and needs more sums */
        block->resembles = bm_resembles(*block, area, bm_window_sums(window, v));
    *cost = job->cost == BM_SAD ? sums.absolute_error : sums.squared_error;
    return !bm_leaves_clearly_more(*block, own, area) &&
           !bm_has_wrong_brightness(job->camera, *block, own, area, sums.luma);
}

#endif
