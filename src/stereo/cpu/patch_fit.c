/* One Lucas-Kanade step: see setup/landmark_rules.h. The loops are a patch wide and keep a sum per
 * column, so the compiler vectorises them without reordering anything. */
#include "stereo/cpu/stages.h"

enum { SIDE = BM_FITTED_PATCH, RIMMED = SIDE + 2, AREA = SIDE * SIDE };

typedef float patch_plane[SIDE][SIDE];

/* Smoothing by (1 4 1) makes the central difference exact to fourth order. */
typedef struct patch {
    patch_plane level, slope_x, slope_y;
} patch;

/* The patch and a rim of one pixel, less its centre. False if a pixel is masked. */
static bool fetch(float pixels[RIMMED][RIMMED], const bmatch_plane *luma, int x, int y, bool masked)
{
    int left = x - RIMMED / 2;
    int centre = CLAMPED_ROW(uint16_t, luma, y)[bm_clamp(x, 0, luma->width - 1)];
    for (int j = 0; j < RIMMED; j++) {
        const uint16_t *row = CLAMPED_ROW(uint16_t, luma, y - RIMMED / 2 + j);
        uint16_t clamped[RIMMED];
        if (left >= 0 && left + RIMMED <= luma->width) {
            row += left;
        } else {
            for (int i = 0; i < RIMMED; i++)
                clamped[i] = row[bm_clamp(left + i, 0, luma->width - 1)];
            row = clamped;
        }
        for (int i = 0; masked && i < RIMMED; i++)
            if (row[i] == 0)
                return false;
        for (int i = 0; i < SIDE; i++)
            pixels[j][i] = (float)(row[i] - centre);
        for (int i = SIDE; i < RIMMED; i++)
            pixels[j][i] = (float)(row[i] - centre);
    }
    return true;
}

static bool describe_patch(patch *restrict to, const bmatch_plane *luma, int x, int y, bool masked)
{
    float pixels[RIMMED][RIMMED];
    if (!fetch(pixels, luma, x, y, masked))
        return false;
    float smooth[RIMMED][SIDE];
    float slope[RIMMED][SIDE];
    for (int j = 0; j < RIMMED; j++) {
        for (int i = 0; i < SIDE; i++) {
            smooth[j][i] = pixels[j][i] + 4 * pixels[j][i + 1] + pixels[j][i + 2];
            slope[j][i] = 3 * (pixels[j][i + 2] - pixels[j][i]);
        }
    }
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            to->level[j][i] = smooth[j][i] + 4 * smooth[j + 1][i] + smooth[j + 2][i];
            to->slope_x[j][i] = slope[j][i] + 4 * slope[j + 1][i] + slope[j + 2][i];
            to->slope_y[j][i] = 3 * (smooth[j + 2][i] - smooth[j][i]);
        }
    }
    return true;
}

PRIMITIVE float total_of(float columns[SIDE])
{
    BM_UNROLL
    for (int half = SIDE / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            columns[i] += columns[i + half];
    return columns[0];
}

static void remove_mean(patch_plane plane)
{
    float columns[SIDE] = {0};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            columns[i] += plane[j][i];
    float mean = total_of(columns) / AREA;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            plane[j][i] -= mean;
}

static double dot(patch_plane a, patch_plane b)
{
    float columns[SIDE] = {0};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            columns[i] += a[j][i] * b[j][i];
    return total_of(columns);
}

/* Turns `a` into the difference of the two patches, at equal contrast, and their mean slopes. */
static void subtract(patch *restrict a, const patch *restrict b, float gain)
{
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            a->level[j][i] -= gain * b->level[j][i];
            a->slope_x[j][i] = (a->slope_x[j][i] + gain * b->slope_x[j][i]) / 2;
            a->slope_y[j][i] = (a->slope_y[j][i] + gain * b->slope_y[j][i]) / 2;
        }
    }
    remove_mean(a->slope_x);
    remove_mean(a->slope_y);
}

bm_patch_shift BM_PER_ISA(bm_fit_patch)(const bmatch_plane luma[2], const bm_vector centres[2],
                                        bool masked)
{
    const bm_patch_shift none = {0};
    patch patches[2];
    bm_patch_sums sums;
    for (int i = 0; i < 2; i++) {
        if (!describe_patch(&patches[i], &luma[i], centres[i].x, centres[i].y, masked))
            return none;
        remove_mean(patches[i].level);
        sums.energies[i] = dot(patches[i].level, patches[i].level);
    }
    if (sums.energies[0] <= 0 || sums.energies[1] <= 0)
        return none;
    patch *a = &patches[0];
    sums.cross = dot(a->level, patches[1].level);
    subtract(a, &patches[1], bm_patch_gain(&sums));
    sums.xx = dot(a->slope_x, a->slope_x);
    sums.xy = dot(a->slope_x, a->slope_y);
    sums.yy = dot(a->slope_y, a->slope_y);
    sums.along_x = dot(a->slope_x, a->level);
    sums.along_y = dot(a->slope_y, a->level);
    sums.difference = dot(a->level, a->level);
    return bm_solve_patch_shift(&sums);
}
