/* MEDIAN: the 3x3 median is the median of the columns' greatest minimum, their median of medians,
 * and their least maximum. Lanes are 16 bits, a pixel each, and only compare. */
#include "stereo/cpu/taps.h"

PRIMITIVE vec median_of_taps(const vec taps[TAPS])
{
    vec lows[3];
    vec middles[3];
    vec highs[3];
    BM_UNROLL
    for (int i = 0; i < 3; i++) {
        lows[i] = min_s16(min_s16(taps[i], taps[i + 3]), taps[i + 6]);
        middles[i] = median_s16(taps[i], taps[i + 3], taps[i + 6]);
        highs[i] = max_s16(max_s16(taps[i], taps[i + 3]), taps[i + 6]);
    }
    return median_s16(max_s16(max_s16(lows[0], lows[1]), lows[2]),
                      median_s16(middles[0], middles[1], middles[2]),
                      min_s16(min_s16(highs[0], highs[1]), highs[2]));
}

void BM_PER_ISA(bm_stereo_median)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    const bmatch_plane *input =
        level->settings.method == BM_SGM ? &level->weighted : &level->filled;
    int width = level->width;
    FOR_STRIP_ROWS (y, strip, level->height) {
        three_rows rows = rows_around(input, y, 1);
        int16_t *filtered = BM_ROW(int16_t, &level->median, y);
        for (int x = 0; x < width; x += LANES_16) {
            vec taps[TAPS];
            load_taps(taps, rows, x, 1);
            store(filtered + x, median_of_taps(taps));
        }
        pad_row_16(filtered, width);
    }
}
