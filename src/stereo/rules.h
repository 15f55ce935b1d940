/* The definition of the stereo match, with the constants and small rules that the CPU and the GPU
 * share. It goes on in sgm_rules.h, cell_rules.h and pull_rules.h. reference/ spells the same out
 * pixel by pixel, and HACKING has a glossary. All is in integers, and coordinates clamp at the
 * edges unless a stage says otherwise.
 *
 * DESCRIBE. Luma is 16 bits wide; an 8-bit sample is shifted up. The other view is resampled by its
 *   alignment. A feature is a luma difference times the view's gain, rounded and clipped. The next
 *   level's luma is the mean of 2x2 pixels. In noise, features and guide come from a luma that has
 *   moved toward its (1 2 1) x (1 2 1) blur.
 * PROBE. Each 4x8 cell of the first feature plane that is worth it is compared at every disparity.
 *   It votes for the best if that passes a ratio test against all others of the same parity.
 * SGM. Semi-global matching along four paths r, within a tile:
 *       L(p, d) = C(p, d) + min(L(p-r, d), L(p-r, d-1) + P1, L(p-r, d+1) + P1, m + P2) - m
 *   where m is the least L(p-r, .), and P2 falls with the guide's step from p-r to p. The total is
 *   C plus each path's L - C, up to 255. The least total wins; a tie goes to the smallest label.
 *   A tile searches only its labels. Paths start an apron outside the tile, from the coarser
 *   level's disparity, which carries their reach across tiles.
 * BLOCK. The least exact window sum wins, among all disparities.
 * LEFT_RIGHT_CHECK. A pixel of the other view takes the disparity of the cheapest pixel that
 *   matches it, so no second match is needed. A pixel over one disparity from that is occluded. It
 *   compares window costs, not totals: a thin object pays P2 twice, and what it hides not at all.
 * SPECKLE. A pixel needs neighbours of about its own disparity.
 * FILL. An occluded pixel takes the farther of its row's nearest kept pixels; any other takes the
 *   median of those and of the nearest above and below.
 * WEIGHTED_MEDIAN, MEDIAN, FINISH. A median weighted by likeness in the guide, a 3x3 median, and a
 *   mean of the neighbours within one disparity. */
#ifndef BM_STEREO_RULES_H
#define BM_STEREO_RULES_H

#include "base/texture.h"
#include "stereo/fitted.h"
#include "stereo/job.h"

/* ---- Describe ---- */

enum {
    BM_STEREO_TEXTURE_CLIP = 3,
    BM_STEREO_SOBEL_CLIP = 7,
    BM_ALIGNMENT_SEGMENT = 32, /* pixels of a row that share one offset */
    BM_OFFSET_BITS = 5         /* an offset's fraction */
};

/* A feature is stored with its clip added, so two differ by at most twice the clip. */
enum {
    BM_MAX_TEXTURE_DIFFERENCE = 2 * BM_STEREO_TEXTURE_CLIP,
    BM_MAX_SOBEL_DIFFERENCE = 2 * BM_STEREO_SOBEL_CLIP
};
static_assert(4 * BM_MAX_TEXTURE_DIFFERENCE * BM_MAX_TEXTURE_DIFFERENCE + 2 <= 255,
              "a texture word's SSD and its rounding fit a byte");
static_assert(BM_MAX_SOBEL_DIFFERENCE * BM_MAX_SOBEL_DIFFERENCE + 2 <= 255,
              "a gradient's square and its rounding fit a byte");

/* Whether a pixel is masked itself, has a masked tap, or neither. */
enum bm_usable { BM_MASKED = 0, BM_TAPS_MASKED = 1, BM_USABLE = 255 };

BM_SHARED int bm_feature_planes(int prefilter) { return prefilter == BM_TEXTURE ? 4 : 1; }

/* Luma before alignment; x and y lie in the image. */
BM_SHARED int bm_source_luma(const bm_luma_source *source, int x, int y)
{
    if (source->mirrored)
        x = source->image.width - 1 - x;
    int luma = source->image.format == BMATCH_U8 ? BM_ROW(const uint8_t, &source->image, y)[x] << 8
                                                 : BM_ROW(const uint16_t, &source->image, y)[x];
    if (!source->mask.data)
        return luma;
    return BM_ROW(const uint8_t, &source->mask, y)[x] ? bm_max(luma, 1) : 0;
}

/* The offset of the segment that holds x, in rows with BM_OFFSET_BITS of fraction. */
BM_SHARED int bm_row_offset(const bm_luma_source *source, int x, int y)
{
    const int *term = source->alignment.terms;
    int width = source->image.width;
    int height = source->image.height;
    int centre = bm_min(x - x % BM_ALIGNMENT_SEGMENT + BM_ALIGNMENT_SEGMENT / 2, width);
    int u = (2 * centre - width) * 1024 / width;
    int v = (2 * y + 1 - height) * 1024 / height;
    int of_u = term[1] + ((term[3] * u + term[4] * v) >> 10);
    int of_v = term[2] + (term[5] * v >> 10);
    return (term[0] + ((of_u * u + of_v * v) >> 10) + 16) >> (10 - BM_OFFSET_BITS);
}

/* ---- Probe ---- */

enum {
    BM_PROBE_CELL_WIDTH = 4,
    BM_PROBE_CELL_HEIGHT = 8,
    BM_NO_VOTE = INT16_MIN,
    BM_PROBE_INDEX_BITS = 15,
    /* The ratio test: best + bias < 70 % of the second best. The bias keeps a flat cell, whose
     * costs are all near 0, from passing. */
    BM_VOTE_RATIO_PERCENT = 70,
    BM_VOTE_COST_BIAS = 2
};
static_assert(BM_PROBE_CELL_WIDTH * BM_PROBE_CELL_HEIGHT * 255 <= INT32_MAX >>
                      BM_PROBE_INDEX_BITS &&
                  BM_MAX_RANGE_LENGTH <= 1 << BM_PROBE_INDEX_BITS,
              "a key fits 31 bits");

/* From the two least keys, each cost << BM_PROBE_INDEX_BITS | the index of its disparity. */
BM_SHARED int bm_cell_vote(int best, int second, int first_disparity)
{
    bool clear = second != INT32_MAX && 100 * ((best >> BM_PROBE_INDEX_BITS) + BM_VOTE_COST_BIAS) <
                                            BM_VOTE_RATIO_PERCENT * (second >> BM_PROBE_INDEX_BITS);
    return clear ? first_disparity + (best & ((1 << BM_PROBE_INDEX_BITS) - 1)) : (int)BM_NO_VOTE;
}

/* How many of the four cells beside one that has voted agree with it. */
BM_SHARED int bm_agreeing_cells(const bmatch_plane *votes, int x, int y)
{
    const int16_t *row = BM_ROW(const int16_t, votes, y);
    int vote = row[x];
    return (x > 0 && bm_abs(row[x - 1] - vote) <= 1) +
           (x + 1 < votes->width && bm_abs(row[x + 1] - vote) <= 1) +
           (y > 0 && bm_abs(BM_ROW(const int16_t, votes, y - 1)[x] - vote) <= 1) +
           (y + 1 < votes->height && bm_abs(BM_ROW(const int16_t, votes, y + 1)[x] - vote) <= 1);
}

/* ---- Semi-global matching ---- */

/* A pixel costs its SAD (doubled for the one Sobel plane) or a quarter of its SSD, up to
 * BM_PIXEL_COST_CAP. C is 9/4 of the window's mean, plus the level's prior_penalty where the label
 * is over BM_PRIOR_TOLERANCE from the prior. */
enum {
    BM_SGM_TILE = 60, /* with its window it fits 64 lanes, and it divides the usual video sizes */
    BM_SGM_APRON = 8,
    BM_PIXEL_COST_CAP = 28,
    BM_NEUTRAL_COST = 6,  /* where either pixel is outside its view or not usable */
    BM_LUMA_SSD_CAP = 11, /* a luma difference from which the square is over the cap anyway */
    BM_MAX_PRIOR_PENALTY = 8,
    BM_MAX_SGM_COST = 9 * BM_PIXEL_COST_CAP / 4 + BM_MAX_PRIOR_PENALTY, /* of C */
    BM_MAX_P1 = 64,
    BM_MAX_P2 = 120,
    BM_P2_RELIEF = 4, /* P2 falls by this much per step of the guide */
    BM_PRIOR_TOLERANCE = 3,
    BM_START_SLOPE = 8,         /* a path starts at this cost per disparity away from the prior, */
    BM_START_REACH = 7,         /* up to this many */
    BM_SGM_UNIQUENESS_SHIFT = 4 /* ambiguous: the margin is under the second best total >> this */
};

/* L - C is at most P2, and the least L of a pixel at most C. */
static_assert(BM_MAX_SGM_COST + BM_MAX_P2 + BM_MAX_P1 <= 255, "L + P1 fits a byte");
static_assert(BM_MAX_P1 <= BM_MAX_P2, "P1 is the floor of P2");
static_assert(BM_START_SLOPE * BM_START_REACH <= BM_MAX_SGM_COST, "a path starts within C's bound");
static_assert(2 * BM_MAX_P2 <= 255, "what two paths add fits a byte");
static_assert(9 * BM_PIXEL_COST_CAP <= 255, "a 3x3 sum fits a byte");
static_assert(4 * BM_MAX_TEXTURE_DIFFERENCE <= BM_PIXEL_COST_CAP &&
                  2 * BM_MAX_SOBEL_DIFFERENCE <= BM_PIXEL_COST_CAP &&
                  BM_NEUTRAL_COST <= BM_PIXEL_COST_CAP,
              "these pixel costs need no cap");
static_assert(BM_LUMA_SSD_CAP * BM_LUMA_SSD_CAP + 2 <= 255 &&
                  (BM_LUMA_SSD_CAP * BM_LUMA_SSD_CAP + 2) / 4 >= BM_PIXEL_COST_CAP,
              "luma's capped square fits a byte, and the cap changes no cost");

/* Guide values and priors are bytes that wrap. */
BM_SHARED int bm_wrapped_distance(int a, int b) { return bm_abs(((a - b + 128) & 255) - 128); }

/* The fixed-point factor for 3 / window: (4 * sum * factor + 16384) >> 15 is 3 times the mean of a
 * window's column. */
BM_SHARED int bm_column_scale(int window) { return (3 * 8192 + window / 2) / window; }

/* The factor for 3 / (4 * window): with the sum of those columns, (sum * factor) >> 16 is 9/4 of
 * the window's mean. */
BM_SHARED int bm_row_scale(int window) { return (3 * 16384 + window / 2) / window; }

/* Where the coarser level's least disparity lies above this level's: 0 or -1. */
BM_SHARED int bm_coarser_origin(const bm_stereo_level *level)
{
    return 2 * level->coarser.range.min - level->matched.range.min;
}

/* A value of the coarser map as a whole disparity of this level, above this level's least. It may
 * lie one outside the range. */
BM_SHARED int bm_prior_of(const bm_stereo_level *level, int value)
{
    return bm_round_shift(value, level->coarser.fraction_bits - 1) + bm_coarser_origin(level);
}

/* ---- Block ---- */

enum {
    BM_BLOCK_UNIQUENESS_SHIFT = 3, /* ambiguous: the margin is under the second best sum >> this */
    BM_FAIR_LUMA_DIFFERENCE = 20   /* a match that is worse on average counts as equally bad */
};

BM_SHARED int bm_max_pixel_cost(const bm_stereo_settings *settings)
{
    int most = settings->prefilter == BM_TEXTURE ? BM_MAX_TEXTURE_DIFFERENCE
               : settings->prefilter == BM_SOBEL ? BM_MAX_SOBEL_DIFFERENCE
                                                 : 255;
    return bm_feature_planes(settings->prefilter) * (settings->cost == BM_SSD ? most * most : most);
}

/* Whether a window's sum may need more than 15 bits, or a pixel's cost more than 8. */
BM_SHARED bool bm_block_is_wide(const bm_stereo_settings *settings)
{
    int most = bm_max_pixel_cost(settings);
    return most > 255 || most * settings->window * settings->window >= INT16_MAX;
}

/* The winner is exact. To rate it, its sum and the second best are shifted by
 * `sum` and capped at 32767, which also stands for no second best. A further shift by `byte` takes
 * a fair match into a byte.
 */
typedef struct bm_block_shifts {
    int sum, byte;
} bm_block_shifts;

BM_SHARED bm_block_shifts bm_block_shifts_of(const bm_stereo_settings *settings)
{
    int fair_cost = settings->prefilter != BM_LUMA ? bm_max_pixel_cost(settings) / 2
                    : settings->cost == BM_SSD ? BM_FAIR_LUMA_DIFFERENCE * BM_FAIR_LUMA_DIFFERENCE
                                               : (int)BM_FAIR_LUMA_DIFFERENCE;
    int shift = 0;
    while (fair_cost * settings->window * settings->window >> shift > 255)
        shift++;
    bm_block_shifts shifts;
    shifts.sum = bm_block_is_wide(settings) ? bm_max(shift - 3, 0) : 0;
    shifts.byte = shift - shifts.sum;
    return shifts;
}

/* Takes the rises of the sums on both sides of a winner into 15 bits. */
BM_SHARED int bm_block_rise_shift(uint32_t below, uint32_t above)
{
    int shift = 0;
    while ((below | above) >> shift > INT16_MAX)
        shift++;
    return shift;
}

/* ---- The sub-pixel step of both ---- */

/* The equiangular fit: a V through the costs of the winner and its neighbours has its tip at
 *     asymmetry / (2 * slope),  asymmetry = C(d-1) - C(d+1),  slope = max(C(d-1), C(d+1)) - C(d).
 * A floor on the slope and a limit on the step (in 1/32) damp noise; coarse levels, which only give
 * priors, are damped more. With SSD the block method fits a parabola instead. The ends of a range,
 * or of a run of labels, get no step. */
enum { BM_MAX_FRACTION_BITS = 5 };

enum { BM_FINEST_LEAST_SLOPE = 4, BM_COARSE_LEAST_SLOPE = 12 };

BM_SHARED int bm_greatest_value(const bm_disparity_map *map)
{
    return (map->range.max - map->range.min) << map->fraction_bits;
}

BM_SHARED int bm_longest_step(const bm_stereo_level *level) { return level->finest ? 24 : 16; }

/* ---- Checks and filters ---- */

enum {
    BM_REJECTED = INT16_MAX, /* in a map; more than a pixel above every disparity */
    BM_MAX_CHECKED_COST = 254,
    BM_SUPPORT_RADIUS = 2, /* 5x5 taps, the pixel itself among them */
    BM_LEAST_SUPPORT = 9,
    BM_FILL_REACH = 8, /* rows */
    BM_WEIGHTED_MEDIAN_SPACING = 5,
    /* A tap weighs BM_FULL_TAP_WEIGHT, less its distance in the guide. The pixel itself also weighs
     * its margin >> this, if it is matched. */
    BM_OWN_WEIGHT_SHIFT = 2,
    BM_MEAN_SPACING = 2,
    BM_NINTH = 3641, /* 32768 / 9 */
    BM_NAN_BITS = 0x7fc00000,
    BM_SURE_MARGIN = 110,
    BM_SUPPORT_WORTH = 9
};

/* certainty = 1 + min(margin, BM_SURE_MARGIN) + BM_SUPPORT_WORTH * (support - BM_LEAST_SUPPORT) */
static_assert(1 + BM_SURE_MARGIN +
                      BM_SUPPORT_WORTH *
                          ((2 * BM_SUPPORT_RADIUS + 1) * (2 * BM_SUPPORT_RADIUS + 1) -
                           BM_LEAST_SUPPORT) <=
                  255,
              "the certainty fits a byte");
static_assert(BM_MAX_CHECKED_COST + 1 <= 255, "a cost fits the high byte of its key");

/* Windows alone leave larger blobs of one wrong disparity. */
BM_SHARED int bm_support_spacing(const bm_stereo_settings *settings)
{
    return settings->method == BM_BLOCK ? 4 : 2;
}

/* How far a supporting tap may differ: a pixel and a half. */
BM_SHARED int bm_support_tolerance(int fraction_bits) { return 3 << fraction_bits >> 1; }

#endif
