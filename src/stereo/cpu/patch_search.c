/* The exhaustive search for one 8x8 patch: the least SAD over a rectangle of places.
 *
 * Each 8 bytes of a vector hold the same row of the patch, so a load from the other plane tries
 * every eighth place, and eight loads try all. key = cost << 16 | row; a cost is at most 64 * 255,
 * which leaves it under 2^30. */
#include "stereo/cpu/stages.h"

/* Lowers `keys`, each a cost above a row, by the patch's cost at the VEC_BYTES places from `at`.
 * The key of place 8 * i + phase is the even 32-bit lane 2 * i of keys[phase]. */
PRIMITIVE void try_row(vec keys[BM_PATCH], const vec patch[BM_PATCH], const uint8_t *at,
                       ptrdiff_t stride, int row)
{
    BM_UNROLL
    for (int phase = 0; phase < BM_PATCH; phase++) {
        vec cost = zeros();
        BM_UNROLL
        for (int j = 0; j < BM_PATCH; j++)
            cost = vabsdiff4_add_pairs(patch[j], load(at + j * stride + phase), cost);
        keys[phase] =
            min_s32(keys[phase], add_32(shl_32(cost, BM_PATCH_ROW_BITS), splat_32((uint32_t)row)));
    }
}

static void load_patch(vec patch[BM_PATCH], const bmatch_plane *plane, int x, int y)
{
    for (int j = 0; j < BM_PATCH; j++) {
        uint8_t twice[2 * BM_PATCH];
        memcpy(twice, BM_ROW(uint8_t, plane, y + j) + x, BM_PATCH);
        memcpy(twice + BM_PATCH, twice, BM_PATCH);
        patch[j] = load_groups(twice, 0);
    }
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
    const bm_range xs = search->columns, ys = search->rows;
    vec patch[BM_PATCH];
    load_patch(patch, &planes[0], search->corner.x, search->corner.y);
    int count = bm_range_length(xs);
    int32_t *by_place = scratch;
    for (int start = 0; start < count; start += VEC_BYTES) {
        vec keys[BM_PATCH];
        for (int phase = 0; phase < BM_PATCH; phase++)
            keys[phase] = splat_32(INT32_MAX);
        for (int row = ys.min; row <= ys.max; row++)
            try_row(keys, patch, BM_ROW(uint8_t, &planes[1], row) + xs.min + start,
                    planes[1].stride, row);
        int32_t lanes[BM_PATCH][LANES_32];
        memcpy(lanes, keys, sizeof lanes);
        for (int i = 0; i < VEC_BYTES / BM_PATCH; i++) {
            BM_UNROLL
            for (int phase = 0; phase < BM_PATCH; phase++)
                by_place[start + i * BM_PATCH + phase] = lanes[phase][2 * i];
        }
    }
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
