/* The definition of the stereo match, with the constants and small rules that the CPU and the GPU
 * share. reference/stereo*.c spell the same out pixel by pixel. All is in integers, and
 * coordinates clamp at the edges unless a stage says otherwise.
 *
 * Describe. Luma is 16 bits wide; an 8-bit sample is shifted up. The other view is resampled by
 *   its alignment. A feature is a luma difference times the view's gain, rounded and clipped. The
 *   next level's luma is the mean of 2x2 pixels.
 * Probe. Each 4x8 cell of the first feature plane is compared at every disparity. It votes for the
 *   best if that is far better than all others of the same parity.
 * SGM. A tile searches only its labels: the disparities next to what the coarser level found in
 *   and around it, and next to votes that a neighbouring cell confirms. The top level searches
 *   all. Four paths start an apron outside the tile, from the coarser level's disparity, which
 *   carries their reach across tiles. A label's total is its window cost plus what each path adds
 *   to that, up to 255. The least total wins; a tie goes to the smallest disparity.
 * Block. The least exact window sum wins, among all disparities.
 * Check. The pixels of a row claim their matches in the other view, and the least window cost
 *   holds. Totals would not do: a thin object pays for two jumps, and what it hides for none.
 * Speckle. A pixel needs neighbours of about its own disparity.
 * Fill. An occluded pixel takes the farther of its row's nearest kept pixels; any other takes the
 *   median of those and of the nearest above and below.
 * Guided, median, finish. A median weighted by likeness in the guide, a 3x3 median, and a mean of
 *   the neighbours within one disparity. */
#ifndef BM_STEREO_RULES_H
#define BM_STEREO_RULES_H

#include "base/texture.h"
#include "stereo/job.h"

/* ---- Describe ---- */

enum {
    BM_STEREO_TEXTURE_CLIP = 3,
    BM_STEREO_SOBEL_CLIP = 7,
    BM_ALIGNMENT_SEGMENT = 32, /* pixels of a row that share one offset */
    BM_OFFSET_BITS = 5         /* an offset's fraction */
};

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

enum { BM_CELL_WIDTH = 4, BM_CELL_HEIGHT = 8, BM_NO_VOTE = INT16_MIN, BM_PROBE_INDEX_BITS = 15 };

/* From two keys, each a cell's cost above the index of its disparity. */
BM_SHARED int bm_cell_vote(int best, int rival, int first_disparity)
{
    bool clear = rival != INT32_MAX &&
                 10 * ((best >> BM_PROBE_INDEX_BITS) + 2) < 7 * (rival >> BM_PROBE_INDEX_BITS);
    return clear ? first_disparity + (best & ((1 << BM_PROBE_INDEX_BITS) - 1)) : (int)BM_NO_VOTE;
}

/* How many of the four cells beside one that has voted agree with it. */
BM_SHARED int bm_seconding_cells(const bmatch_plane *votes, int x, int y)
{
    const int16_t *row = BM_ROW(const int16_t, votes, y);
    int vote = row[x];
    return (x > 0 && bm_abs(row[x - 1] - vote) <= 1) +
           (x + 1 < votes->width && bm_abs(row[x + 1] - vote) <= 1) +
           (y > 0 && bm_abs(BM_ROW(const int16_t, votes, y - 1)[x] - vote) <= 1) +
           (y + 1 < votes->height && bm_abs(BM_ROW(const int16_t, votes, y + 1)[x] - vote) <= 1);
}

/* ---- SGM ---- */

/* A pixel costs its SAD (doubled for the one Sobel plane) or a quarter of its SSD, up to
 * BM_PIXEL_COST_CAP. A window costs 9/4 of its pixels' mean, so at most 63. With the caps on the
 * penalties, a path's cost plus a step's stays in a byte. */
enum {
    BM_SGM_TILE = 60, /* with its window it fits 64 lanes, and it divides the usual video sizes */
    BM_SGM_APRON = 8,
    BM_PIXEL_COST_CAP = 28,
    BM_NEUTRAL_COST = 6,  /* where either pixel is outside its view or not usable */
    BM_LUMA_SSD_CAP = 11, /* a luma difference from which the square is over the cap anyway */
    BM_MAX_STEP_PENALTY = 64,
    BM_MAX_JUMP_PENALTY = 120,
    BM_JUMP_RELIEF = 4, /* the jump penalty falls by this much per step of the guide */
    BM_PRIOR_TOLERANCE = 3,
    BM_START_SLOPE = 8,         /* a path starts at this cost per disparity away from the prior, */
    BM_START_REACH = 7,         /* up to this many */
    BM_SGM_UNIQUENESS_SHIFT = 4 /* ambiguous: the lead is under the rival's total >> this */
};

/* Guide values and priors are bytes that wrap. */
BM_SHARED int bm_wrapped_distance(int a, int b) { return bm_abs(((a - b + 128) & 255) - 128); }

/* A window's column sum times 4, times this, over 32768 and rounded: three times the mean. */
BM_SHARED int bm_column_scale(int window) { return (3 * 8192 + window / 2) / window; }

/* The sum of those along the row, times this, over 65536: the window's cost. */
BM_SHARED int bm_row_scale(int window) { return (3 * 16384 + window / 2) / window; }

/* A value of the coarser map as a whole disparity of this level, above this level's least. It may
 * lie one outside the range. */
BM_SHARED int bm_prior_of(const bm_stereo_level *level, int value)
{
    int shift = level->coarser.fraction_bits - 1;
    return ((value + (1 << shift >> 1)) >> shift) + 2 * level->coarser.range.min -
           level->matched.range.min;
}

/* ---- Block ---- */

enum { BM_BLOCK_UNIQUENESS_SHIFT = 3 };

BM_SHARED int bm_max_pixel_cost(const bm_stereo_settings *settings)
{
    int most = settings->prefilter == BM_TEXTURE ? 2 * BM_STEREO_TEXTURE_CLIP
               : settings->prefilter == BM_SOBEL ? 2 * BM_STEREO_SOBEL_CLIP
                                                 : 255;
    return bm_feature_planes(settings->prefilter) * (settings->cost == BM_SSD ? most * most : most);
}

/* Whether a window's sum may need more than 15 bits, or a pixel's cost more than 8. */
BM_SHARED bool bm_block_is_wide(const bm_stereo_settings *settings)
{
    int most = bm_max_pixel_cost(settings);
    return most > 255 || most * settings->window * settings->window >= INT16_MAX;
}

/* The winner is exact. To judge it, its sum and its rival's are shifted by `sum` and capped at
 * 32767, which also stands for no rival. A further shift by `byte` takes a fair match into a byte.
 */
typedef struct bm_block_shifts {
    int sum, byte;
} bm_block_shifts;

BM_SHARED bm_block_shifts bm_block_shifts_of(const bm_stereo_settings *settings)
{
    int fair_cost = settings->prefilter != BM_LUMA ? bm_max_pixel_cost(settings) / 2
                    : settings->cost == BM_SSD     ? 400
                                                   : 20;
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

/* A V through the window costs of the winner and its neighbours has its tip skew / (2 * slope)
 * away, where skew is the cost below less the cost above and slope the steeper side. A floor on the
 * slope and a limit on the step (in 1/32) damp noise; coarse levels, which only guide, are damped
 * more. The block method fits a parabola to squared costs. The ends of a range or run get no step.
 */
enum { BM_MAX_FRACTION_BITS = 5 };

BM_SHARED int bm_least_slope(const bm_stereo_level *level) { return level->finest ? 4 : 12; }
BM_SHARED int bm_longest_step(const bm_stereo_level *level) { return level->finest ? 24 : 16; }

/* ---- Checks and filters ---- */

enum {
    BM_REJECTED = INT16_MAX, /* in a map; more than a pixel above every disparity */
    BM_MAX_CLAIM_COST = 254,
    BM_SUPPORT_RADIUS = 2, /* 5x5 taps, the pixel itself among them */
    BM_LEAST_SUPPORT = 9,
    BM_FILL_REACH = 8, /* rows */
    BM_GUIDED_SPACING = 4,
    BM_GUIDED_WEIGHT = 8,    /* a tap's weight, less its distance in the guide */
    BM_OWN_WEIGHT_SHIFT = 2, /* the pixel itself also weighs its margin >> this */
    BM_MEAN_SPACING = 2,
    BM_NINTH = 3641, /* of 32768 */
    BM_NAN_BITS = 0x7fc00000,
    BM_SURE_MARGIN = 110,
    BM_SUPPORT_WORTH = 9 /* confidence: 1 + the margin up to sure + this per tap of spare support */
};

/* Windows alone leave larger blobs of one wrong disparity. */
BM_SHARED int bm_support_spacing(const bm_stereo_settings *settings)
{
    return settings->method == BM_BLOCK ? 4 : 2;
}

/* How far a supporting tap may differ: a pixel and a half. */
BM_SHARED int bm_support_tolerance(int fraction_bits) { return 3 << fraction_bits >> 1; }

#endif
