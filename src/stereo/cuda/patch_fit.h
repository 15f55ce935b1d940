/* One Lucas-Kanade step, by a warp: see setup/landmark_rules.h. Each half of the warp reads one of
 * the two patches, and a lane holds a column in registers. Then the halves exchange their columns,
 * and both go on alike. */
#ifndef BM_STEREO_CUDA_PATCH_FIT_H
#define BM_STEREO_CUDA_PATCH_FIT_H

#include "stereo/cuda/pixels.h"
#include "stereo/setup/landmark_rules.h"

enum { SIDE = BM_FITTED_PATCH, RIMMED = SIDE + 2 };
static_assert(2 * SIDE == WARP, "a lane for each column of two patches");

using column = float[SIDE];

struct patch_column {
    column level, slope_x, slope_y;
};

BM_DEVICE float of_lane_xor(float value, int mask)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    bits = shuffle_xor(bits, mask);
    __builtin_memcpy(&value, &bits, sizeof bits);
    return value;
}

/* Sums commute, so every lane of the half gets what folding the columns leaves in the first. */
BM_DEVICE float total_of(float own)
{
    BM_UNROLL
    for (int half = SIDE / 2; half > 0; half /= 2)
        own += of_lane_xor(own, half);
    return own;
}

BM_DEVICE void remove_mean(column &values)
{
    float sum = 0;
    BM_UNROLL
    for (int j = 0; j < SIDE; j++)
        sum += values[j];
    const float mean = total_of(sum) / (SIDE * SIDE);
    BM_UNROLL
    for (int j = 0; j < SIDE; j++)
        values[j] -= mean;
}

BM_DEVICE float dot(const column &a, const column &b)
{
    float sum = 0;
    BM_UNROLL
    for (int j = 0; j < SIDE; j++)
        sum += a[j] * b[j];
    return total_of(sum);
}

/* The luma less that of the centre, smoothed by (1 4 1), and its central differences. All are
 * integers under 2^24, so floats hold them exactly. Returns the darkest luma that it read. */
BM_DEVICE int describe_column(patch_column &to, const bmatch_plane &luma, bm_vector centre)
{
    const int x = centre.x - SIDE / 2 + thread_x() % SIDE;
    const int of_centre = nearest_pixel<uint16_t>(luma, centre.x, centre.y);
    int smooth[RIMMED], slope[RIMMED];
    int darkest = UINT16_MAX;
    BM_UNROLL
    for (int j = 0; j < RIMMED; j++) {
        const int y = centre.y - RIMMED / 2 + j;
        const int left = nearest_pixel<uint16_t>(luma, x - 1, y);
        const int own = nearest_pixel<uint16_t>(luma, x, y);
        const int right = nearest_pixel<uint16_t>(luma, x + 1, y);
        smooth[j] = left + 4 * own + right - 6 * of_centre;
        slope[j] = 3 * (right - left);
        darkest = bm_min(bm_min(darkest, own), bm_min(left, right));
    }
    BM_UNROLL
    for (int j = 0; j < SIDE; j++) {
        to.level[j] = (float)(smooth[j] + 4 * smooth[j + 1] + smooth[j + 2]);
        to.slope_x[j] = (float)(slope[j] + 4 * slope[j + 1] + slope[j + 2]);
        to.slope_y[j] = (float)(3 * (smooth[j + 2] - smooth[j]));
    }
    return darkest;
}

BM_DEVICE bool reads_second_patch() { return thread_x() % WARP >= SIDE; }

/* `luma` and `centre` are those of the lane's own patch. */
BM_DEVICE bm_patch_shift fit_patch(const bmatch_plane &luma, bm_vector centre, bool masked)
{
    const bool second = reads_second_patch();
    patch_column own;
    const int darkest = describe_column(own, luma, centre);
    remove_mean(own.level);
    const float energy = dot(own.level, own.level), other_energy = of_lane_xor(energy, SIDE);
    if (warp_any(masked && darkest == 0) || energy <= 0 || other_energy <= 0)
        return {0, 0, 0, 0};
    bm_patch_sums sums;
    sums.energies[0] = second ? other_energy : energy;
    sums.energies[1] = second ? energy : other_energy;

    column other_level;
    BM_UNROLL
    for (int j = 0; j < SIDE; j++)
        other_level[j] = of_lane_xor(own.level[j], SIDE);
    sums.cross = dot(own.level, other_level);

    /* `own` becomes the difference of the two patches, at equal contrast, and their mean slopes. */
    const float gain = bm_patch_gain(&sums), own_gain = second ? gain : 1;
    BM_UNROLL
    for (int j = 0; j < SIDE; j++) {
        own.level[j] = (second ? other_level[j] : own.level[j]) -
                       gain * (second ? own.level[j] : other_level[j]);
        const float slope_x = own_gain * own.slope_x[j], slope_y = own_gain * own.slope_y[j];
        own.slope_x[j] = (slope_x + of_lane_xor(slope_x, SIDE)) / 2;
        own.slope_y[j] = (slope_y + of_lane_xor(slope_y, SIDE)) / 2;
    }
    remove_mean(own.slope_x);
    remove_mean(own.slope_y);
    sums.xx = dot(own.slope_x, own.slope_x);
    sums.xy = dot(own.slope_x, own.slope_y);
    sums.yy = dot(own.slope_y, own.slope_y);
    sums.along_x = dot(own.slope_x, own.level);
    sums.along_y = dot(own.slope_y, own.level);
    sums.difference = dot(own.level, own.level);
    return bm_solve_patch_shift(&sums);
}

#endif
