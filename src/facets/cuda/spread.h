/* The recursion of rules.h along lines of cells, for both axes.
 *
 * Its roundings forbid a parallel scan, so the time is that of one thread going down one line. That
 * thread, a walker, is left nothing but the recursion. A block has a few lines, each with a walker
 * for either direction, and takes them a chunk of steps at a time:
 *
 *     all threads   put the chunk's cells into shared memory, and start to load the next chunk's
 *     the walkers   replace each cell's own moments by forward(i) or backward(i)
 *     all threads   move those to the block's scratch memory
 *
 * In the end all threads merge the two directions into the totals.
 *
 * An axis is a struct with:
 *     ALONG_ROWS                      which one it is
 *     ITEMS                           how many of the moments it keeps
 *     own(fit, x, y)                  a cell's own moments
 *     write(fit, x, y, total)         what becomes of its total */
#ifndef BM_FACETS_CUDA_SPREAD_H
#define BM_FACETS_CUDA_SPREAD_H

#include "facets/cuda/launch.h"
#include "gpu/device.h"

enum {
    LINES = BM_SPREAD_BLOCK_LINES,
    CHUNK = BM_SPREAD_THREADS / LINES,
    WALKERS = 2 * LINES, /* the forward ones first */
    PITCH = CHUNK + 4    /* so that each walker has a bank of its own */
};

template <typename AXIS> struct spread_chunk {
    int moments[AXIS::ITEMS][WALKERS][PITCH];
    int edges[WALKERS][PITCH]; /* that the walker crosses to reach the cell */
};

/* Moments lie in memory as items `step` apart, those of a row first. */
template <int ITEMS> BM_DEVICE void store_moments(int *to, int step, const bm_moments &moments)
{
    static_assert(sizeof moments == BM_MOMENT_ITEMS * sizeof(int), "every moment is an item");
    to[BM_ROW_WEIGHT * step] = moments.weight;
    to[BM_ROW_X * step] = moments.x;
    to[BM_ROW_D * step] = moments.d;
    to[BM_ROW_XX * step] = moments.xx;
    to[BM_ROW_XD * step] = moments.xd;
    if (ITEMS == BM_ROW_MOMENTS)
        return;
    to += BM_ROW_MOMENTS * step;
    to[0] = moments.y;
    to[step] = moments.xy;
    to[2 * step] = moments.yy;
    to[3 * step] = moments.yd;
}

template <int ITEMS> BM_DEVICE bm_moments load_moments(const int *from, int step)
{
    bm_moments moments =
        bm_moments_in_row(from[BM_ROW_WEIGHT * step], from[BM_ROW_X * step], from[BM_ROW_D * step],
                          from[BM_ROW_XX * step], from[BM_ROW_XD * step]);
    if (ITEMS == BM_ROW_MOMENTS)
        return moments;
    from += BM_ROW_MOMENTS * step;
    moments.y = from[0];
    moments.xy = from[step];
    moments.yy = from[2 * step];
    moments.yd = from[3 * step];
    return moments;
}

/* Along a row, what involves y is set to 0, so that the compiler leaves it out. */
template <typename AXIS> BM_DEVICE bm_moments carried(bm_moments moments, int edge, bool backward)
{
    const int sign = backward ? -1 : 1;
    if (!AXIS::ALONG_ROWS)
        return bm_carried(moments, edge, 0, sign);
    return bm_carried(
        bm_moments_in_row(moments.weight, moments.x, moments.d, moments.xx, moments.xd), edge, sign,
        0);
}

/* A thread's line and its place in each chunk. Neighbouring threads have neighbours in a row. */
template <typename AXIS> struct spread_place {
    int line, step; /* in the block, and in the chunk */
    int index;      /* of the line in the grid; spare lines repeat the last */
    int length;
    bool exists;
};

template <typename AXIS> BM_DEVICE spread_place<AXIS> place_of_thread(const bm_facet_fit &fit)
{
    const bool rows = AXIS::ALONG_ROWS;
    const int line = rows ? thread_x() / CHUNK : thread_x() % LINES;
    const int index = block_x() * LINES + line;
    const int count = rows ? fit.rows : fit.columns;
    return {line, rows ? thread_x() % CHUNK : thread_x() / LINES, bm_min(index, count - 1),
            rows ? fit.columns : fit.rows, index < count};
}

/* The cell that a walker reaches with step `step`, clamped at the end of the line. */
template <typename AXIS>
BM_DEVICE int cell_at(const spread_place<AXIS> &place, int step, bool backward)
{
    return bm_clamp(backward ? place.length - 1 - step : step, 0, place.length - 1);
}

/* Between cell i of the thread's line and the next. */
template <typename AXIS>
BM_DEVICE int edge_after(const bm_facet_fit &fit, const spread_place<AXIS> &place, int i)
{
    return AXIS::ALONG_ROWS ? BM_ROW(int16_t, &fit.row_edges, place.index)[i]
                            : BM_ROW(int16_t, &fit.column_edges, i)[place.index];
}

struct step_input {
    bm_moments own;
    int edge;
};

template <typename AXIS>
BM_DEVICE step_input load_step(const bm_facet_fit &fit, const spread_place<AXIS> &place, int step,
                               bool backward)
{
    const int i = cell_at(place, step, backward);
    return {AXIS::ALONG_ROWS ? AXIS::own(fit, i, place.index) : AXIS::own(fit, place.index, i),
            edge_after(fit, place, backward ? i : bm_max(i - 1, 0))};
}

/* A block's scratch memory is by direction, item, and then cell in the order of the threads. */
template <typename AXIS>
BM_DEVICE int *in_scratch(int *scratch, const spread_place<AXIS> &place, int i, bool backward)
{
    const int item_step = LINES * place.length;
    return scratch + (size_t)(2 * block_x() + backward) * (size_t)(AXIS::ITEMS * item_step) +
           (AXIS::ALONG_ROWS ? place.line * place.length + i : i * LINES + place.line);
}

/* Takes the chunk from step `first` on. `reached` is the result of the step before. */
template <typename AXIS>
BM_DEVICE void walk(spread_chunk<AXIS> &chunk, bm_moments &reached, int first, int length)
{
    const int walker = thread_x();
    int *moments = &chunk.moments[0][0][0] + walker * PITCH;
    const int count = bm_min(CHUNK, length - first);
    if (first == 0) {
        reached = load_moments<BM_ROW_MOMENTS>(moments, WALKERS * PITCH);
        store_moments<AXIS::ITEMS>(moments, WALKERS * PITCH, reached);
    }
    BM_UNROLL_BY(4)
    for (int i = first == 0; i < count; i++) {
        reached = bm_merged(load_moments<BM_ROW_MOMENTS>(moments + i, WALKERS * PITCH),
                            carried<AXIS>(reached, chunk.edges[walker][i], walker >= LINES));
        store_moments<AXIS::ITEMS>(moments + i, WALKERS * PITCH, reached);
    }
}

/* Outside the walk a thread touches only its own two steps of the chunk, so it needs no barrier
 * between emptying and filling them. */
template <typename AXIS>
BM_DEVICE void sweep(const bm_facet_fit &fit, int *scratch, const spread_place<AXIS> &place,
                     spread_chunk<AXIS> &chunk)
{
    int *slot = &chunk.moments[0][0][0] + place.line * PITCH + place.step;
    step_input next[2];
    BM_UNROLL
    for (int back = 0; back < 2; back++)
        next[back] = load_step(fit, place, place.step, back);
    bm_moments reached = {};
    for (int first = 0; first < place.length; first += CHUNK) {
        const int step = first + place.step;
        BM_UNROLL
        for (int back = 0; back < 2; back++) {
            store_moments<BM_ROW_MOMENTS>(slot + back * LINES * PITCH, WALKERS * PITCH,
                                          next[back].own);
            chunk.edges[back * LINES + place.line][place.step] = next[back].edge;
            next[back] = load_step(fit, place, step + CHUNK, back);
        }
        sync_block();
        if (thread_x() < WALKERS)
            walk(chunk, reached, first, place.length);
        sync_block();
        BM_UNROLL
        for (int back = 0; back < 2; back++)
            if (step < place.length)
                store_moments<AXIS::ITEMS>(
                    in_scratch(scratch, place, cell_at(place, step, back), back),
                    LINES * place.length,
                    load_moments<AXIS::ITEMS>(slot + back * LINES * PITCH, WALKERS * PITCH));
    }
}

template <typename AXIS>
BM_DEVICE bm_moments total_of(const bm_facet_fit &fit, int *scratch,
                              const spread_place<AXIS> &place, int i)
{
    const int item_step = LINES * place.length;
    const int next = bm_min(i + 1, place.length - 1);
    const bm_moments forward =
        load_moments<AXIS::ITEMS>(in_scratch(scratch, place, i, false), item_step);
    const bm_moments backward =
        load_moments<AXIS::ITEMS>(in_scratch(scratch, place, next, true), item_step);
    const int edge = edge_after(fit, place, i);
    return next == i ? forward : bm_merged(forward, carried<AXIS>(backward, edge, true));
}

template <typename AXIS> BM_DEVICE void spread(const bm_gpu_fits &given, spread_chunk<AXIS> &chunk)
{
    const bm_facet_fit fit = given.fits[block_y()];
    int *scratch = given.scratch + (size_t)block_y() * given.scratch_per_fit;
    const spread_place<AXIS> place = place_of_thread<AXIS>(fit);
    sweep(fit, scratch, place, chunk);
    sync_block();
    for (int i = place.step; place.exists && i < place.length; i += CHUNK)
        AXIS::write(fit, AXIS::ALONG_ROWS ? i : place.index, AXIS::ALONG_ROWS ? place.index : i,
                    total_of(fit, scratch, place, i));
}

#endif
