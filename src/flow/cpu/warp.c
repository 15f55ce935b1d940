/* WARP: bm_cubic. Each of a pixel's four rows is one gathered word. Where all pixels of a vector
 * move by the same whole pixels, as most do, plain loads serve instead.
 *
 * The taps are found with a pixel per 16-bit lane. A word's even and odd bytes are then weighed
 * down the rows in 16 bits, where a sum stays under 255 * 64 * 2, and across in 32. */
#include "flow/cpu/stages.h"
#include "simd/gathers.h"

static_assert(BM_CUBIC_SHARPNESS <= 16, "a * f * r * 4 fits 15 bits");

/* bm_cubic_taps_at. */
PRIMITIVE void find_taps(vec taps[4], vec part)
{
    const vec f = and_bits(part, splat_16(31)), r = sub_16(splat_16(32), f);
    const vec bend = mul_16(mul_16(f, r), splat_16(4 * BM_CUBIC_SHARPNESS));
    const vec first = mulround_s16(bend, r), last = mulround_s16(bend, f);
    const vec rise = mulround_s16(mul_16(f, f), shl_16(add_16(splat_16(32), add_16(r, r)), 6));
    taps[0] = sub_16(zeros(), first);
    taps[1] = add_16(sub_16(splat_16(64), rise), last);
    taps[2] = add_16(rise, first);
    taps[3] = sub_16(zeros(), last);
}

/* bm_cubic_origin, less `position`. */
PRIMITIVE vec origins(vec position, vec part, int length)
{
    const vec least = subs_s16(splat_16(-2), position),
              most = adds_s16(sub_16(splat_16(length - 1), position), splat_16(1));
    return sub_16(min_s16(max_s16(shr_s16(part, BM_FIELD_BITS), least), most), splat_16(1));
}

/* Lanes of a and b in turn: those of the pixels in one half of each group. */
PRIMITIVE vec zip_half(vec a, vec b, int half)
{
    return half ? zip_high_16(a, b) : zip_low_16(a, b);
}

/* For each pixel, the sums down its first and third column in turn, and its second and fourth. */
typedef struct column_sums {
    vec even[2], odd[2]; /* by half */
} column_sums;

PRIMITIVE column_sums gather_columns(const uint8_t *from, ptrdiff_t stride, vec columns, vec rows,
                                     const vec down[4])
{
    const vec lines = splat_16((int)(stride / BM_ALIGNMENT));
    column_sums sums = {{zeros(), zeros()}, {zeros(), zeros()}};
    BM_UNROLL
    for (int half = 0; half < 2; half++) {
        const vec places = zip_half(add_16(columns, lane_numbers_16()), rows, half);
        _Alignas(vec) int32_t offsets[LANES_32];
        store(offsets, add_32(dp2a_s16(places, zip_low_16(splat_16(1), zeros())),
                              shl_32(dp2a_s16(places, zip_low_16(zeros(), lines)), 6)));
        BM_UNROLL
        for (int row = 0; row < 4; row++) {
            const vec words = gather_32(from + row * stride, offsets);
            const vec tap = zip_half(down[row], down[row], half);
            sums.even[half] = add_16(sums.even[half], mul_16(even_u8(words), tap));
            sums.odd[half] = add_16(sums.odd[half], mul_16(odd_u8(words), tap));
        }
    }
    return sums;
}

PRIMITIVE column_sums load_columns(const uint8_t *from, ptrdiff_t stride, const vec down[4])
{
    vec sums[4] = {zeros(), zeros(), zeros(), zeros()};
    BM_UNROLL
    for (int i = 0; i < 16; i++)
        sums[i % 4] =
            add_16(sums[i % 4], mul_16(load_u8_as_16(from + i / 4 * stride + i % 4), down[i / 4]));
    return (column_sums){{zip_half(sums[0], sums[2], 0), zip_half(sums[0], sums[2], 1)},
                         {zip_half(sums[1], sums[3], 0), zip_half(sums[1], sums[3], 1)}};
}

PRIMITIVE vec warped(const bmatch_plane *luma, int x, int y, const int16_t *dx, const int16_t *dy)
{
    vec across[4], down[4], results[2];
    find_taps(across, load(dx));
    find_taps(down, load(dy));
    const vec columns = origins(columns_from(x), load(dx), luma->width);
    const vec rows = origins(splat_16(y), load(dy), luma->height);
    const bm_vector first = {(dx[0] >> BM_FIELD_BITS) - 1, (dy[0] >> BM_FIELD_BITS) - 1};
    const vec apart =
        or_bits(xor_bits(columns, splat_16(first.x)), xor_bits(rows, splat_16(first.y)));
    const uint8_t *from = BM_ROW(const uint8_t, luma, y) + x;
    const column_sums sums =
        any_16(less_s16(zeros(), min_u16(apart, splat_16(1))))
            ? gather_columns(from, luma->stride, columns, rows, down)
            : load_columns(from + first.y * luma->stride + first.x, luma->stride, down);
    BM_UNROLL
    for (int half = 0; half < 2; half++) {
        const vec sum = add_32(dp2a_s16(sums.even[half], zip_half(across[0], across[2], half)),
                               dp2a_s16(sums.odd[half], zip_half(across[1], across[3], half)));
        results[half] = shr_s32(add_32(sum, splat_32(1 << 9)), 10);
    }
    return pack_s16(zip_low_groups(results[0], results[1]),
                    zip_high_groups(results[0], results[1]));
}

void BM_PER_ISA(bm_flow_warp)(const bm_flow_job *job, const bm_flow_step *step,
                              const bm_flow_tile *tile)
{
    static_assert(BM_ALIGNMENT == 1 << 6, "a stride is whole lines of 64 bytes");
    (void)job;
    const bmatch_plane luma = step->level.luma[1];
    for (int y = tile->top; y < tile->bottom; y++) {
        const field_row from = row_of_field(&step->from, y);
        int16_t *to = BM_ROW(int16_t, &step->warped, y);
        for (int x = 0; x < luma.width; x += LANES_16)
            store(to + x, warped(&luma, x, y, from.parts[0] + x, from.parts[1] + x));
        pad_field_row(&step->warped, y);
    }
}
