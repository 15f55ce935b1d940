/* The equations of RELAX for one row: bm_link and bm_linearise, a pixel per float lane. */
#ifndef BM_FLOW_CPU_EQUATIONS_H
#define BM_FLOW_CPU_EQUATIONS_H

#include "flow/cpu/stages.h"

enum { RUN = 64 }; /* pixels at a time: whole vectors of even and of odd ones */

/* The links of a row's pixels: to the next in the row, from index -1 on, and up and down. */
typedef struct link_rows {
    float *across, *up, *down;
} link_rows;

/* A row's inputs, from some pixel on. All planes of the field have one stride. */
typedef struct pixel_row {
    const int16_t *dx, *dy, *guide, *mean, *difference;
    ptrdiff_t stride;
} pixel_row;

PRIMITIVE pixel_row pixels_from(const bm_flow_job *job, const bm_flow_step *step, int x, int y)
{
    const field_row field = row_of_field(&step->from, y);
    return (pixel_row){field.parts[0] + x,
                       field.parts[1] + x,
                       BM_ROW(const int16_t, &job->guide, y) + x,
                       BM_ROW(const int16_t, &job->mean, y) + x,
                       BM_ROW(const int16_t, &job->difference, y) + x,
                       job->guide.stride / (ptrdiff_t)sizeof(int16_t)};
}

/* To the pixels `next` values on. */
static void link_row(float *restrict to, pixel_row row, ptrdiff_t next, int width)
{
    const int luma_bits = BM_UNSEEN_GUIDE - 1;
    for (ptrdiff_t x = 0; x < width; x += RUN) {
        const int16_t *dx = row.dx + x, *dy = row.dy + x, *guide = row.guide + x;
        FOR_LANES (i, RUN)
            to[x + i] = bm_link(guide[i] & luma_bits, guide[i + next] & luma_bits,
                                bm_abs(dx[i + next] - dx[i]) + bm_abs(dy[i + next] - dy[i]));
    }
}

/* Between rows y and y + 1, either of which may lie outside. */
static void link_down(float *to, const bm_flow_job *job, const bm_flow_step *step, int y)
{
    const pixel_row row = pixels_from(job, step, 0, y);
    if (y >= 0 && y + 1 < step->level.height)
        link_row(to, row, row.stride, step->level.width);
    else
        memset(to, 0, (size_t)bm_round_up(step->level.width, RUN) * sizeof *to);
}

/* Moves the links on from row y - 1. */
static void advance_links(link_rows *links, const bm_flow_job *job, const bm_flow_step *step, int y)
{
    *links = (link_rows){links->across, links->down, links->up};
    link_down(links->down, job, step, y);
    link_row(links->across, pixels_from(job, step, 0, y), 1, step->level.width);
    links->across[-1] = links->across[step->level.width - 1] = 0;
}

static void linearise_run(int16_t (*restrict to)[RUN], pixel_row row, link_rows links)
{
    const ptrdiff_t next[BM_LINKS] = {-1, 1, -row.stride, row.stride};
    FOR_LANES (i, RUN) {
        bm_links own = {
            .weight = {links.across[i - 1], links.across[i], links.up[i], links.down[i]}};
        BM_UNROLL
        for (int j = 0; j < BM_LINKS; j++)
            own.step[j] =
                bm_vector_of(row.dx[i + next[j]] - row.dx[i], row.dy[i + next[j]] - row.dy[i]);
        const bm_equation equation = bm_linearise(
            bm_differentiate(row.mean + i, row.difference + i, row.stride), row.guide[i], own);
        BM_UNROLL
        for (int j = 0; j < BM_COEFFICIENTS; j++)
            to[j][i] = (int16_t)equation.at[j];
    }
}

#endif
