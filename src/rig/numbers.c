/* Rigs from numbers. Cameras go through the checks of a file's, under OpenCV's names. */
#include <stdio.h>

#include "rig/files/formats.h"
#include "rig/rig.h"

/* In metres. Beyond it, millimetres are the likelier unit. */
enum { WIDEST_BASELINE = 10 };

static void check_baseline(camera_calibration *calibration, const char *name)
{
    const double baseline = calibration->baseline;
    if (baseline > WIDEST_BASELINE)
        snprintf(calibration->warning, sizeof calibration->warning,
                 "%s is in metres, and %g m is unusually wide; for millimetres, give %g", name,
                 baseline, baseline / 1000);
}

static calib_entry entry_of(calib_document *document, const char *key, const double *numbers,
                            int count)
{
    calib_entry entry = {0};
    snprintf(entry.key, sizeof entry.key, "%s", key);
    for (int i = 0; i < count; i++)
        if (!numbers || !bm_calib_add_number(&entry, numbers[i]))
            bm_calib_blame(document, &entry, "needs %d finite numbers", count);
    return entry;
}

static camera_lens read_lens(calib_document *document, const bmatch_camera *camera, int side)
{
    static const calib_entry equidistant = {.word = "equidistant"};
    const calib_entry pinhole = entry_of(document, side ? "K2" : "K1", camera->matrix, 9);
    const calib_entry distortion =
        entry_of(document, side ? "D2" : "D1", camera->distortion, CAMERA_COEFFICIENTS);
    if (camera->lens != BMATCH_RADIAL_TANGENTIAL && camera->lens != BMATCH_EQUIDISTANT)
        bm_calib_blame_file(document, 0, "there is no lens model %d", camera->lens);
    camera_lens lens = {.pinhole = bm_calib_pinhole(document, &pinhole, 9)};
    bm_calib_distortion(document, &distortion,
                        camera->lens == BMATCH_EQUIDISTANT ? &equidistant : NULL, &lens);
    return lens;
}

bmatch_status bmatch_rig_from_cameras(bmatch_context *context, const bmatch_camera cameras[2],
                                      const double rotation[9], const double translation[3],
                                      int width, int height, int choices, bmatch_rig **rig)
{
    BM_TRY(bm_begin_rig(context, choices, rig));
    if (!cameras)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "the cameras are missing");
    BM_TRY(bm_check_size(context, "the calibrated size", width, height));
    camera_calibration calibration = {.models = {{.size = {width, height}}},
                                      .model_count = 1,
                                      .format = "opencv",
                                      .source = "the rig"};
    calib_document document = {.names = {calibration.source}, .file_count = 1, .context = context};
    calib_reading reading = {
        .document = &document, .choices = choices, .calibration = &calibration};
    for (int side = 0; side < 2; side++)
        calibration.models[0].eyes[side].lens = read_lens(&document, &cameras[side], side);
    const calib_entry r = entry_of(&document, "R", rotation, 9);
    const calib_entry t = entry_of(&document, "T", translation, 3);
    const vector offset = {t.numbers[0], t.numbers[1], t.numbers[2]};
    bm_calib_set_extrinsics(&reading, &t,
                            (calib_transform){bm_calib_rotation(&document, &r), offset});
    BM_TRY(bm_calib_outcome(&document));
    bm_calib_settle_order(&reading);
    bm_calib_settle_unit(&reading, "m");
    check_baseline(&calibration, "the length of T");
    return bm_new_rig(context, &calibration, rig);
}

bmatch_status bmatch_rig_from_focal(bmatch_context *context, double focal, double baseline,
                                    double doffs, const double centre[2], bmatch_rig **rig)
{
    BM_TRY(bm_begin_rig(context, 0, rig));
    if (!(focal > 0 && baseline > 0 && isfinite(focal * baseline) && isfinite(doffs)))
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "--focal and --baseline must be positive, and --doffs finite");
    const double cx = centre ? centre[0] : 0, cy = centre ? centre[1] : 0;
    if (!isfinite(cx + doffs) || !isfinite(cy))
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "the principal point must be finite");
    camera_calibration calibration = {.model_count = 1,
                                      .baseline = baseline,
                                      .format = "options",
                                      .unit = "m",
                                      .from_focal = true,
                                      .centred = !centre,
                                      .source = "the rig"};
    check_baseline(&calibration, "--baseline");
    for (int side = 0; side < 2; side++)
        calibration.models[0].eyes[side] =
            camera_ideal_eye((camera_pinhole){focal, focal, cx + side * doffs, cy, 0});
    return bm_new_rig(context, &calibration, rig);
}
