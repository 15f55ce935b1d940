/* An SGM tile's window costs: C(p, d) = 9/4 of the window's mean pixel cost, plus the prior's
 * penalty.
 *
 * Lanes are pixels, a byte each, and a texture word lies in the nibbles of two vectors. A pixel
 * costs at most 28, so a 3x3 sum fits a byte and its quarter is C. Other windows keep running sums
 * in 16 bits: 4 * 255 * 28 for a column and 255 * 84 for a row both stay under 32768. */
#include "stereo/cpu/sgm_sweep.h"

/* ---- 3x3, a line at a time ---- */

typedef struct cost_line {
    const uint8_t *features[2], *usable[2];
    ptrdiff_t plane_step[2];
    const uint8_t *prior;
    const uint8_t *last_sums; /* sums of three lanes: the line's own, */
    uint8_t *older_sums; /* and those of the line before, replaced by those of the line after */
} cost_line;

PRIMITIVE void small_window_line(const bm_tile *tile, const cost_line *shared_line, uint8_t *costs,
                                 bool all_usable, int prefilter, int cost)
{
    const cost_line line = *shared_line;
    const ptrdiff_t *offsets = tile->offsets;
    const uint32_t *label_bytes = tile->label_bytes;
    int count = tile->label_count;
    int planes = bm_stored_planes(prefilter);
    int penalty = tile->tuning.prior_penalty;
    planar own[LINE_VECS];
    vec lowest_near[LINE_VECS];
    BM_UNROLL
    for (int v = 0; v < LINE_VECS; v++) {
        own[v] = load_planar(line.features[0] + v * VEC_BYTES, line.plane_step[0], planes);
        lowest_near[v] = sub_8(load(line.prior + v * VEC_BYTES), splat_8(BM_PRIOR_TOLERANCE));
    }
    for (int k = 0; k < count; k++) {
        vec pixels[LINE_VECS];
        BM_UNROLL
        for (int v = 0; v < LINE_VECS; v++) {
            ptrdiff_t at = offsets[k] + v * VEC_BYTES;
            planar other = load_planar(line.features[1] + at, line.plane_step[1], planes);
            pixels[v] = pixel_costs(own[v], other, prefilter, cost);
            if (!all_usable)
                pixels[v] = where_usable(pixels[v], load(line.usable[0] + v * VEC_BYTES),
                                         load(line.usable[1] + at));
        }
        BM_UNROLL
        for (int v = 0; v < LINE_VECS; v++) {
            ptrdiff_t at = (ptrdiff_t)k * BM_LINE + v * VEC_BYTES;
            vec next = pixels[(v + 1) % LINE_VECS]; /* the line's last lanes are spare */
            vec sums = add_8(add_8(pixels[v], slide_bytes(pixels[v], next, 1)),
                             slide_bytes(pixels[v], next, 2));
            vec window = shr_u8(
                add_8(add_8(load(line.older_sums + at), load(line.last_sums + at)), sums), 2);
            if (penalty)
                window = with_prior_penalty(window, splat_32(label_bytes[k]), lowest_near[v],
                                            splat_8(penalty));
            store(line.older_sums + at, sums);
            store(costs + at, window);
        }
    }
}

void small_window_costs(const sweep *sweep, int line, uint8_t *costs)
{
    static const uint8_t outside[BM_LINE] = {BM_MASKED};
    const bm_tile *tile = sweep->tile;
    int next = line + 1;
    cost_line input = {
        .features = {line_of(sweep->features[0], next), line_of(sweep->features[1], next)},
        .usable = {line_of(sweep->usable[0], next), line_of(sweep->usable[1], next)},
        .plane_step = {sweep->plane_step[0], sweep->plane_step[1]},
        .prior = line_of(sweep->prior, bm_max(line, 0)),
        .last_sums = tile->partial + (line & 1) * tile->volume_step,
        .older_sums = tile->partial + (next & 1) * tile->volume_step};
    if (next < sweep->lines_inside.min || next > sweep->lines_inside.max)
        input.usable[0] = outside;
    if (sweep->all_usable) {
        WITH_CONSTANT_COST(&tile->level->settings, small_window_line, tile, &input, costs, true)
    } else {
        WITH_CONSTANT_COST(&tile->level->settings, small_window_line, tile, &input, costs, false)
    }
}

/* ---- Any window, a label at a time, by running sums down the columns and along the rows ---- */

static_assert(4 * 255 * BM_PIXEL_COST_CAP <= INT16_MAX && 3 * BM_PIXEL_COST_CAP <= 255,
              "the sum of a column fits 15 bits, and a byte once it is scaled");

/* One vector's width of pixel costs, from (x, y) down. */
PRIMITIVE void pixel_cost_column(const bm_tile *tile, int x, int y, int rows, int disparity,
                                 int prefilter, int cost)
{
    const bm_view_planes *views = tile->level->views;
    int width = tile->level->width;
    int xs[2] = {bm_clamp(x, -BM_LINE, width), bm_clamp(x - disparity, -BM_LINE, width)};
    for (int j = 0; j < rows; j++) {
        vec costs = splat_8(BM_NEUTRAL_COST);
        if (y + j >= 0 && y + j < tile->level->height) {
            planar words[2];
            vec usable[2];
            BM_UNROLL
            for (int i = 0; i < 2; i++) {
                words[i] = load_planar(BM_ROW(uint8_t, &views[i].features, y + j) + xs[i],
                                       views[i].plane_step, bm_stored_planes(prefilter));
                usable[i] = load(BM_ROW(uint8_t, &views[i].usable, y + j) + xs[i]);
            }
            costs = where_usable(pixel_costs(words[0], words[1], prefilter, cost), usable[0],
                                 usable[1]);
        }
        store(tile->pixel_costs + j * BM_LINE, costs);
    }
}

PRIMITIVE vec scaled_sum(vec sum, int window, bool of_columns)
{
    return of_columns ? mulround_s16(shl_16(sum, 2), splat_16(bm_column_scale(window)))
                      : mulhi_u16(sum, splat_16(bm_row_scale(window)));
}

/* Scaled sums of `window` vectors in turn, `count` times. */
PRIMITIVE void running_sums(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                            ptrdiff_t from_stride, int count, int window, bool of_columns)
{
    vec low = zeros();
    vec high = zeros();
    for (int j = 1 - window; j < count; j++) {
        const uint8_t *entering = from + (j + window - 1) * from_stride;
        low = add_16(low, load_u8_as_16(entering));
        high = add_16(high, load_u8_as_16(entering + LANES_16));
        if (j < 0)
            continue;
        store(to + j * to_stride,
              pack_u8(scaled_sum(low, window, of_columns), scaled_sum(high, window, of_columns)));
        low = sub_16(low, load_u8_as_16(from + j * from_stride));
        high = sub_16(high, load_u8_as_16(from + j * from_stride + LANES_16));
    }
}

/* Leaves window_costs[column][row] for the tile and its aprons. */
static void large_window_label(const bm_tile *tile, int disparity)
{
    const bm_stereo_settings *settings = &tile->level->settings;
    int window = settings->window;
    int reach = BM_SGM_APRON + window / 2;
    int columns = tile->width + 2 * reach;
    int rows = tile->height + 2 * BM_SGM_APRON;
    int stride = bm_window_columns(tile->level);
    for (int i = 0; i < columns; i += VEC_BYTES) {
        WITH_CONSTANT_COST(settings, pixel_cost_column, tile, tile->x - reach + i, tile->y - reach,
                           rows + window - 1, disparity)
        running_sums(tile->column_sums + i, stride, tile->pixel_costs, BM_LINE, rows, window, true);
    }
    transpose(tile->transposed_sums, BM_WINDOW_LANES, tile->column_sums, stride,
              bm_round_up(rows, VEC_BYTES), columns);
    for (int j = 0; j < rows; j += VEC_BYTES)
        running_sums(tile->window_costs + j, BM_WINDOW_LANES, tile->transposed_sums + j,
                     BM_WINDOW_LANES, tile->width + 2 * BM_SGM_APRON, window, false);
}

void large_window_costs(const bm_tile *tile)
{
    for (int k = 0; k < tile->label_count; k++) {
        large_window_label(tile, tile->level->matched.range.min + tile->labels[k]);
        for (int i = 0; i < tile->width + 2 * BM_SGM_APRON; i++)
            memcpy(tile->costs[BM_ALONG_ROWS] + i * tile->volume_step + k * BM_LINE,
                   tile->window_costs + i * BM_WINDOW_LANES + BM_SGM_APRON, BM_LINE);
        transpose(tile->costs[BM_ALONG_COLUMNS] + k * BM_LINE, tile->volume_step,
                  tile->window_costs + BM_SGM_APRON * BM_WINDOW_LANES, BM_WINDOW_LANES, BM_LINE,
                  tile->height + 2 * BM_SGM_APRON);
    }
}
