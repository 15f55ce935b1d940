/* DIFFERENCE: mean = (s(warped) + 4 s(luma) + 4) >> 3 and difference = (s(warped) - 4 s(luma) + 2)
 * >> 2, where s is 4 times a pixel plus its four neighbours. Lanes are 16 bits, a pixel each; the
 * cubic overshoots by less than the luma's range, so a sum stays under 8 * 4 * 255 * 3. */
#include "flow/cpu/stages.h"

PRIMITIVE vec blur(vec own, vec left, vec right, vec up, vec down)
{
    return add_16(shl_16(own, 2), add_16(add_16(left, right), add_16(up, down)));
}

void BM_PER_ISA(bm_flow_difference)(const bm_flow_job *job, const bm_flow_step *step,
                                    const bm_flow_tile *tile)
{
    const bmatch_plane *luma = &step->level.luma[0];
    const ptrdiff_t luma_stride = luma->stride,
                    stride = step->warped.stride / (ptrdiff_t)sizeof(int16_t);
    const int width = luma->width;
    for (int y = tile->top; y < tile->bottom; y++) {
        const uint8_t *a = BM_ROW(const uint8_t, luma, y);
        const int16_t *b = BM_ROW(const int16_t, &step->warped, y);
        int16_t *mean = BM_ROW(int16_t, &job->mean, y);
        int16_t *difference = BM_ROW(int16_t, &job->difference, y);
        for (int x = 0; x < width; x += LANES_16, a += LANES_16, b += LANES_16) {
            const vec own =
                shl_16(blur(load_u8_as_16(a), load_u8_as_16(a - 1), load_u8_as_16(a + 1),
                            load_u8_as_16(a - luma_stride), load_u8_as_16(a + luma_stride)),
                       2);
            const vec warped =
                blur(load(b), load(b - 1), load(b + 1), load(b - stride), load(b + stride));
            store(mean + x, shr_s16(add_16(add_16(warped, own), splat_16(4)), 3));
            store(difference + x, shr_s16(add_16(sub_16(warped, own), splat_16(2)), 2));
        }
        pad_field_row(&job->mean, y);
        pad_field_row(&job->difference, y);
    }
}
