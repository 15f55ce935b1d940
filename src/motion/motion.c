/* The public entry to motion estimation. */
#include <math.h>

#include "base/clock.h"
#include "dispatch/backend.h"
#include "dispatch/conversions.h"
#include "dispatch/isa.h"
#include "motion/cpu/backend.h"
#include "motion/cuda/backend.h"

static bmatch_status check_extra(bmatch_context *context, bmatch_extra extra, const char *name,
                                 int format, const bmatch_plane *like)
{
    const bmatch_plane *plane = bm_extra(context, extra);
    return plane ? bm_check_plane(context, plane, name, format, like->width, like->height)
                 : BMATCH_OK;
}

bmatch_status bm_check_motion_planes(bmatch_context *context, const bmatch_plane *a,
                                     const bmatch_plane *b, const bmatch_plane *vectors, int block)
{
    static const char *const names[] = {"frame A", "frame B"};
    BM_TRY(bm_check_pair(context, a, b, names));
    BM_TRY(bm_check_plane(context, vectors, "the plane of block vectors", BMATCH_F32X2,
                          bm_divide_up(a->width, block), bm_divide_up(a->height, block)));
    BM_TRY(
        check_extra(context, BMATCH_BLOCK_COSTS, "the plane of block costs", BMATCH_U32, vectors));
    BM_TRY(check_extra(context, BMATCH_FLOW, "the flow", BMATCH_F32X2, a));
    BM_TRY(check_extra(context, BMATCH_BACKWARD_FLOW, "the backward flow", BMATCH_F32X2, a));
    BM_TRY(check_extra(context, BMATCH_FLOW_STATUS, "the flow's status", BMATCH_U8, a));
    if (context->resolved.raw && bm_extra(context, BMATCH_FLOW_STATUS))
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "a raw match has no status: its vectors are not checked");
    return check_extra(context, BMATCH_PREDICTED, "the predicted frame", bm_luma_format(a->format),
                       a);
}

/* Roughly, on one core. Only the choice of back end depends on it. */
static double estimate_cpu_ms(const bm_motion_job *job)
{
    double ns_per_pixel = 4;
    if (job->search == BM_FULL) {
        double per_candidate = job->prefilter == BM_TEXTURE ? 0.04 : 0.004;
        ns_per_pixel = 1 + per_candidate * bm_min(2 * job->radius + 1, job->width) *
                               bm_min(2 * job->radius + 1, job->height);
    }
    if (bm_needs_dense_flow(job))
        ns_per_pixel += job->detail == BM_COARSE ? 15 : 45;
    return ns_per_pixel * job->width * job->height * 1e-6;
}

static bmatch_status match(bmatch_context *context, const bmatch_plane *a, const bmatch_plane *b,
                           const bmatch_plane *vectors, const bmatch_plane *extras,
                           bool device_planes)
{
    bm_motion_job job;
    bm_plan_motion(context, &job, a, b, vectors, extras);
    bm_work work = {.cpu_ms = estimate_cpu_ms(&job) / context->resolved.threads,
                    .device_planes = device_planes,
                    .on_cpu = bm_motion_on_cpu,
                    .on_gpu = bm_motion_on_gpu,
                    .job = &job};
    return bm_run_on_backend(context, &work);
}

static void lay_out_vectors(void *argument, bm_layout *layout)
{
    bmatch_plane *vectors = argument;
    *vectors = bm_take_plane(layout, BMATCH_F32X2, vectors->width, vectors->height, 0, 0);
}

/* A whole match with the frames exchanged, of which only the flow is the caller's. The context
 * keeps what that started from, for the float path. */
static bmatch_status match_backward(bmatch_context *context, const bmatch_plane *a,
                                    const bmatch_plane *b, const bmatch_plane *vectors,
                                    bool device_planes)
{
    const bmatch_plane extras[BM_EXTRA_COUNT] = {[BMATCH_FLOW] =
                                                     context->extras[BMATCH_BACKWARD_FLOW]};
    bmatch_plane own = *vectors;
    BM_TRY(bm_lay_out(context, &context->scratch[BM_SCRATCH_INPUTS], lay_out_vectors, &own));
    BM_TRY(match(context, b, a, &own, extras, device_planes));
    context->backward_vectors = own;
    context->camera_votes[1] = context->camera_votes[0];
    for (int figure = 0; figure < BM_FIGURE_COUNT; figure++)
        context->figures[figure] = NAN;
    return BMATCH_OK;
}

bmatch_status bmatch_motion(bmatch_context *context, const bmatch_plane *a, const bmatch_plane *b,
                            const bmatch_plane *vectors)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    double start = bm_now_ms();
    bm_begin_job(context);
    BM_TRY(bm_check_motion_planes(context, a, b, vectors, context->resolved.block));
    BM_TRY(bm_resolve_isa(context));

    bm_conversions plan = {0};
    a = bm_plan_luma(&plan, a);
    b = bm_plan_luma(&plan, b);
    BM_TRY(bm_convert(context, &plan));

    const bool device_planes =
        bm_any_on_device(context->extras, a, b, vectors, BMATCH_BLOCK_COSTS, BMATCH_BACKWARD_FLOW);
    context->backward_vectors.data = NULL;
    if (bm_extra(context, BMATCH_BACKWARD_FLOW))
        BM_TRY(match_backward(context, a, b, vectors, device_planes));
    BM_TRY(match(context, a, b, vectors, context->extras, device_planes));
    context->last_job = BMATCH_MOTION;
    context->figures[BMATCH_MATCH_MS] = bm_now_ms() - start;
    return BMATCH_OK;
}
