/* A node's window: its words and their weights, its costs and its gradients. */
#ifndef BM_FLOW_REFERENCE_WINDOW_H
#define BM_FLOW_REFERENCE_WINDOW_H

#include "flow/node_rules.h"
#include "flow/reference/stages.h"

enum { SIDE = BM_WINDOW_SIDE };

typedef struct float_window {
    const bm_float_frame *own, *other; /* textures */
    int x, y;                          /* its origin */
    const float *words[SIDE][SIDE];
    double weights[SIDE][SIDE];
    double scale; /* 1 / the mean weight */
    bool zoomed;
} float_window;

typedef struct float_sums {
    double xx, xy, yy, xt, yt;
} float_sums;

static int origin_of(int node, int size, int level)
{
    const int border = level < 2 ? BM_TEXTURE_REACH : 0;
    const int centre = node * BM_NODE_SPACING + BM_NODE_SPACING / 2;
    return bm_max(bm_min(centre - SIDE / 2, size - border - SIDE), border);
}

static void open_window(float_window *window, const float_stage *stage, int column, int row)
{
    const bm_float_frame *luma = &stage->level->luma[stage->frame];
    window->own = &stage->level->texture[stage->frame];
    window->other = &stage->level->texture[!stage->frame];
    window->x = origin_of(column, luma->width, stage->grid->level);
    window->y = origin_of(row, luma->height, stage->grid->level);
    window->zoomed = false;
    double middle = 0, total = 0;
    for (int y = 1; y <= 2; y++)
        for (int x = 1; x <= 2; x++)
            middle += grey_at(luma, column * BM_NODE_SPACING + x, row * BM_NODE_SPACING + y) / 4;
    middle = rounded(middle);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const double unlike = fabs(grey_at(luma, window->x + x, window->y + y) - middle);
            window->words[y][x] = pixel_at(window->own, window->x + x, window->y + y);
            window->weights[y][x] = fmax(BM_FULL_LIKENESS - unlike, BM_LEAST_LIKENESS);
            total += window->weights[y][x];
        }
    }
    window->scale = floor(SIDE * SIDE * (1 << BM_SCALE_BITS) / total) / (1 << BM_SCALE_BITS);
}

/* These two have eight bits of fraction. */
static double stretch_of(double slope) { return trunc(256 * slope / BM_UNIT_SLOPE) / 256; }

static double inverse_entry(double entry, double determinant)
{
    return limited(trunc(256 * entry / determinant) / 256, 2);
}

/* Where the slopes are steep, takes the words that the other frame would show. */
static void zoom_window(float_window *window, const float_node *node)
{
    if (fmax(fmax(fabs(node->across.x), fabs(node->across.y)),
             fmax(fabs(node->down.x), fabs(node->down.y))) <= BM_ZOOM_SLOPE)
        return;
    const double xx = fmin(fmax(1 + stretch_of(node->across.x), 0.625), 1.75);
    const double yy = fmin(fmax(1 + stretch_of(node->down.y), 0.625), 1.75);
    const double xy = limited(stretch_of(node->down.x), 0.5);
    const double yx = limited(stretch_of(node->across.y), 0.5);
    const double determinant = fmax(xx * yy - xy * yx, 0.25);
    const float_vector per_x = {inverse_entry(yy, determinant), inverse_entry(-yx, determinant)};
    const float_vector per_y = {inverse_entry(-xy, determinant), inverse_entry(xx, determinant)};
    const double middle = (SIDE - 1) / 2.0;
    window->zoomed = true;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const float_vector from = plus(scaled(per_x, x - middle), scaled(per_y, y - middle));
            window->words[y][x] = pixel_at(window->own, window->x + (int)rounded(middle + from.x),
                                           window->y + (int)rounded(middle + from.y));
        }
    }
}

/* Here and below, `whole` is a displacement in whole pixels. */
static bool in_view(const float_window *window, float_vector whole)
{
    const double x = window->x + whole.x + SIDE / 2.0, y = window->y + whole.y + SIDE / 2.0;
    return x >= -1 && x <= window->other->width + 1 && y >= -1 && y <= window->other->height + 1;
}

static double weighted_sad(const float_window *window, const bm_float_frame *texture,
                           float_vector whole)
{
    double sum = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const float *match =
                pixel_at(texture, window->x + x + (int)whole.x, window->y + y + (int)whole.y);
            for (int i = 0; i < 4; i++)
                sum += window->weights[y][x] * (double)fabsf(window->words[y][x][i] - match[i]);
        }
    }
    return sum;
}

static double cost_at(const float_window *window, float_vector whole)
{
    return in_view(window, whole)
               ? floor(weighted_sad(window, window->other, whole) * window->scale)
               : BM_UNSEEN_NODE_COST;
}

static double activity_of(const float_window *window)
{
    const double sad = weighted_sad(window, window->own, (float_vector){1, 0}) +
                       weighted_sad(window, window->own, (float_vector){0, 1});
    return floor(sad * window->scale / 2);
}

static void add_gradients(float_sums *sums, const float_window *window, int x, int y,
                          float_vector whole)
{
    const bm_vector own = {window->x + x, window->y + y};
    const bm_vector match = {own.x + (int)whole.x, own.y + (int)whole.y};
    const bm_vector at = window->zoomed ? match : own;
    const bm_float_frame *from = window->zoomed ? window->other : window->own;
    for (int i = 0; i < 4; i++) {
        const double dx = value_at(from, at.x + 1, at.y, i) - value_at(from, at.x - 1, at.y, i);
        const double dy = value_at(from, at.x, at.y + 1, i) - value_at(from, at.x, at.y - 1, i);
        const double dt = window->words[y][x][i] - value_at(window->other, match.x, match.y, i);
        sums->xx += dx * dx;
        sums->xy += dx * dy;
        sums->yy += dy * dy;
        sums->xt += dx * dt;
        sums->yt += dy * dt;
    }
}

static float_sums gradients_at(const float_window *window, float_vector whole)
{
    float_sums sums = {0};
    for (int y = 0; y < SIDE && in_view(window, whole); y++)
        for (int x = 0; x < SIDE; x++)
            if (window->weights[y][x] >= BM_GRADIENT_LIKENESS)
                add_gradients(&sums, window, x, y, whole);
    return sums;
}

#endif
