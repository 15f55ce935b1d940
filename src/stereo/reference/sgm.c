/* SGM. The recurrence is the textbook's, in floats that cannot overflow; the tiles, their shears
 * and labels, and the rounding of the window costs mirror the definition. */
#include "base/tiles.h"
#include "stereo/reference/taps.h"

enum { APRON = BM_SGM_APRON, SPAN = BM_SGM_TILE + 2 * APRON };

/* Arrays by label come last in each index. Coordinates are the image's. */
typedef struct float_tile {
    const float_level *level;
    int left, top, right, bottom; /* right and bottom lie just outside */
    int shear, count;
    float *labels;         /* disparities, before the lift */
    float *costs, *totals; /* by pixel of the tile and its aprons */
    float *path, *next_path;
} float_tile;

size_t bm_reference_sgm_scratch(const bm_stereo_level *plan)
{
    return (size_t)(bm_range_length(plan->matched.range) + 2 * BM_MAX_LIFT) * (2 * SPAN * SPAN + 3);
}

static size_t cell(const float_tile *tile, int x, int y)
{
    return (size_t)((y - tile->top + APRON) * SPAN + x - tile->left + APRON) * (size_t)tile->count;
}

static float lift(const float_tile *tile, int y)
{
    return (float)floor(tile->shear * (y - tile->top - BM_SGM_TILE / 2.0) / (1 << BM_SHEAR_BITS) +
                        0.5);
}

/* As a label. */
static float prior_at(const float_tile *tile, int x, int y)
{
    const float_level *coarser = tile->level->coarser;
    size_t at = pixel(coarser, (int)floor(x / 2.0), (int)floor(y / 2.0));
    return floorf(2 * coarser->result[at] + 0.5F) - lift(tile, y);
}

static int choose_shear(const float_tile *tile)
{
    const float_level *coarser = tile->level->coarser;
    if (!coarser || coarser->plan->settings.window != 3)
        return 0;
    float slopes[BM_SHEAR_SAMPLES];
    float weights[BM_SHEAR_SAMPLES];
    for (int i = 0; i < BM_SHEAR_SAMPLES; i++) {
        int x = bm_min(tile->left / 2 + 1, coarser->width - 29) + i % 8 * 4;
        int y = bm_min(tile->top / 2 - 1, coarser->height - 33) + i / 8 * 8;
        float rise =
            coarser->result[pixel(coarser, x, y + 8)] - coarser->result[pixel(coarser, x, y)];
        slopes[i] = float_clamp(floorf(rise / 8 * (1 << BM_SHEAR_BITS) + 0.5F), -BM_MAX_SHEAR,
                                BM_MAX_SHEAR);
        weights[i] = 1;
    }
    int median = (int)weighted_median(slopes, weights, BM_SHEAR_SAMPLES);
    return bm_abs(median) >= BM_LEAST_SHEAR ? median : 0;
}

static bool has_agreeing_cell(const float_level *level, int x, int y)
{
    int across = bm_divide_up(level->width, BM_PROBE_CELL_WIDTH);
    int down = bm_divide_up(level->height, BM_PROBE_CELL_HEIGHT);
    const float *vote = level->votes + y * across + x;
    return (x > 0 && fabsf(vote[-1] - *vote) <= 1) ||
           (x + 1 < across && fabsf(vote[1] - *vote) <= 1) ||
           (y > 0 && fabsf(vote[-across] - *vote) <= 1) ||
           (y + 1 < down && fabsf(vote[across] - *vote) <= 1);
}

static void want_around(float *wanted, bm_range range, float disparity)
{
    for (int d = (int)disparity - 1; d <= (int)disparity + 1; d++)
        if (d >= range.min && d <= range.max)
            wanted[d - range.min] = 1;
}

static void want_priors(const float_tile *tile, float *wanted, bm_range range)
{
    static const int first_samples[BM_LABEL_SAMPLE_STEP] = {0, 2, 1, 3};
    for (int y = tile->top - APRON, row = 0; y < tile->bottom + APRON; y += 2, row++)
        for (int x = tile->left - APRON + 2 * first_samples[row % BM_LABEL_SAMPLE_STEP];
             x < tile->right + APRON; x += 2 * BM_LABEL_SAMPLE_STEP)
            want_around(wanted, range, prior_at(tile, x, y));
}

static void want_votes(const float_tile *tile, float *wanted, bm_range range)
{
    const float_level *level = tile->level;
    int across = bm_divide_up(level->width, BM_PROBE_CELL_WIDTH);
    for (int y = tile->top - APRON; y < tile->bottom + APRON; y++) {
        for (int x = tile->left - APRON; x < tile->right + APRON; x++) {
            int column = bm_clamp(x, 0, level->width - 1) / BM_PROBE_CELL_WIDTH;
            int row = bm_clamp(y, 0, level->height - 1) / BM_PROBE_CELL_HEIGHT;
            int middle = row * BM_PROBE_CELL_HEIGHT + BM_PROBE_CELL_HEIGHT / 2;
            if (has_agreeing_cell(level, column, row))
                want_around(wanted, range,
                            level->votes[row * across + column] - lift(tile, middle));
        }
    }
}

static void choose_labels(float_tile *tile)
{
    const float_level *level = tile->level;
    bm_range range = level->plan->matched.range;
    tile->shear = choose_shear(tile);
    if (tile->shear)
        range = (bm_range){range.min - BM_MAX_LIFT, range.max + BM_MAX_LIFT};
    float *wanted = tile->path;
    for (int d = range.min; d <= range.max; d++)
        wanted[d - range.min] = level->coarser ? 0 : 1;
    if (level->coarser)
        want_priors(tile, wanted, range);
    if (level->votes)
        want_votes(tile, wanted, range);
    for (int d = range.min; d <= range.max; d++)
        if (wanted[d - range.min] != 0)
            tile->labels[tile->count++] = (float)d;
}

static float pixel_cost(const float_level *level, int x, int y, int disparity)
{
    int other_x = x - disparity;
    if (y < 0 || y >= level->height || bm_min(x, other_x) < 0 || bm_max(x, other_x) >= level->width)
        return BM_NEUTRAL_COST;
    size_t own = pixel(level, x, y);
    size_t other = pixel(level, other_x, y);
    if (level->usable[0][own] != BM_USABLE || level->usable[1][other] != BM_USABLE)
        return BM_NEUTRAL_COST;
    return capped_cost(level, feature_distance(level, 0, own, 1, other));
}

static float window_cost(const float_tile *tile, int x, int y, float label)
{
    const float_level *level = tile->level;
    int window = level->plan->settings.window;
    double column_scale = floor(3 * 8192.0 / window + 0.5) / 8192;
    double row_scale = floor(3 * 16384.0 / window + 0.5) / 65536;
    double columns = 0;
    for (int i = -window / 2; i <= window / 2; i++) {
        float column = 0;
        for (int j = -window / 2; j <= window / 2; j++)
            column += pixel_cost(level, x + i, y + j, (int)(label + lift(tile, y + j)));
        columns += (int)(column * column_scale + 0.5);
    }
    float cost = (float)(int)(columns * row_scale);
    if (level->coarser && around_256(label, prior_at(tile, x, y)) > BM_PRIOR_TOLERANCE)
        cost += (float)level->tuning.prior_penalty;
    return cost;
}

static void compute_costs(const float_tile *tile)
{
    for (int y = tile->top - APRON; y < tile->bottom + APRON; y++) {
        for (int x = tile->left - APRON; x < tile->right + APRON; x++) {
            bool on_a_path =
                (x >= tile->left && x < tile->right) || (y >= tile->top && y < tile->bottom);
            for (int k = 0; on_a_path && k < tile->count; k++)
                tile->totals[cell(tile, x, y) + (size_t)k] =
                    tile->costs[cell(tile, x, y) + (size_t)k] =
                        window_cost(tile, x, y, tile->labels[k]);
        }
    }
}

static bool has_neighbour(const float_tile *tile, int k, int side)
{
    return k + side >= 0 && k + side < tile->count &&
           tile->labels[k + side] == tile->labels[k] + (float)side;
}

static float lesser(float a, float b) { return a < b ? a : b; }

static void step(float_tile *tile, int x, int y, float p1, float p2)
{
    float least = INFINITY;
    for (int k = 0; k < tile->count; k++)
        least = lesser(least, tile->path[k]);
    for (int k = 0; k < tile->count; k++) {
        float best = lesser(tile->path[k], least + p2);
        for (int side = -1; side <= 1; side += 2)
            if (has_neighbour(tile, k, side))
                best = lesser(best, tile->path[k + side] + p1);
        tile->totals[cell(tile, x, y) + (size_t)k] += best - least;
        tile->next_path[k] = tile->costs[cell(tile, x, y) + (size_t)k] + best - least;
    }
    float *done = tile->path;
    tile->path = tile->next_path;
    tile->next_path = done;
}

static void walk(float_tile *tile, int x, int y, int dx, int dy)
{
    const float_level *level = tile->level;
    const bm_tuning *tuning = &level->tuning;
    for (int k = 0; k < tile->count; k++)
        tile->path[k] =
            level->coarser
                ? BM_START_SLOPE *
                      lesser(around_256(tile->labels[k], prior_at(tile, x, y)), BM_START_REACH)
                : 0;
    float last_guide = level->guide[pixel(level, x, y)];
    int steps = APRON + (dx ? tile->right - tile->left : tile->bottom - tile->top);
    for (int i = 0; i < steps; i++, x += dx, y += dy) {
        float guide = level->guide[pixel(level, x, y)];
        float p2 = (float)tuning->p2 - BM_P2_RELIEF * around_256(guide, last_guide);
        step(tile, x, y, (float)tuning->p1[dy != 0], fmaxf(p2, (float)tuning->p1[0]));
        last_guide = guide;
    }
}

static void pick_winner(const float_tile *tile, int x, int y)
{
    const float_level *level = tile->level;
    const float *totals = tile->totals + cell(tile, x, y);
    const float *costs = tile->costs + cell(tile, x, y);
    int best = 0;
    for (int k = 1; k < tile->count; k++)
        best = lesser(totals[k], 255) < lesser(totals[best], 255) ? k : best;
    float total = lesser(totals[best], 255);
    float second = 255;
    for (int k = 0; k < tile->count; k++)
        if (fabsf(tile->labels[k] - tile->labels[best]) > 1)
            second = lesser(second, totals[k]);

    size_t at = pixel(level, x, y);
    float least = (float)level->plan->matched.range.min;
    float most = (float)level->plan->matched.range.max;
    float lifted = tile->labels[best] + lift(tile, y);
    float disparity = float_clamp(lifted, least, most);
    bool in_range = disparity == lifted;
    if (!level->plan->settings.raw && has_neighbour(tile, best, -1) && has_neighbour(tile, best, 1))
        disparity += subpixel_step(level, costs[best - 1] - costs[best + 1],
                                   fmaxf(costs[best - 1], costs[best + 1]) - costs[best]);
    level->matched[at] = float_clamp(disparity, least, most);
    level->cost[at] = costs[best];
    bool clear = in_range && second - total >= floorf(second / (1 << BM_SGM_UNIQUENESS_SHIFT));
    level->margin[at] = clear ? second - total : 0;
}

static void match_tile(void *argument, int index, int worker)
{
    const float_level *level = argument;
    int across = bm_divide_up(level->width, BM_SGM_TILE);
    size_t length = level->scratch_size / (2 * SPAN * SPAN + 3);
    float *scratch = level->scratch + level->scratch_size * (size_t)worker;
    float_tile tile = {.level = level,
                       .left = index % across * BM_SGM_TILE,
                       .top = index / across * BM_SGM_TILE,
                       .labels = scratch,
                       .path = scratch + length,
                       .next_path = scratch + 2 * length,
                       .costs = scratch + 3 * length,
                       .totals = scratch + (3 + SPAN * SPAN) * length};
    tile.right = bm_min(tile.left + BM_SGM_TILE, level->width);
    tile.bottom = bm_min(tile.top + BM_SGM_TILE, level->height);
    choose_labels(&tile);
    compute_costs(&tile);
    for (int y = tile.top; y < tile.bottom; y++) {
        walk(&tile, tile.left - APRON, y, 1, 0);
        walk(&tile, tile.right + APRON - 1, y, -1, 0);
    }
    for (int x = tile.left; x < tile.right; x++) {
        walk(&tile, x, tile.top - APRON, 0, 1);
        walk(&tile, x, tile.bottom + APRON - 1, 0, -1);
    }
    for (int y = tile.top; y < tile.bottom; y++)
        for (int x = tile.left; x < tile.right; x++)
            pick_winner(&tile, x, y);
}

void bm_reference_sgm(float_level *level)
{
    bm_run_tiles(level->threads,
                 bm_divide_up(level->width, BM_SGM_TILE) * bm_divide_up(level->height, BM_SGM_TILE),
                 match_tile, level);
}
