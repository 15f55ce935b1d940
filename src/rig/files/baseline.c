/* The baseline's length, direction and unit: where calibrations most often go wrong. */
#include <string.h>

#include "rig/files/formats.h"

int bm_calib_file_of_side(calib_document *document, const char *names, int side)
{
    int files[BMATCH_MAX_FILES] = {0}, count = 0;
    for (int file = 0; file < document->file_count; file++)
        if (bm_calib_find(document, file, names))
            files[count++] = file;
    for (int file = 0; count < 2 && file < document->file_count; file++)
        bm_calib_require(document, file, names);
    if (count != 2)
        bm_calib_blame_file(document, CALIB_ANY_FILE,
                            "this describes %d camera%s, and a rig has two; give --calib for each, "
                            "the left one first",
                            count, count == 1 ? "" : "s");
    return files[side];
}

void bm_calib_set_baseline(calib_reading *reading, const calib_entry *key, vector position)
{
    calib_document *document = reading->document;
    const double length = vector_length(position);
    if (length < 1e-9)
        bm_calib_blame(document, key,
                       "gives a baseline of zero; use a stereo calibration, with a different file "
                       "for each camera where there are two");
    else if (fabs(position.x) < fmax(fabs(position.y), fabs(position.z)))
        bm_calib_blame(
            document, key,
            "puts one camera %s the other, but they must be side by side; for a vertical "
            "rig, turn the images a quarter and calibrate on those",
            fabs(position.y) > fabs(position.z) ? "above" : "behind");
    else if (reading->baseline_key && reading->right_first != (position.x < 0))
        bm_calib_blame(
            document, key,
            "and %s put the cameras in opposite orders: the sign is wrong in one of them",
            reading->baseline_key->key);
    else if (position.x < 0 && !(reading->choices & BMATCH_SWAP_CAMERAS))
        bm_calib_blame(
            document, key,
            "gives a negative baseline (%g), which puts the right camera on the left: the "
            "cameras are in the wrong order, or the sign is wrong; if the first camera is "
            "the right one, give its image first and add --swap%s",
            -length,
            document->file_count > 1
                ? ", or with a file per camera give the left one's --calib first"
                : "");
    reading->right_first = position.x < 0;
    reading->calibration->baseline = length;
    reading->baseline_key = key;
}

void bm_calib_set_extrinsics(calib_reading *reading, const calib_entry *key, calib_transform motion)
{
    vector position = vector_scale(matrix_apply_back(&motion.rotation, motion.translation), -1);
    bm_calib_set_baseline(reading, key, position);
    if (motion.rotation.rows[2].z < 0.1)
        bm_calib_blame(reading->document, key, "belongs to cameras that face different ways");
    /* The rectified x axis points right, whichever camera is first. */
    if (!reading->document->failed)
        bm_camera_align_eyes(&reading->calibration->models[0], &motion.rotation,
                             vector_scale(position, reading->right_first ? -1 : 1));
}

void bm_calib_set_projections(calib_reading *reading, const calib_entry *const projections[2])
{
    camera_eye *eyes = reading->calibration->models[0].eyes;
    for (int side = 0; side < 2; side++) {
        eyes[side] = camera_ideal_eye(bm_calib_pinhole(reading->document, projections[side], 12));
        /* Rows line up only where all but cx agree, so the left view decides. */
        const camera_pinhole *left = &eyes[BMATCH_LEFT].view;
        eyes[side].view = (camera_pinhole){left->fx, left->fy, eyes[side].view.cx, left->cy, 0};
    }
    if (reading->document->failed)
        return;
    const double *left = projections[0]->numbers, *right = projections[1]->numbers;
    vector position = {left[3] / left[0] - right[3] / right[0],
                       left[7] / left[5] - right[7] / right[5], 0};
    /* Beside a real x, y is only what the calibration left over. */
    if (fabs(position.y) < fabs(position.x))
        position.y = 0;
    bm_calib_set_baseline(reading, projections[BMATCH_RIGHT], position);
}

void bm_calib_settle_order(calib_reading *reading)
{
    if (!reading->right_first)
        return;
    camera_calibration *calibration = reading->calibration;
    for (int i = 0; i < calibration->model_count; i++) {
        camera_eye *eyes = calibration->models[i].eyes, first = eyes[0];
        eyes[0] = eyes[1];
        eyes[1] = first;
    }
    bm_camera_add_note(calibration->note, sizeof calibration->note,
                       "the calibration's first camera is the right one");
}

static double units_per_metre(const char *unit)
{
    return strcmp(unit, "mm") == 0 ? 1000 : strcmp(unit, "cm") == 0 ? 100 : 1;
}

/* Real rigs span some 3 cm to 2 m. From 2 to 30 a length may be in any unit, chessboard squares
 * included. A format's own unit is believed within wider bounds. */
static const char *plausible_unit(double length, const char *stated)
{
    if (!stated)
        return length < 2 ? "m" : length >= 30 ? "mm" : NULL;
    double metres = length / units_per_metre(stated);
    return metres >= 0.002 && metres <= 10 ? stated : NULL;
}

const char *bm_calib_known_unit(const char *name)
{
    static const char *const units[] = {"m", "cm", "mm"};
    for (int i = 0; i < 3; i++)
        if (strcmp(name, units[i]) == 0)
            return units[i];
    return NULL;
}

void bm_calib_settle_unit(calib_reading *reading, const char *unit)
{
    camera_calibration *calibration = reading->calibration;
    const char *settled =
        unit ? bm_calib_known_unit(unit) : plausible_unit(calibration->baseline, calibration->unit);
    if (!settled) {
        bm_calib_blame(
            reading->document, reading->baseline_key,
            "gives a baseline of %g, whose unit is not clear; say it with --calib-unit m, "
            "cm or mm",
            calibration->baseline);
        return;
    }
    calibration->unit_assumed = !unit && !calibration->unit;
    calibration->unit = settled;
    calibration->baseline /= units_per_metre(settled);
}
