/* Checking a motion result against the float path. */
#include <math.h>

#include "base/clock.h"
#include "base/tiles.h"
#include "dispatch/backend.h"
#include "dispatch/conversions.h"
#include "flow/reference/backend.h"
#include "motion/pipeline.h"
#include "motion/reference/backend.h"

/* For a fast search with no radius given: its own would take the float path hours. */
enum { COMPARED_RADIUS = 16 };

typedef struct row_findings {
    int differences;
    double cost, exhaustive_cost;
} row_findings;

typedef struct verification {
    bm_float_motion motion;
    const bmatch_plane *vectors, *costs;
    int radius; /* of the exhaustive search */
    row_findings *rows;

    const bmatch_plane *forward, *status, *backward; /* NULL where not compared */
    bm_float_flow flow;                              /* serves one direction after the other */
    bool runs_flow;
    double pixels, differing_pixels;
} verification;

static void lay_out(void *argument, bm_layout *layout)
{
    verification *check = argument;
    bm_lay_out_float_motion(&check->motion, layout);
    check->rows = bm_take(layout, (uint64_t)check->vectors->height * sizeof *check->rows);
    if (check->runs_flow)
        bm_lay_out_float_flow(&check->flow, layout);
}

/* Within the radius and on the sub-pixel grid; not NaN. */
static bool allowed(const bm_options *options, double component)
{
    double steps = ldexp(component, options->subpixel_bits);
    return fabs(component) <= options->radius && steps == floor(steps);
}

static void check_block(const verification *check, int column, int row)
{
    const bm_float_motion *motion = &check->motion;
    const float *vector = BM_ROW(const float, check->vectors, row) + 2 * column;
    const bm_float_match given = {vector[0], vector[1],
                                  BM_ROW(const uint32_t, check->costs, row)[column]};
    bm_float_match best = bm_float_search(motion, column, row, check->radius);
    row_findings *findings = &check->rows[row];
    findings->cost += given.cost;
    findings->exhaustive_cost += best.cost;
    if (motion->options.search == BM_FULL) {
        best = bm_float_refine(motion, column, row, best);
        findings->differences +=
            given.dx != best.dx || given.dy != best.dy || given.cost != best.cost;
    } else {
        findings->differences +=
            !allowed(&motion->options, given.dx) || !allowed(&motion->options, given.dy) ||
            given.cost != bm_float_block_cost(motion, column, row, given.dx, given.dy);
    }
}

static void check_row(void *argument, int row, int worker)
{
    (void)worker;
    const verification *check = argument;
    check->rows[row] = (row_findings){0};
    for (int column = 0; column < check->vectors->width; column++)
        check_block(check, column, row);
}

static void count_pixel(verification *check, bool equal)
{
    check->pixels++;
    check->differing_pixels += !equal;
}

static const float *vector_in(const bmatch_plane *plane, int x, int y)
{
    return BM_ROW(const float, plane, y) + (ptrdiff_t)2 * x;
}

/* The dense outputs from frame `from` to the other; either may be NULL. A raw job's flow repeats
 * its blocks. */
static void check_flow(verification *check, int from, const bmatch_plane *blocks,
                       const bm_vector *camera, const bmatch_plane *flow,
                       const bmatch_plane *status)
{
    const bm_float_frame *luma = check->motion.luma;
    const int block = check->motion.options.block;
    if (!flow && !status)
        return;
    if (check->runs_flow)
        bm_run_float_flow(&check->flow, luma[from], luma[!from], blocks, camera);
    for (int y = 0; y < luma->height; y++) {
        for (int x = 0; flow && x < luma->width; x++) {
            const float *given = vector_in(flow, x, y);
            const float *expected = check->runs_flow ? pixel_at(&check->flow.flow, x, y)
                                                     : vector_in(blocks, x / block, y / block);
            count_pixel(check, given[0] == expected[0] && given[1] == expected[1]);
        }
        for (int x = 0; status && x < luma->width; x++)
            count_pixel(check, (float)BM_ROW(const uint8_t, status, y)[x] ==
                                   value_at(&check->flow.status, x, y, 0));
    }
}

static void report(bmatch_context *context, const verification *check)
{
    row_findings all = {0};
    for (int row = 0; row < check->vectors->height; row++) {
        all.differences += check->rows[row].differences;
        all.cost += check->rows[row].cost;
        all.exhaustive_cost += check->rows[row].exhaustive_cost;
    }
    context->figures[BMATCH_VERIFY_COMPARED] =
        (double)check->vectors->width * check->vectors->height;
    context->figures[BMATCH_VERIFY_DIFFERENCES] = all.differences + check->differing_pixels;
    context->figures[BMATCH_VERIFY_PIXELS] = check->pixels;
    context->figures[BMATCH_VERIFY_RADIUS] = check->radius;
    if (context->resolved.search == BM_FAST)
        context->figures[BMATCH_VERIFY_COST_RATIO] =
            all.cost == all.exhaustive_cost ? 1 : all.cost / all.exhaustive_cost;
}

static bmatch_status check_all(bmatch_context *context, void *argument)
{
    verification *check = argument;
    bm_prefilter_float_motion(&check->motion);
    bm_run_tiles(context->resolved.threads, check->vectors->height, check_row, check);
    check_flow(check, 0, check->vectors, &context->camera_votes[0], check->forward, check->status);
    check_flow(check, 1, &context->backward_vectors, &context->camera_votes[1], check->backward,
               NULL);
    return BMATCH_OK;
}

/* The attached plane if it holds what the match wrote, in host memory; or else NULL. A host copy
 * may stand for a plane that the match wrote in device memory. */
static const bmatch_plane *written_plane(const bmatch_context *context, bmatch_extra extra)
{
    const bmatch_plane *plane = bm_extra(context, extra), *written = &context->last_extras[extra];
    if (!plane || plane->memory == BMATCH_DEVICE || plane->width != written->width ||
        plane->height != written->height)
        return NULL;
    const bool same_place = plane->data == written->data && plane->stride == written->stride;
    return same_place || written->memory == BMATCH_DEVICE ? plane : NULL;
}

static bmatch_status check_arguments(bmatch_context *context, const bmatch_plane *a,
                                     const bmatch_plane *b, const bmatch_plane *result)
{
    const bmatch_status error = BMATCH_ERROR_ARGUMENT;
    if (!context)
        return error;
    if (context->last_job != BMATCH_MOTION)
        return bm_fail(context, error,
                       "there is no motion result to verify; call bmatch_motion first");
    BM_TRY(bm_check_motion_planes(context, a, b, result, context->resolved.block));
    if (!bm_extra(context, BMATCH_BLOCK_COSTS))
        return bm_fail(context, error, "verifying motion needs the block costs attached");
    if (bm_any_on_device(context->extras, a, b, result, BMATCH_BLOCK_COSTS, BMATCH_BLOCK_COSTS))
        return bm_fail(context, error, "verifying needs the planes in host memory");
    return BMATCH_OK;
}

static void plan_flow(verification *check, const bmatch_context *context)
{
    const bm_options *options = &context->resolved;
    check->forward = written_plane(context, BMATCH_FLOW);
    check->status = written_plane(context, BMATCH_FLOW_STATUS);
    check->backward = written_plane(context, BMATCH_BACKWARD_FLOW);
    check->runs_flow = !options->raw && (check->forward || check->status || check->backward);
    check->flow.threads = options->threads;
    check->flow.plan.finest = options->detail == BM_COARSE;
    check->flow.plan.job = (bm_flow_job){.status = context->extras[BMATCH_FLOW_STATUS],
                                         .block = options->block,
                                         .width = check->motion.frames->width,
                                         .height = check->motion.frames->height,
                                         .radius = options->radius};
}

bmatch_status bmatch_verify_motion(bmatch_context *context, const bmatch_plane *a,
                                   const bmatch_plane *b, const bmatch_plane *result)
{
    double start = bm_now_ms();
    BM_TRY(check_arguments(context, a, b, result));
    bm_conversions plan = {0};
    a = bm_plan_luma(&plan, a);
    b = bm_plan_luma(&plan, b);
    BM_TRY(bm_convert(context, &plan));

    const bm_options *options = &context->resolved;
    verification check = {.motion = {.options = *options, .frames = {*a, *b}},
                          .vectors = result,
                          .costs = bm_extra(context, BMATCH_BLOCK_COSTS),
                          .radius = options->radius};
    if (options->search == BM_FAST && context->options.radius == BM_AUTO)
        check.radius = COMPARED_RADIUS;
    plan_flow(&check, context);
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_REFERENCE], lay_out, &check));
    BM_TRY(bm_lead_team(context, check_all, &check));
    report(context, &check);
    context->figures[BMATCH_VERIFY_MS] = bm_now_ms() - start;
    return BMATCH_OK;
}
