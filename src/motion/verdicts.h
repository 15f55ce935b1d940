/* What a block's match is worth, and what the blocks say together. */
#ifndef BM_MOTION_VERDICTS_H
#define BM_MOTION_VERDICTS_H

#include "motion/rules.h"

enum {
    BM_FLAT_VARIANCE = 16,         /* a block with less says little about motion */
    BM_MOST_NOISE_VARIANCE = 144,  /* a lost block with less may show nothing but noise */
    BM_LOST_VARIANCE_PERCENT = 50, /* of its variance is left by the prediction of a lost block */
    BM_SLOPE_AREA = 256,           /* a flat block so large is blank where a quarter is left */
    BM_UNRELATED_PERCENT = 70,     /* 1 - correlation, where both have the same variance */
    BM_CUT_PERCENT = 66,           /* of the blocks with detail are lost across a cut */
    BM_CONFIRMED_PERCENT = 25      /* and fewer of those are confirmed */
};

/* The variance of A less its prediction, times the square of the count of pixels. */
BM_SHARED int64_t bm_unexplained(bm_block block, int64_t count)
{
    return count * block.squared_error - (int64_t)block.brightening * block.brightening;
}

/* A block is lost where its prediction, brightness aside, leaves much of its variance. It is blank
 * where it shows little but noise, on a slope of brightness whose variance grows with its area. */
BM_SHARED_INLINE bm_block bm_rate_block(bm_vector v, bm_area area, bm_block_sums sums)
{
    const int64_t count = (int64_t)area.width * area.height;
    const int64_t variance = count * sums.squared_luma - (int64_t)sums.luma * sums.luma;
    const int brightening = (int)sums.predicted - (int)sums.luma;
    bm_block block = {(int16_t)v.x, (int16_t)v.y, sums.squared_error, brightening, 0, 0, 0};
    const int64_t left = bm_unexplained(block, count);
    if (variance < BM_FLAT_VARIANCE * count * count) {
        block.verdict = BM_BLOCK_FLAT;
        block.blank = left * (count + BM_SLOPE_AREA) >= variance * BM_SLOPE_AREA / 2;
    } else if (100 * left > BM_LOST_VARIANCE_PERCENT * variance) {
        block.verdict = BM_BLOCK_LOST;
        block.blank = variance < BM_MOST_NOISE_VARIANCE * count * count;
    } else {
        block.verdict = BM_BLOCK_FOUND;
        block.resembles = true;
    }
    return block;
}

/* Whether a lost block still correlates with its prediction. */
BM_SHARED_INLINE bool bm_resembles(bm_block block, bm_area area, bm_block_sums sums)
{
    const int64_t count = (int64_t)area.width * area.height;
    const int64_t variances = count * ((int64_t)sums.squared_luma + sums.squared_predicted) -
                              (int64_t)sums.luma * sums.luma -
                              (int64_t)sums.predicted * sums.predicted;
    return 100 * bm_unexplained(block, count) < BM_UNRELATED_PERCENT * variances;
}

/* The verdict of the blocks that decide the frame's motion: the most telling one that any has. */
BM_SHARED uint32_t bm_deciding_verdict(const bm_motion_summary *summary)
{
    if (summary->verdicts[BM_BLOCK_FOUND])
        return BM_BLOCK_FOUND;
    return summary->verdicts[BM_BLOCK_LOST] ? BM_BLOCK_LOST : BM_BLOCK_FLAT;
}

/* Whether a lost block has its true vector all the same, as where particles come and go: it
 * resembles its match, and two of its four neighbours do too, with vectors that differ from its own
 * by at most an eighth of a block. */
BM_SHARED bool bm_is_confirmed(const bm_motion_job *job, int column, int row)
{
    const int columns = job->whole.columns;
    const bm_block *own = &job->blocks[(ptrdiff_t)row * columns + column];
    if (own->verdict != BM_BLOCK_LOST || !own->resembles)
        return false;
    const bool exists[4] = {column > 0, column + 1 < columns, row > 0, row + 1 < job->whole.rows};
    const int offsets[4] = {-1, 1, -columns, columns};
    const int near = job->block * BM_PIXEL / 8;
    int agreeing = 0;
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const bm_block *other = exists[i] ? own + offsets[i] : own;
        agreeing += exists[i] && other->resembles && bm_abs(other->x - own->x) <= near &&
                    bm_abs(other->y - own->y) <= near;
    }
    return agreeing >= 2;
}

BM_SHARED bool bm_is_mostly_lost(const bm_motion_summary *summary)
{
    const int64_t lost = summary->verdicts[BM_BLOCK_LOST];
    return 100 * lost > BM_CUT_PERCENT * (lost + summary->verdicts[BM_BLOCK_FOUND]);
}

BM_SHARED bool bm_is_cut(const bm_motion_summary *summary)
{
    return bm_is_mostly_lost(summary) &&
           100 * (int64_t)summary->confirmed <
               BM_CONFIRMED_PERCENT * (int64_t)summary->verdicts[BM_BLOCK_LOST];
}

/* Without patches, as in a tiny frame, the camera moves by the median, unless all is flat. */
BM_SHARED bm_similarity bm_final_camera(const bm_camera *camera, const bm_motion_summary *summary)
{
    const bm_similarity shift = {
        {(float)summary->median.x / BM_PIXEL, (float)summary->median.y / BM_PIXEL}, 0, 0};
    return camera->patches || bm_deciding_verdict(summary) == BM_BLOCK_FLAT ? camera->motion
                                                                            : shift;
}

/* Whether a block's vector is within a pixel of the camera's motion at its centre. */
BM_SHARED_INLINE bool bm_is_inlier(const bm_motion_job *job, bm_similarity camera, int column,
                                   int row)
{
    const bm_block *block = &job->blocks[(ptrdiff_t)row * job->whole.columns + column];
    const bm_point expected =
        bm_motion_at(camera, bm_place_of(bm_block_area(job, column, row), job->width, job->height));
    const float x = (float)block->x / BM_PIXEL - expected.x;
    const float y = (float)block->y / BM_PIXEL - expected.y;
    return x * x + y * y <= 1;
}

#endif
