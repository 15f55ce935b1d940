/* PREDICT: B(p + v) by the block's vector, bilinearly. Lanes are bytes, a pixel each, and widen to
 * 16 bits for the weights, which add up to 64. Deep frames go pixel by pixel. */
#include "motion/cpu/stages.h"

/* Each vector may spill into the next block, which is written later. */
static void predict_u8(const bmatch_plane *to, const bmatch_plane *b, bm_area area, bm_vector v)
{
    const bm_position at = bm_displace(b, area, v);
    const corner_weights weights = weigh_corners(at.right, at.down);
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x += VEC_BYTES) {
            const uint8_t *from = pixel_at(b, at.x + x, at.y + y);
            const uint8_t *below = from + b->stride;
            store_within(
                BM_ROW(uint8_t, to, area.y + y) + area.x + x,
                bilinear_u8(load(from), load(from + 1), load(below), load(below + 1), weights),
                to->width - area.x - x);
        }
    }
}

static void predict_u16(const bm_motion_job *job, bm_area area, bm_vector v)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            BM_ROW(uint16_t, &job->predicted, y)[x] = (uint16_t)bm_predict_sample(job, x, y, v);
}

void BM_PER_ISA(bm_motion_predict)(const bm_motion_job *job, const bm_motion_step *step,
                                   const bm_motion_tile *tile)
{
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_area area = bm_block_area(job, column, row);
            bm_vector v = bm_block_vector(job, area.x, area.y);
            if (job->predicted.format == BMATCH_U8)
                predict_u8(&job->predicted, &job->levels[step->level].luma[1], area, v);
            else
                predict_u16(job, area, v);
        }
    }
}
