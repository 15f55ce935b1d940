/* Presents a tile's inputs as stacks of lines: in place for rows, transposed for columns. */
#include "simd/transpose.h"
#include "stereo/cpu/sgm_sweep.h"

/* Inlined into a loop, its 64 addresses would be worked out ahead and kept on the stack. */
__attribute__((noinline)) static void transpose_block(uint8_t *to, ptrdiff_t to_stride,
                                                      const uint8_t *from, ptrdiff_t from_stride)
{
    transpose_columns(to, to_stride, from, from_stride);
}

void transpose(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from, ptrdiff_t from_stride,
               int rows, int columns)
{
    for (int column = 0; column < columns; column += 16)
        for (int row = 0; row < rows; row += VEC_BYTES)
            transpose_block(to + column * to_stride + row, to_stride,
                            from + row * from_stride + column, from_stride);
}

static const uint8_t *pixel_at(const bmatch_plane *plane, int x, int y)
{
    return BM_ROW(const uint8_t, plane, y) + x;
}

/* A piece that lies wholly outside the plane moves into the padding, which is not usable either. */
static int within_padding(const bmatch_plane *plane, int x)
{
    return bm_clamp(x, -BM_LINE, plane->width);
}

static int disparity_of(const bm_tile *tile, int index)
{
    return tile->level->matched.range.min + tile->labels[index];
}

/* Whether the windows of the sweep's pixels and of all their matches lie in unmasked views. */
static bool all_usable(const bm_tile *tile, int apron_x, int apron_y)
{
    const bm_stereo_level *level = tile->level;
    int left = tile->x - apron_x - 1;
    int right = tile->x + tile->width + apron_x;
    int lift = tile->shear ? BM_MAX_LIFT : 0;
    return !level->views[0].source.masked && !level->views[1].source.masked &&
           tile->y - apron_y > 0 && tile->y + tile->height + apron_y < level->height &&
           left - bm_max(disparity_of(tile, tile->label_count - 1) + lift, 0) >= 0 &&
           right - bm_min(disparity_of(tile, 0) - lift, 0) < level->width;
}

static const bm_view_planes *view_of(const bm_tile *tile, int index)
{
    return index ? &tile->other : &tile->level->views[0];
}

/* Where a piece from column x on is read. A sheared view holds every column that is asked for. */
static int column_in(const bm_tile *tile, int view_index, int x)
{
    return view_index && tile->shear ? x
                                     : within_padding(&tile->level->views[view_index].features, x);
}

/* Copies the rows and columns that the sweeps read, from `left` on. Returns a plane in which they
 * keep their coordinates. */
static bmatch_plane shear_plane(const bm_tile *tile, bmatch_plane plane, int left, uint8_t *to,
                                int stride)
{
    const int first_row = -BM_SGM_APRON - 1;
    bmatch_plane sheared = plane;
    sheared.stride = stride;
    sheared.data = to - (ptrdiff_t)(tile->y + first_row) * stride - left;
    for (int row = first_row; row <= tile->height + BM_SGM_APRON; row++, to += stride) {
        int x = left - bm_lift(tile->shear, row);
        for (int i = 0; i < stride; i += VEC_BYTES)
            store(to + i, load(pixel_at(&plane, within_padding(&plane, x + i), tile->y + row)));
    }
    return sheared;
}

void stage_other_view(bm_tile *tile)
{
    const bm_view_planes *view = &tile->level->views[1];
    tile->other = *view;
    if (!tile->shear)
        return;
    int last = tile->label_count - 1;
    int left = tile->x - BM_SGM_APRON - 1 - disparity_of(tile, last);
    int stride = bm_sheared_stride(tile->labels[last] - tile->labels[0]);
    ptrdiff_t step = tile->other.plane_step = (ptrdiff_t)BM_STAGED_LINES * stride;
    for (int i = bm_stored_planes(view->prefilter) - 1; i >= 0; i--) {
        bmatch_plane plane = view->features;
        plane.data = (uint8_t *)plane.data + i * view->plane_step;
        tile->other.features = shear_plane(tile, plane, left, tile->sheared + i * step, stride);
    }
    if (!all_usable(tile, BM_SGM_APRON, BM_SGM_APRON))
        tile->other.usable =
            shear_plane(tile, view->usable, left, tile->sheared + BM_USABLE_PLANE * step, stride);
}

static sweep sweep_of_rows(const bm_tile *tile)
{
    const bm_stereo_level *level = tile->level;
    const bmatch_plane *guide = &level->views[0].guide;
    int top = tile->y - BM_SGM_APRON;
    sweep rows = {.tile = tile,
                  .axis = BM_ALONG_COLUMNS,
                  .length = tile->height + 2 * BM_SGM_APRON,
                  .all_usable = all_usable(tile, 0, BM_SGM_APRON),
                  .lines_inside = {-top, level->height - 1 - top},
                  .guide = {pixel_at(guide, tile->x, top), guide->stride},
                  .prior = {tile->prior + BM_SGM_APRON, BM_PRIOR_STRIDE}};
    for (int i = 0; i < 2; i++) {
        const bm_view_planes *view = view_of(tile, i);
        int x = i ? 0 : tile->x - 1;
        rows.features[i] = (line_stack){pixel_at(&view->features, x, top), view->features.stride};
        rows.usable[i] = (line_stack){pixel_at(&view->usable, x, top), view->usable.stride};
        rows.plane_step[i] = view->plane_step;
    }
    for (int k = 0; k < tile->label_count; k++)
        tile->offsets[k] = column_in(tile, 1, tile->x - 1 - disparity_of(tile, k));
    return rows;
}

/* Transposes 16 columns from x on of one view into lines from `line` on. */
static void stage_block(const sweep *columns, int view_index, int line, int x)
{
    const bm_tile *tile = columns->tile;
    const bm_view_planes *view = view_of(tile, view_index);
    uint8_t *to = tile->staged[view_index] + line * BM_LINE;
    ptrdiff_t plane_step = columns->plane_step[view_index];
    x = column_in(tile, view_index, x);
    const uint8_t *from = pixel_at(&view->features, x, tile->y - 1);
    for (int plane = 0; plane < bm_stored_planes(view->prefilter); plane++)
        transpose(to + plane * plane_step, BM_LINE, from + plane * view->plane_step,
                  view->features.stride, BM_LINE, 16);
    if (!columns->all_usable)
        transpose(to + BM_USABLE_PLANE * plane_step, BM_LINE,
                  pixel_at(&view->usable, x, tile->y - 1), view->usable.stride, BM_LINE, 16);
}

/* Only the blocks that some label reads: the labels may be few and far apart. */
static void stage_other_columns(const sweep *columns)
{
    const bm_tile *tile = columns->tile;
    int last = tile->label_count - 1;
    int left = tile->x - BM_SGM_APRON - 1 - disparity_of(tile, last);
    int staged = 0;
    for (int k = last; k >= 0; k--) {
        int line = tile->labels[last] - tile->labels[k];
        tile->offsets[k] = line * BM_LINE;
        for (staged = bm_max(staged, line - line % 16); staged < line + columns->length + 2;
             staged += 16)
            stage_block(columns, 1, staged, left + staged);
    }
}

/* The planes' padding marks columns outside the image; this marks the rows. */
static void mask_rows_outside(const sweep *columns)
{
    const bm_tile *tile = columns->tile;
    uint8_t inside[BM_LINE];
    for (int lane = 0; lane < BM_LINE; lane++) {
        int y = tile->y - 1 + lane;
        inside[lane] = y >= 0 && y < tile->level->height ? BM_USABLE : BM_MASKED;
    }
    uint8_t *usable = tile->staged[0] + BM_USABLE_PLANE * columns->plane_step[0];
    for (int at = 0; at < (columns->length + 2) * BM_LINE; at += VEC_BYTES)
        store(usable + at, and_bits(load(usable + at), load(inside + at % BM_LINE)));
}

static sweep sweep_of_columns(const bm_tile *tile)
{
    const bm_stereo_level *level = tile->level;
    const bmatch_plane *guide = &level->views[0].guide;
    int left = tile->x - BM_SGM_APRON;
    sweep columns = {
        .tile = tile,
        .axis = BM_ALONG_ROWS,
        .length = tile->width + 2 * BM_SGM_APRON,
        .all_usable = all_usable(tile, BM_SGM_APRON, 0),
        .lines_inside = {-left, level->width - 1 - left},
        .guide = {tile->staged_guide, BM_LINE},
        .prior = {tile->staged_prior, BM_LINE},
        .plane_step = {BM_STAGED_LINES * BM_LINE, bm_staged_other_lines(level) * BM_LINE}};
    transpose(tile->staged_guide, BM_LINE, pixel_at(guide, left, tile->y), guide->stride, BM_LINE,
              columns.length);
    if (level->coarser.values.data)
        transpose(tile->staged_prior, BM_LINE, tile->prior + BM_SGM_APRON * BM_PRIOR_STRIDE,
                  BM_PRIOR_STRIDE, BM_LINE, columns.length);
    if (level->settings.window != 3)
        return columns;

    for (int i = 0; i < 2; i++) {
        columns.features[i] = (line_stack){tile->staged[i] + BM_LINE, BM_LINE};
        columns.usable[i] = (line_stack){
            columns.features[i].first + BM_USABLE_PLANE * columns.plane_step[i], BM_LINE};
    }
    for (int line = 0; line < columns.length + 2; line += 16)
        stage_block(&columns, 0, line, left - 1 + line);
    stage_other_columns(&columns);
    if (!columns.all_usable)
        mask_rows_outside(&columns);
    return columns;
}

sweep stage_sweep(const bm_tile *tile, int axis)
{
    return axis == BM_ALONG_ROWS ? sweep_of_columns(tile) : sweep_of_rows(tile);
}

void prefetch_next_tile(const bm_tile *tile, int row)
{
    const bm_view_planes *views = tile->level->views;
    int end = tile->x + 2 * BM_SGM_TILE + BM_SGM_APRON;
    int xs[2] = {within_padding(&views[0].features, end),
                 within_padding(&views[1].features, end - disparity_of(tile, 0))};
    __builtin_prefetch(pixel_at(&views[0].guide, xs[0], tile->y + row), 0, 2);
    for (int i = 0; i < 2; i++)
        for (int plane = 0; plane < bm_stored_planes(views[i].prefilter); plane++)
            __builtin_prefetch(pixel_at(&views[i].features, xs[i], tile->y + row) +
                                   plane * views[i].plane_step,
                               0, 2);
}
