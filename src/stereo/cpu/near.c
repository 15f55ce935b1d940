/* NEAR: see setup/vote_rules.h.
 *
 * A tile is a row of cells. It is transposed, so the 8 bytes that vabsdiff4_add_pairs sums are a
 * column, and a vector tries one column of a cell at consecutive places. */
#include "stereo/cpu/stages.h"

enum {
    CELL_WIDTH = BM_PROBE_CELL_WIDTH,
    COLUMN = BM_PROBE_CELL_HEIGHT, /* bytes */
    PLACES = VEC_BYTES / COLUMN,   /* in a vector */
    NO_COST = INT16_MAX
};
static_assert(COLUMN == 8 && BM_NEAR_GROUP % PLACES == 0, "a group is whole vectors of columns");

typedef struct strip {
    int width;
    /* By view. The second has a group of columns to its left that match none. */
    uint8_t *columns[2];
    uint32_t *textures; /* of the first view's columns, in every other word */
    int16_t *priors[2]; /* by coarse cell: the nearest supported vote to the left, and the right */
} strip;

typedef struct cell {
    int x;
    vec columns[CELL_WIDTH]; /* each repeated */
} cell;

/* Three perfect shuffles take the (row, column) index to (column, row). */
static void transpose_strip(uint8_t *columns, const bmatch_plane *features, int y)
{
    for (int x = 0; x < features->width; x += VEC_BYTES) {
        vec rows[COLUMN];
        BM_UNROLL
        for (int j = 0; j < COLUMN; j++)
            rows[j] = load(BM_ROW(uint8_t, features, y + j) + x);
        BM_UNROLL
        for (int round = 0; round < 3; round++) {
            vec zipped[COLUMN];
            BM_UNROLL
            for (int j = 0; j < COLUMN / 2; j++) {
                vec low = zip_low_8(rows[j], rows[j + COLUMN / 2]);
                vec high = zip_high_8(rows[j], rows[j + COLUMN / 2]);
                zipped[2 * j] = zip_low_groups(low, high);
                zipped[2 * j + 1] = zip_high_groups(low, high);
            }
            BM_UNROLL
            for (int j = 0; j < COLUMN; j++)
                rows[j] = zipped[j];
        }
        BM_UNROLL
        for (int j = 0; j < COLUMN; j++)
            store(columns + x * COLUMN + j * VEC_BYTES, rows[j]);
    }
}

static void spread_priors(const strip *strip, const bm_near_search *near, int row)
{
    const bmatch_plane *votes = &near->coarse_votes;
    const int y = row / near->coarse_scale;
    int prior = BM_NO_VOTE;
    for (int x = 0; x < votes->width; x++) {
        const int vote = bm_supported_vote(near, x, y);
        strip->priors[1][x] = (int16_t)vote;
        prior = vote != BM_NO_VOTE ? vote : prior;
        strip->priors[0][x] = (int16_t)prior;
    }
    for (int x = votes->width - 2; x >= 0; x--)
        if (strip->priors[1][x] == BM_NO_VOTE)
            strip->priors[1][x] = strip->priors[1][x + 1];
}

static strip stage_strip(const bm_survey *survey, int row, uint8_t *scratch)
{
    const int width = survey->views[0].features.width;
    const size_t size = (size_t)bm_scratch_row(width + BM_ALIGNMENT, COLUMN);
    strip strip = {width,
                   {scratch, scratch + size + BM_NEAR_GROUP * COLUMN},
                   (void *)(scratch + 2 * size),
                   {(void *)(scratch + 3 * size), (void *)(scratch + 3 * size + size / 2)}};
    memset(scratch + size, 255, BM_NEAR_GROUP * COLUMN);
    for (int view = 0; view < 2; view++)
        transpose_strip(strip.columns[view], &survey->views[view].features, row * COLUMN);
    for (int x = 0; x < width; x += PLACES)
        store(strip.textures + 2 * x, vabsdiff4_add_pairs(load(strip.columns[0] + x * COLUMN),
                                                          splat_8(BM_STEREO_SOBEL_CLIP), zeros()));
    spread_priors(&strip, &survey->near, row);
    return strip;
}

PRIMITIVE cell load_cell(const strip *strip, int x)
{
    cell cell = {.x = x};
    BM_UNROLL
    for (int i = 0; i < CELL_WIDTH; i++) {
        uint32_t halves[2];
        memcpy(halves, strip->columns[0] + (x + i) * COLUMN, sizeof halves);
        cell.columns[i] = zip_low_32(splat_32(halves[0]), splat_32(halves[1]));
    }
    return cell;
}

/* The even lanes hold the costs at the places from `place` on, and the odd ones NO_COST. */
PRIMITIVE vec costs_from(const strip *strip, const cell *cell, int place)
{
    vec cost = zip_low_32(zeros(), splat_32(NO_COST));
    BM_UNROLL
    for (int i = 0; i < CELL_WIDTH; i++)
        cost = vabsdiff4_add_pairs(cell->columns[i], load(strip->columns[1] + (place + i) * COLUMN),
                                   cost);
    return cost;
}

PRIMITIVE bool any_under(vec costs, int limit)
{
    return mask_bits_32(less_s32(costs, splat_32((uint32_t)limit))) != 0;
}

PRIMITIVE bool costs_under(const strip *strip, const cell *cell, bm_range disparities, int limit)
{
    const bm_range places = bm_near_places(cell->x, strip->width, disparities);
    vec least = splat_32(NO_COST);
    for (int place = places.min; place <= places.max; place += PLACES)
        least = min_s32(least, costs_from(strip, cell, place));
    return any_under(least, limit);
}

PRIMITIVE int least_key(const strip *strip, const cell *cell, bm_range places)
{
    static const uint32_t lane_places[16] = {0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0};
    vec index = load(lane_places);
    vec least = splat_32(INT32_MAX);
    for (int place = places.min; place <= places.max; place += PLACES) {
        least =
            min_s32(least, add_32(shl_32(costs_from(strip, cell, place), BM_PLACE_BITS), index));
        index = add_32(index, splat_32(PLACES));
    }
    return least_s32(least);
}

PRIMITIVE bool matches_prior(const strip *strip, const cell *cell, int prior, int limit)
{
    const int last = bm_prior_places(cell->x, strip->width, prior).max;
    vec least = splat_32(NO_COST);
    BM_UNROLL
    for (int i = PLACES; i <= BM_NEAR_GROUP; i += PLACES)
        least = min_s32(least, costs_from(strip, cell, last + 1 - i));
    return prior != BM_NO_VOTE && any_under(least, limit);
}

PRIMITIVE int vote_of(const bm_survey *survey, const strip *strip, int x, int coarse_cell)
{
    int texture = 0;
    BM_UNROLL
    for (int i = 0; i < CELL_WIDTH; i++)
        texture += (int)strip->textures[2 * (x + i)];
    if (texture < BM_LEAST_CELL_TEXTURE)
        return BM_NO_VOTE;

    const cell cell = load_cell(strip, x);
    const int explained = bm_explained_cost(texture);
    const int left = strip->priors[0][coarse_cell];
    const int right = strip->priors[1][coarse_cell];
    if (matches_prior(strip, &cell, left, explained) ||
        (right != left && matches_prior(strip, &cell, right, explained)))
        return BM_NO_VOTE;

    const bm_range places = bm_near_places(x, strip->width, survey->probe.searched);
    const int key = least_key(strip, &cell, places);
    const int vote = bm_near_vote(key, texture, x, places, survey->probe.searched);
    if (vote == BM_NO_VOTE || costs_under(strip, &cell, survey->near.ordinary, bm_rival_cost(key)))
        return BM_NO_VOTE;
    return vote;
}

void BM_PER_ISA(bm_setup_near)(bm_survey *survey, int tile, void *scratch)
{
    const bmatch_plane *features = &survey->views[0].features;
    const bmatch_plane *plane = &survey->probe.votes;
    int16_t *votes = BM_ROW(int16_t, plane, tile);
    for (int i = 0; i < plane->width; i++)
        votes[i] = BM_NO_VOTE;
    const bm_range cells = bm_near_cells(features, survey->probe.searched, tile);
    if (cells.min > cells.max)
        return;
    const strip strip = stage_strip(survey, tile, scratch);
    const int to_coarse = __builtin_ctz((unsigned)survey->near.coarse_scale);
    for (int i = cells.min; i <= cells.max; i++)
        votes[i] = (int16_t)vote_of(survey, &strip, i * CELL_WIDTH, i >> to_coarse);
}
