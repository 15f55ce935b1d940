/* The exhaustive search for one 8x8 patch: the least SAD over a rectangle of places.
 *
 * Lanes are 16 bits, a column of places each, along which the patch slides. Each column then gets
 * key = cost << 16 | row; a cost is at most 64 * 255, which leaves it under 2^30. */
#include "simd/sliding.h"
#include "stereo/cpu/stages.h"

static_assert(BM_PATCH == 8 && BM_PATCH_ROW_BITS == 16, "a row of the patch is two words");

/* Writes the keys of LANES_16 columns from x on. */
static void search_columns(int32_t *keys, const bmatch_plane planes[2], bm_vector corner, int x,
                           bm_range rows)
{
    vec words[BM_PATCH][2];
    BM_UNROLL
    for (int i = 0; i < 2 * BM_PATCH; i++)
        words[i / 2][i % 2] =
            splat_word(BM_ROW(uint8_t, &planes[0], corner.y + i / 2) + corner.x + i % 2 * 4);
    vec least = splat_16(INT16_MAX), least_row = zeros();
    for (int row = rows.min; row <= rows.max; row++) {
        vec halves[2] = {zeros(), zeros()};
        BM_UNROLL
        for (int j = 0; j < BM_PATCH; j++) {
            vec bytes = load_for_sliding(BM_ROW(uint8_t, &planes[1], row + j) + x);
            halves[0] = add_sliding_sads(words[j][0], bytes, false, halves[0]);
            halves[1] = add_sliding_sads(words[j][1], bytes, true, halves[1]);
        }
        vec cost = add_16(halves[0], halves[1]);
        least_row = select_16(less_s16(cost, least), splat_16(row), least_row);
        least = min_s16(least, cost);
    }
    store(keys, or_bits(shl_32(widen_low_u16(least), BM_PATCH_ROW_BITS), widen_low_u16(least_row)));
    store(keys + LANES_32,
          or_bits(shl_32(widen_high_u16(least), BM_PATCH_ROW_BITS), widen_high_u16(least_row)));
}

static int least_key(const int32_t *keys, int count)
{
    vec least = splat_32(INT32_MAX);
    for (int i = 0; i < count; i += LANES_32)
        least = min_s32(least, load(keys + i));
    return least_s32(least);
}

bm_patch_match BM_PER_ISA(bm_find_patch)(const bmatch_plane planes[2],
                                         const bm_patch_search *search, void *scratch)
{
    const bm_range xs = search->columns;
    int count = bm_range_length(xs);
    int32_t *by_place = scratch;
    for (int start = 0; start < count; start += LANES_16)
        search_columns(by_place + start, planes, search->corner, xs.min + start, search->rows);
    store(by_place + count, splat_32(INT32_MAX));
    int best = least_key(by_place, count);
    int place = 0;
    while (by_place[place] != best)
        place++;
    for (int i = bm_max(place - BM_NEAR_THE_BEST, 0); i <= place + BM_NEAR_THE_BEST; i++)
        by_place[i] = INT32_MAX;
    return (bm_patch_match){{xs.min + place, best & ((1 << BM_PATCH_ROW_BITS) - 1)},
                            best >> BM_PATCH_ROW_BITS,
                            least_key(by_place, count) >> BM_PATCH_ROW_BITS};
}
