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
    for (int half = SIDE / 2; half > 0; half /= 2) {
        BM_UNROLL
        for (int i = 0; i < half; i++)
            columns[i] += columns[i + half];
    }
    return columns[0];
}

/* These take several planes at once, as each sum is one long chain of additions. */
PRIMITIVE void remove_means(float (*restrict a)[SIDE], float (*restrict b)[SIDE])
{
    float columns[2][SIDE] = {{0}};
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            columns[0][i] += a[j][i];
            columns[1][i] += b[j][i];
        }
    }
    const float means[2] = {total_of(columns[0]) / AREA, total_of(columns[1]) / AREA};
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            a[j][i] -= means[0];
            b[j][i] -= means[1];
        }
    }
}

typedef struct product {
    float (*a)[SIDE], (*b)[SIDE];
    double *sum;
} product;

PRIMITIVE void sum_three(const product products[3])
{
    float columns[3][SIDE] = {{0}};
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            BM_UNROLL
            for (int k = 0; k < 3; k++)
                columns[k][i] += products[k].a[j][i] * products[k].b[j][i];
        }
    }
    BM_UNROLL
    for (int k = 0; k < 3; k++)
        *products[k].sum = total_of(columns[k]);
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
    remove_means(a->slope_x, a->slope_y);
}

bm_patch_shift BM_PER_ISA(bm_fit_patch)(const bmatch_plane luma[2], const bm_vector centres[2],
                                        bool masked)
{
    const bm_patch_shift none = {0};
    patch patches[2];
    bm_patch_sums sums;
    for (int i = 0; i < 2; i++)
        if (!describe_patch(&patches[i], &luma[i], centres[i].x, centres[i].y, masked))
            return none;
    patch *a = &patches[0], *b = &patches[1];
    remove_means(a->level, b->level);
    sum_three((product[]){{a->level, a->level, &sums.energies[0]},
                          {b->level, b->level, &sums.energies[1]},
                          {a->level, b->level, &sums.cross}});
    if (sums.energies[0] <= 0 || sums.energies[1] <= 0)
        return none;
    subtract(a, b, bm_patch_gain(&sums));
    sum_three((product[]){{a->slope_x, a->slope_x, &sums.xx},
                          {a->slope_x, a->slope_y, &sums.xy},
                          {a->slope_y, a->slope_y, &sums.yy}});
    sum_three((product[]){{a->slope_x, a->level, &sums.along_x},
                          {a->slope_y, a->level, &sums.along_y},
                          {a->level, a->level, &sums.difference}});
    return bm_solve_patch_shift(&sums);
}
