/* SAMPLE_RANGE. Lanes are 16 bits, a sample each, and only compare. A row that reaches beyond the
 * fence is rare, and is gone through again a sample at a time. */
#include "motion/cpu/stages.h"
#include "motion/depth_rules.h"

PRIMITIVE bm_range range_of(vec least, vec most)
{
    return (bm_range){least_u16(least), UINT16_MAX - least_u16(xor_bits(most, splat_16(0xffff)))};
}

/* Returns the range of the row's samples, and widens `runs`. */
static bm_range survey_row(const uint16_t *row, int width, bm_range *runs)
{
    vec least = splat_16(0xffff), most = zeros();
    vec least_run = least, most_run = most;
    int x = 0;
    for (; x + LANES_16 + 2 <= width; x += LANES_16) {
        const vec low = min_u16(min_u16(load(row + x), load(row + x + 1)), load(row + x + 2));
        const vec high = max_u16(max_u16(load(row + x), load(row + x + 1)), load(row + x + 2));
        least = min_u16(least, low);
        most = max_u16(most, high);
        least_run = min_u16(least_run, high);
        most_run = max_u16(most_run, low);
    }
    bm_range all = range_of(least, most);
    *runs = bm_unite(*runs, range_of(least_run, most_run));
    for (; x < width; x++) {
        all = bm_with_sample(all, row[x]);
        *runs = bm_with_run(*runs, row, x, width);
    }
    return all;
}

void BM_PER_ISA(bm_motion_sample_range)(const bmatch_plane frames[2], bm_sample_survey *survey)
{
    const int width = frames[0].width;
    for (int y = 0; y < frames[0].height; y++) {
        const uint16_t *a = BM_ROW(const uint16_t, &frames[0], y);
        const uint16_t *b = BM_ROW(const uint16_t, &frames[1], y);
        bm_range all = survey_row(a, width, &survey->runs);
        all = bm_unite(all, survey_row(b, width, &survey->runs));
        if (bm_in_range(survey->fence, all.min) && bm_in_range(survey->fence, all.max))
            survey->inside = bm_unite(survey->inside, all);
        else
            for (int x = 0; x < width; x++)
                bm_survey_pixel(survey, a[x], b[x]);
    }
}
