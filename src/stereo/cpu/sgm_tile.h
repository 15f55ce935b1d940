/* An SGM tile on the CPU.
 *
 * Pixels lie along the vector, so any set of labels costs only its size, and no step crosses
 * lanes. A sweep runs two opposite paths over a stack of lines, BM_LINE pixels each. For the paths
 * down and up a line is a piece of a row; for those along rows the tile is transposed first. */
#ifndef BM_STEREO_CPU_SGM_TILE_H
#define BM_STEREO_CPU_SGM_TILE_H

#include "stereo/cpu/kernels.h"

enum {
    BM_SWEEP_LINES = BM_SGM_TILE + 2 * BM_SGM_APRON,
    BM_STAGED_LINES = 80, /* with the window's two more, in whole transposed blocks */
    BM_USABLE_PLANE = 2,  /* it is staged after the features */
    BM_STAGED_PLANES = BM_USABLE_PLANE + 1,
    /* A prior may lie one outside the range, and a mark's neighbours are read. */
    BM_LABEL_MARGIN = BM_MAX_LIFT + 4,
    BM_PRIOR_STRIDE = 3 * BM_LINE,
    BM_WINDOW_LANES = 2 * BM_LINE /* a large window's costs cover both aprons */
};

enum bm_sweep_axis { BM_ALONG_ROWS, BM_ALONG_COLUMNS };

/* A row of the tile's outputs. */
typedef struct bm_winner_line {
    int16_t values[BM_LINE];
    uint8_t costs[BM_LINE], margins[BM_LINE];
} bm_winner_line;

typedef struct bm_tile {
    const bm_stereo_level *level;
    int x, y, width, height;
    bm_tuning tuning;

    int shear;
    /* The second view; with a shear, a copy in `sheared` with each row moved by its lift. */
    bm_view_planes other;
    uint8_t *sheared;

    /* The labels, above the least disparity and ascending; and where each run of consecutive
     * ones ends. */
    int label_count, run_count;
    int *labels, *run_ends;
    uint32_t *label_bytes; /* each label's low byte four times, to load as a vector */
    uint8_t *chosen;       /* by label, from BM_LABEL_MARGIN under 0 on */
    ptrdiff_t *offsets;    /* by label: from the other view's line to the pixels that it matches */

    /* The coarser level's disparities as labels modulo 256, from BM_SGM_APRON above and left of the
     * tile. */
    uint8_t *prior;

    /* Volumes: a line per label, `volume_step` bytes from one line of the sweep to the next. */
    ptrdiff_t volume_step;
    uint8_t *costs[2]; /* by axis, with the aprons; one and the same for a 3x3 window */
    uint8_t *added[2]; /* by axis: what the paths add to the costs */
    uint8_t *path;     /* one line: the costs of the path under way */
    uint8_t *partial;  /* two lines: the window's sums across its last two */

    bm_winner_line *winners;

    /* Transposed: stacks of lines, each a column of the image. */
    uint8_t *staged[2], *staged_guide, *staged_prior;

    /* For windows other than 3x3. */
    uint8_t *pixel_costs, *column_sums, *transposed_sums, *window_costs;
} bm_tile;

/* Bytes of a row of the sheared view, for labels that lie up to `span` apart: all that the sweeps
 * read, in an odd number of cache lines. */
static inline int bm_sheared_stride(int span)
{
    return bm_round_up(span + BM_STAGED_LINES + 16, BM_LINE) | BM_LINE;
}

/* Lines of each transposed plane of the other view. */
static inline int bm_staged_other_lines(const bm_stereo_level *level)
{
    return BM_STAGED_LINES + bm_round_up(bm_most_labels(level), 16);
}

static inline int bm_window_columns(const bm_stereo_level *level)
{
    return bm_round_up(BM_SWEEP_LINES + level->settings.window, BM_LINE);
}

/* The buffers whose size does not depend on the labels. */
static inline void bm_take_tile_buffers(bm_tile *tile, bm_layout *layout)
{
    const bm_stereo_level *level = tile->level;
    uint64_t length = (uint64_t)bm_most_labels(level);
    tile->labels = bm_take(layout, length * sizeof(int));
    tile->run_ends = bm_take(layout, length * sizeof(int));
    tile->label_bytes = bm_take(layout, length * sizeof(uint32_t));
    tile->chosen = bm_take(layout, length + 2 * BM_LABEL_MARGIN);
    tile->offsets = bm_take(layout, length * sizeof(ptrdiff_t));
    tile->prior = bm_take(layout, BM_PRIOR_STRIDE * BM_STAGED_LINES);
    tile->winners = bm_take(layout, BM_SGM_TILE * sizeof(bm_winner_line));
    tile->staged[0] = bm_take(layout, BM_STAGED_PLANES * BM_STAGED_LINES * BM_LINE);
    tile->staged[1] =
        bm_take(layout, BM_STAGED_PLANES * (uint64_t)bm_staged_other_lines(level) * BM_LINE);
    tile->staged_guide = bm_take(layout, BM_STAGED_LINES * BM_LINE);
    tile->staged_prior = bm_take(layout, BM_STAGED_LINES * BM_LINE);
    if (bm_may_shear(level))
        tile->sheared = bm_take(layout, BM_STAGED_PLANES * BM_STAGED_LINES *
                                            (uint64_t)bm_sheared_stride((int)length));
    if (level->settings.window != 3) {
        uint64_t columns = (uint64_t)bm_window_columns(level);
        tile->pixel_costs = bm_take(layout, columns * BM_LINE);
        tile->column_sums = bm_take(layout, BM_WINDOW_LANES * columns);
        tile->transposed_sums = bm_take(layout, columns * BM_WINDOW_LANES);
        tile->window_costs = bm_take(layout, BM_SWEEP_LINES * BM_WINDOW_LANES);
    }
}

/* Packed by the tile's own label count, so that they stay in the second-level cache. */
static inline void bm_take_tile_volumes(bm_tile *tile, bm_layout *layout)
{
    /* An odd number of cache lines, for the transposition's sake. */
    tile->volume_step = (tile->label_count | 1) * BM_LINE;
    uint64_t line = (uint64_t)tile->volume_step;
    tile->path = bm_take(layout, line);
    tile->partial = bm_take(layout, 2 * line);
    tile->costs[0] = tile->costs[1] = bm_take(layout, BM_STAGED_LINES * line);
    if (tile->level->settings.window != 3)
        tile->costs[1] = bm_take(layout, BM_STAGED_LINES * line);
    tile->added[0] = bm_take(layout, BM_LINE * line);
    tile->added[1] = bm_take(layout, BM_LINE * line);
}

static inline uint64_t bm_sgm_scratch(const bm_stereo_level *level)
{
    bm_tile tile = {.level = level, .label_count = bm_most_labels(level)};
    bm_layout layout = {0};
    bm_take_tile_buffers(&tile, &layout);
    bm_take_tile_volumes(&tile, &layout);
    return layout.used;
}

#endif
