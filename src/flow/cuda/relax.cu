/* RELAX, in two kernels. flow_relax writes the equations, with a thread for each pixel.
 *
 * flow_relax_sweeps runs all sweeps on a tile and its apron. A thread keeps the equations and the
 * increments of 2x2 pixels in registers, and shows the increments to its neighbours through shared
 * memory. What is missing beyond the apron does not reach the tile in time to matter. */
#include "flow/cuda/stages.h"

/* ---- The equations ---- */

BM_DEVICE bm_derivatives differentiate(const bm_gpu_flow_step &given, bm_vector at)
{
    enum { SIDE = 5, TAPS = SIDE * SIDE };
    int16_t mean[TAPS], difference[TAPS]; /* the compiler loads only those that are used */
    BM_UNROLL
    for (int i = 0; i < TAPS; i++) {
        const bm_vector tap =
            nearest_pixel(given.step.level, moved(at, {i % SIDE - SIDE / 2, i / SIDE - SIDE / 2}));
        mean[i] = pixel<int16_t>(given.job.mean, tap);
        difference[i] = pixel<int16_t>(given.job.difference, tap);
    }
    return bm_differentiate(mean + TAPS / 2, difference + TAPS / 2, SIDE);
}

BM_DEVICE bm_links find_links(const bm_gpu_flow_step &given, bm_vector at, int luma)
{
    const bm_flow_level &level = given.step.level;
    const bm_vector own = load_field(given.step.from, at);
    bm_links links;
    BM_UNROLL
    for (int i = 0; i < BM_LINKS; i++) {
        const bm_vector place = moved(at, link_offset(i)), tap = nearest_pixel(level, place);
        const bm_vector v = load_field(given.step.from, tap);
        const float weight =
            bm_link(luma, luma_of_guide(pixel<int16_t>(given.job.guide, tap)), bm_distance(v, own));
        links.weight[i] = is_within(place, level.width, level.height) ? weight : 0;
        links.step[i] = moved(v, own, -1);
    }
    return links;
}

BM_DEVICE int16_t &coefficient(const bmatch_plane &equations, bm_vector at, int index)
{
    return pixel<int16_t>(equations, {at.x, at.y * BM_COEFFICIENTS + index});
}

BM_KERNEL(flow_relax, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    const bm_vector at = grid_place();
    if (!is_within(at, given.step.level.width, given.step.level.height))
        return;
    const int guide = pixel<int16_t>(given.job.guide, at);
    const bm_equation equation =
        bm_linearise(differentiate(given, at), guide, find_links(given, at, luma_of_guide(guide)));
    BM_UNROLL
    for (int i = 0; i < BM_COEFFICIENTS; i++)
        coefficient(given.equations, at, i) = (int16_t)equation.at[i];
}

/* ---- The sweeps ---- */

enum { QUAD = 4, QUADS = BM_SWEEP_SPAN / 2, PITCH = QUADS + 2 };
static_assert(BM_SWEEPS % 2 == 0, "the sweeps go in pairs");

/* A thread's pixels, row by row. */
struct quad {
    bm_equation equations[QUAD];
    bm_vector increments[QUAD];
};

struct alignas(8) shown_increment {
    bm_vector v;
};

/* By pixel of the quad, and then by thread. The rim stays 0. */
using shown_increments = shown_increment[QUAD][PITCH * PITCH];

BM_DEVICE int own_slot() { return (thread_y() + 1) * PITCH + thread_x() + 1; }

/* A pixel outside the frame gets that of some other: the links to it have no share. */
BM_DEVICE void load_equations(quad &own, const bm_gpu_flow_step &given, bm_vector corner)
{
    BM_UNROLL
    for (int y = 0; y < 2; y++) {
        const bm_vector at = nearest_pixel(given.step.level, moved(corner, {0, y}));
        BM_UNROLL
        for (int i = 0; i < BM_COEFFICIENTS; i++) {
            const uint32_t pair =
                load_words<1>(&coefficient(given.equations, {at.x & ~1, at.y}, i)).at[0];
            own.equations[2 * y].at[i] = (int16_t)pair;
            own.equations[2 * y + 1].at[i] = (int32_t)pair >> 16;
        }
    }
}

template <int PIXEL> BM_DEVICE void relax_pixel(quad &own, shown_increments &shown)
{
    const int beside = PIXEL ^ 1, across = PIXEL ^ 2, slot = own_slot();
    const bool right = PIXEL & 1, lower = PIXEL & 2;
    const bm_vector linked[BM_LINKS] = {
        right ? own.increments[beside] : shown[beside][slot - 1].v,
        right ? shown[beside][slot + 1].v : own.increments[beside],
        lower ? own.increments[across] : shown[across][slot - PITCH].v,
        lower ? shown[across][slot + PITCH].v : own.increments[across]};
    own.increments[PIXEL] = bm_relaxed(&own.equations[PIXEL], own.increments[PIXEL], linked);
    shown[PIXEL][slot] = {own.increments[PIXEL]};
}

BM_KERNEL(flow_relax_sweeps, QUADS *QUADS, bm_gpu_flow_step, given)
{
    BM_BLOCK_SHARED shown_increments shown;
    const bm_flow_level &level = given.step.level;
    const bm_vector tile = {block_x() * BM_SWEEP_TILE - BM_SWEEP_LEAD,
                            block_y() * BM_SWEEP_TILE - BM_SWEEP_LEAD};
    const bm_vector place = {2 * thread_x() - BM_SWEEP_APRON, 2 * thread_y() - BM_SWEEP_APRON};
    quad own = {};
    load_equations(own, given, moved(tile, place));
    for (int i = thread_in_block(); i < PITCH * PITCH; i += QUADS * QUADS)
        shown[0][i] = shown[1][i] = shown[2][i] = shown[3][i] = {};

    /* After each pair of sweeps, one more row of quads on either side no longer matters. */
    const int depth = bm_min(thread_y(), QUADS - 1 - thread_y());
    BM_UNROLL_BY(1)
    for (int pair = 0; pair < BM_SWEEPS / 2; pair++) {
        sync_block();
        if (pair <= depth) {
            relax_pixel<0>(own, shown);
            relax_pixel<3>(own, shown);
        }
        sync_block();
        if (pair <= depth) {
            relax_pixel<1>(own, shown);
            relax_pixel<2>(own, shown);
        }
    }

    BM_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const bm_vector in_tile = moved(place, {i % 2, i / 2}), at = moved(tile, in_tile);
        if (!is_within(in_tile, BM_SWEEP_TILE, BM_SWEEP_TILE) ||
            !is_within(at, level.width, level.height))
            continue;
        const bm_vector v = load_field(given.step.from, at);
        store_field(given.step.to, at,
                    {bm_incremented(v.x, own.increments[i].x, level.radius),
                     bm_incremented(v.y, own.increments[i].y, level.radius)});
    }
}
