/* The path recurrence of semi-global matching, for a line of 64 pixels at once:
 *
 *     added(d) = min(L(d), min(L(d-1), L(d+1)) + P1, m + P2) - m,     m = the least L
 *     L'(d)    = C(d) + added(d)
 *
 *     label k      | pixel 0 | pixel 1 | ... | pixel 63 |     a byte each
 *     label k + 1  | pixel 0 | pixel 1 | ... | pixel 63 |
 *
 * So m is a running minimum over whole vectors, and nothing crosses lanes. Bytes never wrap: added
 * is at most P2, and rules.h asserts that C + P2 + P1 fits. Two paths' `added` fit too; the other
 * two saturate, as the total is defined to. */
#ifndef BM_STEREO_CPU_SGM_PATHS_H
#define BM_STEREO_CPU_SGM_PATHS_H

#include "stereo/cpu/sgm_sweep.h"

/* What a step does with the amounts that it adds to the window costs. */
enum use { IN_APRON, STORE, ADD, ADD_SATURATING };

typedef struct path {
    const sweep *sweep;
    vec least[LINE_VECS]; /* of the costs in tile->path */
} path;

static path start_path(const sweep *sweep, int line)
{
    const bm_tile *tile = sweep->tile;
    path started = {.sweep = sweep};
    for (int v = 0; v < LINE_VECS; v++) {
        vec prior = load(line_of(sweep->prior, line) + v * VEC_BYTES);
        vec reach = splat_8(tile->level->coarser.values.data ? BM_START_REACH : 0);
        vec least = splat_8(255);
        for (int k = 0; k < tile->label_count; k++) {
            vec distance = min_u8(abs_s8(sub_8(splat_32(tile->label_bytes[k]), prior)), reach);
            vec cost = mul_16(distance, splat_16(BM_START_SLOPE)); /* no byte carries */
            store(tile->path + k * BM_LINE + v * VEC_BYTES, cost);
            least = min_u8(least, cost);
        }
        started.least[v] = least;
    }
    return started;
}

PRIMITIVE vec adaptive_p2(const bm_tuning *tuning, vec guide, vec previous_guide)
{
    vec edge = min_u8(abs_s8(sub_8(guide, previous_guide)), splat_8(255 / BM_P2_RELIEF));
    vec relief = mul_16(edge, splat_16(BM_P2_RELIEF));
    return max_u8(subs_u8(splat_8(tuning->p2), relief), splat_8(tuning->p1[0]));
}

/* Vectors of a line that share a loop over the labels; more would not stay in registers. */
enum { STEP_VECS = LINE_VECS < 2 ? LINE_VECS : 2 };

typedef struct step {
    uint8_t *path, *added;
    const uint8_t *costs;
    vec p1, least[STEP_VECS], after_jump[STEP_VECS], new_least[STEP_VECS];
} step;

/* The label at byte `at`, from the path's last costs for it and for the better of its neighbours.
 */
PRIMITIVE void step_label(step *step, int v, ptrdiff_t at, vec own, vec neighbour, enum use use)
{
    at += v * VEC_BYTES;
    vec best = min_u8(min_u8(own, step->after_jump[v]), add_8(neighbour, step->p1));
    vec added = sub_8(best, step->least[v]);
    vec cost = add_8(added, load(step->costs + at));
    step->new_least[v] = min_u8(step->new_least[v], cost);
    store(step->path + at, cost);
    if (use == ADD)
        added = add_8(added, load(step->added + at));
    if (use == ADD_SATURATING)
        added = adds_u8(added, load(step->added + at));
    if (use != IN_APRON)
        store(step->added + at, added);
}

/* A label at the end of a run stands in for its own missing neighbour. */
PRIMITIVE void step_runs(step *step, const int *run_ends, int run_count, enum use use)
{
    ptrdiff_t at = 0;
    for (int run = 0; run < run_count; run++) {
        ptrdiff_t last = (ptrdiff_t)(run_ends[run] - 1) * BM_LINE;
        vec own[STEP_VECS], below[STEP_VECS];
        BM_UNROLL
        for (int v = 0; v < STEP_VECS; v++)
            below[v] = own[v] = load(step->path + at + v * VEC_BYTES);
        for (; at < last; at += BM_LINE) {
            BM_UNROLL
            for (int v = 0; v < STEP_VECS; v++) {
                vec above = load(step->path + at + BM_LINE + v * VEC_BYTES);
                step_label(step, v, at, own[v], min_u8(below[v], above), use);
                below[v] = own[v];
                own[v] = above;
            }
        }
        BM_UNROLL
        for (int v = 0; v < STEP_VECS; v++)
            step_label(step, v, at, own[v], below[v], use);
        at += BM_LINE;
    }
}

PRIMITIVE void step_line(path *path, int line, int direction, enum use use)
{
    const sweep *sweep = path->sweep;
    const bm_tile *tile = sweep->tile;
    const bm_tuning *tuning = &tile->tuning;
    const uint8_t *guide = line_of(sweep->guide, line);
    /* The first step has no line before it, and so no edge. */
    const uint8_t *previous =
        line_of(sweep->guide, bm_clamp(line - direction, 0, sweep->length - 1));
    int inner = use == IN_APRON ? 0 : line - BM_SGM_APRON;
    for (int lane = 0; lane < BM_LINE; lane += STEP_VECS * VEC_BYTES) {
        vec *least = path->least + lane / VEC_BYTES;
        step step;
        step.path = tile->path + lane;
        step.added = tile->added[sweep->axis] + inner * tile->volume_step + lane;
        step.costs = tile->costs[sweep->axis] + line * tile->volume_step + lane;
        step.p1 = splat_8(tuning->p1[sweep->axis]);
        BM_UNROLL
        for (int v = 0; v < STEP_VECS; v++) {
            int at = lane + v * VEC_BYTES;
            step.least[v] = least[v];
            step.after_jump[v] =
                add_8(least[v], adaptive_p2(tuning, load(guide + at), load(previous + at)));
            step.new_least[v] = splat_8(255);
        }
        step_runs(&step, tile->run_ends, tile->run_count, use);
        BM_UNROLL
        for (int v = 0; v < STEP_VECS; v++)
            least[v] = step.new_least[v];
    }
}

static void advance(path *path, int line, int direction)
{
    const sweep *sweep = path->sweep;
    if (line < BM_SGM_APRON || line >= sweep->length - BM_SGM_APRON)
        step_line(path, line, direction, IN_APRON);
    else if (sweep->axis == BM_ALONG_COLUMNS)
        step_line(path, line, direction, ADD_SATURATING);
    else if (direction > 0)
        step_line(path, line, direction, STORE);
    else
        step_line(path, line, direction, ADD);
}

#endif
