/* What the finished blocks say of the frame as a whole. */
#include <math.h>

#include "base/arc_tangent.h"
#include "motion/pipeline.h"
#include "motion/verdicts.h"

/* The peak is that of the bits in use, also where the frames were stretched to be matched. */
static double psnr(const bm_motion_job *job, uint64_t squared_error)
{
    if (squared_error == 0)
        return INFINITY;
    int peak = UINT8_MAX;
    while (peak < job->depth.floor >> job->depth.shift)
        peak = 2 * peak + 1;
    return 10 * log10((double)peak * peak * job->width * job->height / (double)squared_error);
}

static void report_camera(double *figures, bm_similarity camera, double inliers)
{
    const double degrees_per_radian = 57.295779513082321;
    const double cosine = 1 + (double)camera.zoom, sine = camera.roll; /* times the scale */
    figures[BMATCH_CAMERA_DX] = camera.shift.x;
    figures[BMATCH_CAMERA_DY] = camera.shift.y;
    figures[BMATCH_CAMERA_ANGLE] = degrees_per_radian * bm_arc_tangent(sine / cosine);
    figures[BMATCH_CAMERA_SCALE] = sqrt(cosine * cosine + sine * sine);
    figures[BMATCH_CAMERA_INLIERS] = inliers;
}

void bm_report_motion(bmatch_context *context, const bm_motion_job *job, bm_motion_summary summary)
{
    double *figures = context->figures;
    context->camera_votes[0] = summary.vote;
    figures[BMATCH_RANGE_MIN] = -job->radius;
    figures[BMATCH_RANGE_MAX] = job->radius;
    figures[BMATCH_GLOBAL_DX] = (double)summary.median.x / BM_PIXEL;
    figures[BMATCH_GLOBAL_DY] = (double)summary.median.y / BM_PIXEL;
    figures[BMATCH_PSNR] = psnr(job, summary.squared_error);
    figures[BMATCH_SCENE_CUT] = bm_is_cut(&summary);
    if (!bm_is_cut(&summary))
        report_camera(figures, summary.camera,
                      (double)summary.inliers / (job->whole.columns * job->whole.rows));
}
