/* What a level takes from the coarser one: its tuning for noise, where it probes, and each SGM
 * tile's shear and labels.
 *
 * A tile searches label k at the disparity k + bm_lift(shear, row). The shear is the slope of the
 * coarser map from row to row, so a floor needs as few labels as a wall, and no path pays for its
 * slant. The labels are those next to
 *   - bm_prior_of - bm_lift at each sample of the coarser map in the tile's span, and
 *   - vote - bm_vote_lift at each probe cell there that a neighbouring cell agrees with.
 * Without a shear they stay within the range. With one, a winner outside the range is moved to its
 * end and has no margin. The top level searches the whole range. */
#ifndef BM_STEREO_SGM_RULES_H
#define BM_STEREO_SGM_RULES_H

#include "stereo/cell_rules.h"

/* ---- Noise ---- */

/* Halving halves the noise, so only the finest level adapts to it. */
BM_SHARED bool bm_adapts(const bm_stereo_level *level)
{
    return level->finest && level->coarser_cells.noise.data;
}

enum { BM_WHOLE_FACTOR = 64 };

typedef struct bm_tuning {
    int gain_factor; /* for the features, in 1/64; the guide keeps the view's gain */
    int blur;        /* how far the luma moves toward its blur, in 1/64 */
    int p1[2], p2;   /* across an edge, P2 falls no further than p1[0] */
    int prior_penalty;
    int least_slope; /* of the sub-pixel step */
} bm_tuning;

/* `noisiness` is from 0 to 256. */
BM_SHARED int bm_between(int clean, int noisy, int noisiness)
{
    return clean + bm_round_shift((noisy - clean) * noisiness, 8);
}

BM_SHARED int bm_adapted_penalty(int penalty, int factor, int most)
{
    return bm_min(bm_round_shift(penalty * factor, 6), most);
}

/* In noise, features are blurred and coarser, so that noise alone does not fill their clip; paths
 * hold on harder; and the coarser level counts for more. A mask rules out the blur. */
BM_SHARED bm_tuning bm_tuning_of(const bm_stereo_level *level)
{
    const bm_stereo_settings *settings = &level->settings;
    bm_tuning tuning = {BM_WHOLE_FACTOR,
                        0,
                        {settings->p1[0], settings->p1[1]},
                        settings->p2,
                        level->prior_penalty,
                        level->finest ? BM_FINEST_LEAST_SLOPE : BM_COARSE_LEAST_SLOPE};
    if (!level->finest) {
        tuning.p1[0] = bm_adapted_penalty(settings->p1[0], BM_COARSE_ROW_P1, BM_MAX_P1);
        tuning.p1[1] = bm_adapted_penalty(settings->p1[1], BM_COARSE_COLUMN_P1, BM_MAX_P1);
    }
    if (!bm_adapts(level))
        return tuning;
    int noisiness =
        bm_clamp(256 * (bm_noise(&level->coarser_cells) - BM_CLEAN_NOISE) / BM_NOISE_SPAN, 0, 256);
    tuning.gain_factor = bm_between(BM_CLEAN_GAIN, BM_NOISY_GAIN, noisiness);
    if (!level->views[0].source.masked && !level->views[1].source.masked)
        tuning.blur = bm_between(0, BM_NOISY_BLUR, noisiness);
    tuning.p1[0] = bm_adapted_penalty(
        settings->p1[0], bm_between(BM_CLEAN_ROW_P1, BM_NOISY_ROW_P1, noisiness), BM_MAX_P1);
    tuning.p1[1] = bm_adapted_penalty(
        settings->p1[1], bm_between(BM_CLEAN_COLUMN_P1, BM_NOISY_COLUMN_P1, noisiness), BM_MAX_P1);
    tuning.p2 = bm_adapted_penalty(settings->p2, bm_between(BM_CLEAN_P2, BM_NOISY_P2, noisiness),
                                   BM_MAX_P2);
    tuning.prior_penalty =
        bm_min(level->prior_penalty + bm_round_shift(BM_NOISY_PRIOR_PENALTY * noisiness, 12),
               BM_MAX_PRIOR_PENALTY);
    tuning.least_slope =
        bm_round_shift(bm_between(BM_CLEAN_LEAST_SLOPE, BM_NOISY_LEAST_SLOPE, noisiness), 3);
    return tuning;
}

BM_SHARED int bm_feature_gain(const bm_luma_source *source, int gain_factor)
{
    return bm_min(bm_round_shift(source->gain * gain_factor, 6), INT16_MAX);
}

/* ---- Probe ---- */

enum {
    BM_MAX_PROBED_RANGE = 512, /* a longer range is left to the probe of a coarser level */
    BM_PROBED_MISMATCH = 32,   /* a pole 6 pixels wide adds only this much to a clean cell */
    BM_PROBED_SPAN = 64        /* in 1/32 pixel */
};

/* Whether the coarser level may have missed something under the probe cells of its cell (x, y): its
 * match there is not close, or holds an edge. Other probe cells do not vote. */
BM_SHARED_INLINE bool bm_is_worth_probing(const bm_stereo_level *level, int x, int y)
{
    const bm_cells *cells = &level->coarser_cells;
    int span = BM_CUE_ROW(cells, y, BM_CUE_SPAN)[x]
               << (BM_MAX_FRACTION_BITS - level->coarser.fraction_bits);
    return (span >= BM_PROBED_SPAN) |
           (2 * BM_WRONG_MATCH * BM_CUE_ROW(cells, y, BM_CUE_COST)[x] >
            9 * BM_PROBED_MISMATCH * BM_CUE_ROW(cells, y, BM_CUE_ACTIVITY)[x]);
}
static_assert((int)BM_PROBE_CELL_WIDTH == BM_CELL && BM_PROBE_CELL_HEIGHT == 2 * BM_CELL,
              "probe cell (x, y) lies in the coarser level's cell (x / 2, y)");

/* ---- Shear and labels ---- */

enum {
    BM_SHEAR_BITS = 4,  /* a shear is in 1/16 disparity per row */
    BM_LEAST_SHEAR = 2, /* under it, a tile saves too few labels to pay for the copy */
    BM_MAX_SHEAR = 12,
    BM_MAX_LIFT = 32,
    BM_SHEAR_SAMPLES = 32
};
static_assert((BM_MAX_SHEAR * (BM_SGM_TILE / 2 + BM_SGM_APRON + BM_PROBE_CELL_HEIGHT / 2) >>
               BM_SHEAR_BITS) < BM_MAX_LIFT,
              "no row that a tile reads is lifted further");

/* `row` counts from the tile's first. */
BM_SHARED int bm_lift(int shear, int row)
{
    return bm_round_shift(shear * (row - BM_SGM_TILE / 2), BM_SHEAR_BITS);
}

/* Of the probe cells of row y, in the tile whose first row is tile_y. */
BM_SHARED int bm_vote_lift(int shear, int tile_y, int y)
{
    return bm_lift(shear, y * BM_PROBE_CELL_HEIGHT + BM_PROBE_CELL_HEIGHT / 2 - tile_y);
}

/* Larger windows would reach rows that are lifted too far. */
BM_SHARED bool bm_may_shear(const bm_stereo_level *level)
{
    return level->coarser.values.data && level->settings.window == 3;
}

BM_SHARED int bm_most_labels(const bm_stereo_level *level)
{
    return bm_range_length(level->matched.range) + (bm_may_shear(level) ? 2 * BM_MAX_LIFT : 0);
}

/* One of a grid of 8x4 slopes of the coarser map, each over 8 of its rows, under the tile whose
 * corner is (x, y). At the right and the bottom the grid moves back into the map. */
BM_SHARED int bm_shear_sample(const bm_stereo_level *level, int x, int y, int sample)
{
    const bmatch_plane *map = &level->coarser.values;
    int column = bm_max(bm_min(x / 2 + 1, map->width - 29) + 4 * (sample % 8), 0);
    int row = bm_min(y / 2 - 1, map->height - 33) + 8 * (sample / 8);
    int rise = BM_ROW(const int16_t, map, bm_max(row + 8, 0))[column] -
               BM_ROW(const int16_t, map, bm_max(row, 0))[column];
    return bm_clamp(bm_round_shift(2 * rise, level->coarser.fraction_bits), -BM_MAX_SHEAR,
                    BM_MAX_SHEAR);
}

/* From the lower median of the samples. */
BM_SHARED int bm_shear_of(int median) { return bm_abs(median) >= BM_LEAST_SHEAR ? median : 0; }

/* The samples of the coarser map are every fourth pixel of each row of the tile's span, from this
 * one on, so that any four rows in turn cover every column. A row's lift is that of the upper of
 * its two in the tile. */
enum { BM_LABEL_SAMPLE_STEP = 4 };
BM_SHARED int bm_first_label_sample(int row) { return (row & 1) << 1 | (row >> 1 & 1); }

#endif
