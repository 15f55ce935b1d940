/* MEDIAN: the median of 3x3 taps with bm_median_weight, of dx and dy apart. Lanes are 16 bits, a
 * pixel each. */
#include "simd/median.h"
#include "flow/cpu/stages.h"

PRIMITIVE void load_taps(vec taps[BM_TAPS], const int16_t *from, ptrdiff_t across, ptrdiff_t down)
{
    BM_UNROLL
    for (int tap = 0; tap < BM_TAPS; tap++)
        taps[tap] = load(from + bm_tap_offset(tap).y * down + bm_tap_offset(tap).x * across);
}

void BM_PER_ISA(bm_flow_median)(const bm_flow_job *job, const bm_flow_step *step,
                                const bm_flow_tile *tile)
{
    const int width = step->level.width;
    const ptrdiff_t across = step->spacing;
    const ptrdiff_t down = across * (job->guide.stride / (ptrdiff_t)sizeof(int16_t));
    for (int y = tile->top; y < tile->bottom; y++) {
        const field_row from = row_of_field(&step->from, y), to = row_of_field(&step->to, y);
        const int16_t *guide = BM_ROW(const int16_t, &job->guide, y);
        const int16_t *grain = BM_ROW(const int16_t, &job->grain, y);
        for (int x = 0; x < width; x += LANES_16) {
            vec weights[BM_TAPS], taps[BM_TAPS];
            load_taps(taps, guide + x, across, down);
            const vec luma = and_bits(taps[BM_TAPS / 2], splat_16(BM_UNSEEN_GUIDE - 1));
            BM_UNROLL
            for (int i = 0; i < BM_TAPS; i++)
                weights[i] =
                    max_s16(sub_16(splat_16(BM_MEDIAN_LIKENESS), abs_s16(sub_16(taps[i], luma))),
                            splat_16(1));
            weights[BM_TAPS / 2] = add_16(weights[BM_TAPS / 2], load(grain + x));
            BM_UNROLL
            for (int part = 0; part < 2; part++) {
                load_taps(taps, from.parts[part] + x, across, down);
                store(to.parts[part] + x, weighted_median_s16(taps, weights));
            }
        }
        pad_field(&step->to, y);
    }
}
