/* Middlebury's calib.txt. Its vmin and vmax come from the truth, and are never used. */
#include <stdio.h>

#include "rig/files/formats.h"

bool bm_calib_is_middlebury(calib_document *document, int file)
{
    const calib_entry *camera = bm_calib_find(document, file, "cam0|cam1");
    return (camera && camera->count > 4) ||
           (bm_calib_find(document, file, "doffs|ndisp") && !bm_calib_is_opencv(document));
}

/* Where both are there, doffs repeats the difference between the matrices' cx. */
static double read_doffs(calib_reading *reading, double left_cx)
{
    calib_document *document = reading->document;
    const calib_entry *doffs = bm_calib_find(document, CALIB_ANY_FILE, "doffs");
    const calib_entry *right = doffs ? bm_calib_find(document, CALIB_ANY_FILE, "cam1")
                                     : bm_calib_require(document, CALIB_ANY_FILE, "cam1");
    double difference = right ? bm_calib_pinhole(document, right, 9).cx - left_cx : 0;
    double stated = doffs ? bm_calib_numbers(document, doffs, 1)[0] : difference;
    if (right && fabs(stated - difference) > 0.1)
        snprintf(reading->calibration->warning, CAMERA_TEXT_SIZE,
                 "%s: doffs is %g, but the principal points of cam0 and cam1 are %g apart; doffs "
                 "was used",
                 document->names[right->file], stated, difference);
    return stated;
}

void bm_calib_read_middlebury(calib_reading *reading)
{
    calib_document *document = reading->document;
    camera_model *model = &reading->calibration->models[0];
    reading->calibration->format = "middlebury";
    reading->calibration->unit = "mm";
    camera_pinhole view =
        bm_calib_pinhole(document, bm_calib_require(document, CALIB_ANY_FILE, "cam0"), 9);
    model->eyes[BMATCH_LEFT] = camera_ideal_eye(view);
    view.cx += read_doffs(reading, view.cx);
    model->eyes[BMATCH_RIGHT] = camera_ideal_eye(view);
    const calib_entry *baseline = bm_calib_require(document, CALIB_ANY_FILE, "baseline");
    bm_calib_set_baseline(reading, baseline,
                          (vector){bm_calib_numbers(document, baseline, 1)[0], 0, 0});
    model->size = bm_calib_find_size(document, CALIB_ANY_FILE);
}
