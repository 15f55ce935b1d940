/* The recursion of rules.h along lines of cells, for both axes.
 *
 * Its roundings forbid a parallel scan, so the time is that of one thread going down one line. That
 * thread, a walker, is left as little as possible. A block has a few lines, each with walkers for
 * either direction, and takes them a chunk of steps at a time:
 *
 *     all threads   put the chunk's cells into shared memory, and start to load the next chunk's
 *     the walkers   turn each cell's own moments into forward(i) or backward(i)
 *     all threads   move those to the block's scratch memory
 *
 * The weights depend on no other moment, so the first warp walks ahead with them alone, and leaves
 * each step's share. The next warps follow a stretch behind, each with some of the other moments.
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
    WALKERS = 2 * LINES,   /* the forward ones first */
    PITCH = CHUNK + 4,     /* so that each walker has a bank of its own */
    STRETCH = 16,          /* steps between two barriers */
    NO_WEIGHT = -(1 << 28) /* before a line's first cell: it gets no share, and adds nothing */
};

/* The moments that a row does not have. */
enum { ITEM_Y = BM_ROW_MOMENTS, ITEM_XY, ITEM_YY, ITEM_YD };

/* A walker's results take the place of the cell's own moments. Several need its own x and d. */
template <typename AXIS> struct spread_chunk {
    int moments[AXIS::ITEMS][WALKERS][PITCH];
    int own_x[WALKERS][PITCH], own_d[WALKERS][PITCH];
    int16_t links[WALKERS][PITCH]; /* the edge on the way to the cell, and then the share */
};

/* Moments lie in memory as items `step` apart, those of a row first. `wanted` has a bit for each.
 */
template <int ITEMS>
BM_DEVICE void store_moments(int *to, int step, const bm_moments &moments, int wanted = ~0)
{
    static_assert(sizeof moments == BM_MOMENT_ITEMS * sizeof(int), "every moment is an item");
    const int items[BM_MOMENT_ITEMS] = {moments.weight, moments.x,  moments.d,
                                        moments.xx,     moments.xd, moments.y,
                                        moments.xy,     moments.yy, moments.yd};
    BM_UNROLL
    for (int item = 0; item < ITEMS; item++)
        if (wanted >> item & 1)
            to[item * step] = items[item];
}

template <int ITEMS> BM_DEVICE bm_moments load_moments(const int *from, int step)
{
    bm_moments moments =
        bm_moments_in_row(from[BM_ROW_WEIGHT * step], from[BM_ROW_X * step], from[BM_ROW_D * step],
                          from[BM_ROW_XX * step], from[BM_ROW_XD * step]);
    if (ITEMS == BM_ROW_MOMENTS)
        return moments;
    moments.y = from[ITEM_Y * step];
    moments.xy = from[ITEM_XY * step];
    moments.yy = from[ITEM_YY * step];
    moments.yd = from[ITEM_YD * step];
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

/* What the walkers have reached. Each of a follower's is a whole bm_moments, but the compiler keeps
 * only what its items depend on. */
struct walk_state {
    int weight = NO_WEIGHT;
    bm_moments followers[3] = {};
};

template <typename AXIS> BM_DEVICE void lead(spread_chunk<AXIS> &chunk, int &weight, int first)
{
    int *weights = &chunk.moments[BM_ROW_WEIGHT][thread_x()][first];
    int16_t *links = &chunk.links[thread_x()][first];
    int own[STRETCH], edges[STRETCH];
    BM_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        own[i] = weights[i];
        edges[i] = links[i];
    }
    BM_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        const bm_union whole = bm_union_of(own[i], weight - edges[i]);
        weights[i] = weight = whole.weight;
        links[i] = (int16_t)whole.share;
    }
}

/* WANTED has a bit for each of its items. */
template <int WANTED, typename AXIS>
BM_DEVICE void follow(spread_chunk<AXIS> &chunk, bm_moments &reached, int first)
{
    const int walker = thread_x() % WARP;
    int *moments = &chunk.moments[0][0][0] + walker * PITCH + first;
    bm_moments own[STRETCH];
    int shares[STRETCH];
    BM_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        own[i] = bm_moments_in_row(
            0, chunk.own_x[walker][first + i], chunk.own_d[walker][first + i],
            WANTED >> BM_ROW_XX & 1 ? chunk.moments[BM_ROW_XX][walker][first + i] : 0,
            WANTED >> BM_ROW_XD & 1 ? chunk.moments[BM_ROW_XD][walker][first + i] : 0);
        shares[i] = chunk.links[walker][first + i];
    }
    BM_UNROLL
    for (int i = 0; i < STRETCH; i++) {
        reached = bm_merged_as(own[i], carried<AXIS>(reached, 0, walker >= LINES), {0, shares[i]});
        store_moments<AXIS::ITEMS>(moments + i, WALKERS * PITCH, reached, WANTED);
    }
}

/* Takes `count` steps of the chunk, or a few more, between two barriers. */
template <typename AXIS>
BM_DEVICE void walk(spread_chunk<AXIS> &chunk, walk_state &state, int count)
{
    const int warp = thread_x() / WARP;
    sync_block();
    BM_UNROLL_BY(1)
    for (int ahead = 0; ahead < count + STRETCH; ahead += STRETCH) {
        const int first = warp == 0 ? ahead : ahead - STRETCH;
        if (thread_x() % WARP < WALKERS && first >= 0 && first < count) {
            if (warp == 0)
                lead(chunk, state.weight, first);
            else if (warp == 1)
                follow<1 << BM_ROW_D | 1 << BM_ROW_XD>(chunk, state.followers[0], first);
            else if (warp == 2)
                follow<1 << BM_ROW_X | 1 << BM_ROW_XX | 1 << ITEM_XY>(chunk, state.followers[1],
                                                                      first);
            else if (warp == 3 && !AXIS::ALONG_ROWS)
                follow<1 << ITEM_Y | 1 << ITEM_YY | 1 << ITEM_YD>(chunk, state.followers[2], first);
        }
        sync_block();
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
    walk_state state;
    for (int first = 0; first < place.length; first += CHUNK) {
        const int step = first + place.step;
        BM_UNROLL
        for (int back = 0; back < 2; back++) {
            const int walker = back * LINES + place.line;
            store_moments<BM_ROW_MOMENTS>(slot + back * LINES * PITCH, WALKERS * PITCH,
                                          next[back].own, ~(1 << BM_ROW_X | 1 << BM_ROW_D));
            chunk.own_x[walker][place.step] = next[back].own.x;
            chunk.own_d[walker][place.step] = next[back].own.d;
            chunk.links[walker][place.step] = (int16_t)next[back].edge;
            next[back] = load_step(fit, place, step + CHUNK, back);
        }
        walk(chunk, state, bm_min(CHUNK, place.length - first));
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
