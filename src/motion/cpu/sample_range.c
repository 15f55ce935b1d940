/* SAMPLE_RANGE: the least and the greatest sample. Lanes are 16 bits, a sample each, and only
 * compare. */
#include "motion/cpu/stages.h"

void BM_PER_ISA(bm_motion_sample_range)(const bmatch_plane *plane, bm_range *range)
{
    const vec ones = splat_16(0xffff);
    vec least = ones;
    vec most = zeros();
    for (int y = 0; y < plane->height; y++) {
        const uint16_t *row = BM_ROW(const uint16_t, plane, y);
        int x = 0;
        for (; x + LANES_16 <= plane->width; x += LANES_16) {
            least = min_u16(least, load(row + x));
            most = max_u16(most, load(row + x));
        }
        for (; x < plane->width; x++)
            *range = (bm_range){bm_min(range->min, row[x]), bm_max(range->max, row[x])};
    }
    range->min = bm_min(range->min, least_u16(least));
    range->max = bm_max(range->max, 0xffff - least_u16(xor_bits(most, ones)));
}
