/* RELAX: the equations of each row, and then the sweeps of bm_relaxed in 16-bit lanes.
 *
 * A sweep changes only even or only odd pixels of a row, so a row keeps those in two halves. All
 * sweeps go down the tile together, each a row behind the one before, and so stay in the cache.
 * With each sweep a pixel hears from one row further, so a tile starts and ends that far outside.
 */
#include "flow/cpu/equations.h"

enum { INCREMENT_X = BM_COEFFICIENTS, INCREMENT_Y, BEFORE = 32 /* values before each half */ };

typedef struct sweeps {
    int16_t *rows; /* BM_RELAX_ROWS in turn, and then zeros for the increments of all others */
    ptrdiff_t item_step, half_step;
    int first, end; /* of the rows that are swept */
    int half_width;
} sweeps;

/* The even pixels of an item. */
PRIMITIVE int16_t *item_of(const sweeps *s, int y, int item)
{
    const int index = y >= s->first && y < s->end
                          ? y % BM_RELAX_ROWS * BM_RELAX_ITEMS + item
                          : BM_RELAX_ROWS * BM_RELAX_ITEMS + item - INCREMENT_X;
    return s->rows + index * s->item_step + BEFORE;
}

static void set_up_row(const sweeps *s, link_rows links, const bm_flow_job *job,
                       const bm_flow_step *step, int y)
{
    const ptrdiff_t item_step = s->item_step, half_step = s->half_step;
    for (int x = 0; x < step->level.width; x += RUN) {
        _Alignas(vec) int16_t coefficients[BM_COEFFICIENTS][RUN];
        linearise_run(coefficients, pixels_from(job, step, x, y),
                      (link_rows){links.across + x, links.up + x, links.down + x});
        int16_t *to = item_of(s, y, 0) + x / 2;
        for (int item = 0; item < BM_COEFFICIENTS; item++, to += item_step) {
            BM_UNROLL
            for (int i = 0; i < RUN; i += 2 * LANES_16) {
                const vec low = load(coefficients[item] + i),
                          high = load(coefficients[item] + i + LANES_16);
                store(to + i / 2, unzip_even_s16(low, high));
                store(to + half_step + i / 2, unzip_odd_s16(low, high));
            }
        }
    }
    memset(item_of(s, y, INCREMENT_X) - BEFORE, 0, 2 * (size_t)item_step * sizeof(int16_t));
}

PRIMITIVE vec overrelaxed(vec own, vec solved)
{
    return clamp_s16(add_16(solved, mulround_s16(sub_16(solved, own), splat_16(BM_OVERRELAXATION))),
                     BM_MOST_INCREMENT);
}

static void sweep_row(const sweeps *s, int y, int parity)
{
    const ptrdiff_t step = s->item_step, half = parity * s->half_step;
    const int16_t *at = item_of(s, y, 0) + half;
    int16_t *own = item_of(s, y, INCREMENT_X) + half;
    const int16_t *right = item_of(s, y, INCREMENT_X) + (s->half_step - half) + parity;
    const int16_t *linked[BM_LINKS] = {right - 1, right, item_of(s, y - 1, INCREMENT_X) + half,
                                       item_of(s, y + 1, INCREMENT_X) + half};
    for (int i = 0, count = s->half_width; i < count; i += LANES_16) {
        vec x = zeros(), y_sum = zeros();
        BM_UNROLL
        for (int j = 0; j < BM_LINKS; j++) {
            const vec share = load(at + (BM_SHARE_LEFT + j) * step + i);
            x = add_16(x, mulround_s16(load(linked[j] + i), share));
            y_sum = add_16(y_sum, mulround_s16(load(linked[j] + step + i), share));
        }
        const vec xx = load(at + BM_MATRIX_XX * step + i), xy = load(at + BM_MATRIX_XY * step + i);
        const vec yy = load(at + BM_MATRIX_YY * step + i);
        const vec solved_x = add_16(load(at + BM_OFFSET_X * step + i),
                                    add_16(mulround_s16(x, xx), mulround_s16(y_sum, xy)));
        const vec solved_y = add_16(load(at + BM_OFFSET_Y * step + i),
                                    add_16(mulround_s16(x, xy), mulround_s16(y_sum, yy)));
        store(own + i, overrelaxed(load(own + i), solved_x));
        store(own + step + i, overrelaxed(load(own + step + i), solved_y));
    }
}

/* bm_incremented. */
static void write_row(const sweeps *s, const bm_flow_step *step, int y)
{
    enum { SHIFT = BM_INCREMENT_BITS - BM_FIELD_BITS };
    const int limit = step->level.radius << BM_FIELD_BITS, width = step->level.width;
    const field_row from = row_of_field(&step->from, y), to = row_of_field(&step->to, y);
    for (int part = 0; part < 2; part++) {
        const int16_t *even = item_of(s, y, INCREMENT_X + part), *odd = even + s->half_step;
        for (int x = 0; x < width; x += LANES_16) {
            const vec a = load(even + x / 2), b = load(odd + x / 2);
            const vec increments = zip_low_groups(zip_low_16(a, b), zip_high_16(a, b));
            const vec rounded = shr_s16(add_16(increments, splat_16(1 << SHIFT >> 1)), SHIFT);
            store(to.parts[part] + x,
                  clamp_s16(adds_s16(load(from.parts[part] + x), rounded), limit));
        }
    }
    pad_field(&step->to, y);
}

void BM_PER_ISA(bm_flow_relax)(const bm_flow_job *job, const bm_flow_step *step,
                               const bm_flow_tile *tile)
{
    const int width = step->level.width;
    const sweeps s = {.rows = tile->scratch,
                      .item_step = bm_flow_scratch_row(width),
                      .half_step = bm_round_up(width, RUN) / 2 + BEFORE,
                      .first = bm_max(tile->top - (BM_SWEEPS - 1), 0),
                      .end = bm_min(tile->bottom + BM_SWEEPS - 1, step->level.height),
                      .half_width = bm_divide_up(width, 2)};
    int16_t *zeros = item_of(&s, -1, INCREMENT_X) - BEFORE;
    memset(zeros, 0, 2 * (size_t)s.item_step * sizeof *zeros);
    float *floats = (float *)(void *)(zeros + 2 * s.item_step) + BEFORE;
    link_rows links = {floats, floats + s.item_step, floats + 2 * s.item_step};
    link_down(links.down, job, step, s.first - 1);

    for (int front = s.first; front < tile->bottom + BM_SWEEPS; front++) {
        if (front < s.end) {
            advance_links(&links, job, step, front);
            set_up_row(&s, links, job, step, front);
        }
        for (int sweep = 0; sweep < BM_SWEEPS; sweep++) {
            const int y = front - 1 - sweep;
            if (y >= s.first && y < s.end)
                sweep_row(&s, y, (y + sweep) & 1);
        }
        if (front - BM_SWEEPS >= tile->top)
            write_row(&s, step, front - BM_SWEEPS);
    }
}
