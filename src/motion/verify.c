/* Checking a motion result against the float path. */
#include <math.h>

#include "base/clock.h"
#include "base/tiles.h"
#include "dispatch/backend.h"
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
} verification;

static void lay_out(void *argument, bm_layout *layout)
{
    verification *check = argument;
    bm_lay_out_float_motion(&check->motion, layout);
    check->rows = bm_take(layout, (uint64_t)check->vectors->height * sizeof *check->rows);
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
    context->figures[BMATCH_VERIFY_DIFFERENCES] = all.differences;
    context->figures[BMATCH_VERIFY_RADIUS] = check->radius;
    if (context->resolved.search == BM_FAST)
        context->figures[BMATCH_VERIFY_COST_RATIO] =
            all.cost == all.exhaustive_cost ? 1 : all.cost / all.exhaustive_cost;
}

static bmatch_status check_rows(bmatch_context *context, void *argument)
{
    verification *check = argument;
    bm_prefilter_float_motion(&check->motion);
    bm_run_tiles(context->resolved.threads, check->vectors->height, check_row, check);
    return BMATCH_OK;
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
    if (bm_any_on_device(context, a, b, result, BMATCH_BLOCK_COSTS, BMATCH_BLOCK_COSTS))
        return bm_fail(context, error, "verifying needs the planes in host memory");
    return BMATCH_OK;
}

bmatch_status bmatch_verify_motion(bmatch_context *context, const bmatch_plane *a,
                                   const bmatch_plane *b, const bmatch_plane *result)
{
    double start = bm_now_ms();
    BM_TRY(check_arguments(context, a, b, result));
    const bm_options *options = &context->resolved;
    verification check = {.motion = {.options = *options, .frames = {*a, *b}},
                          .vectors = result,
                          .costs = bm_extra(context, BMATCH_BLOCK_COSTS),
                          .radius = options->radius};
    if (options->search == BM_FAST && context->options.radius == BM_AUTO)
        check.radius = COMPARED_RADIUS;
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_REFERENCE], lay_out, &check));
    BM_TRY(bm_lead_team(context, check_rows, &check));
    report(context, &check);
    context->figures[BMATCH_VERIFY_MS] = bm_now_ms() - start;
    return BMATCH_OK;
}
