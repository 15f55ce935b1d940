/* KITTI: calib_cam_to_cam.txt of the raw data, and the P0 to P3 of the object and odometry sets.
 * Cameras 0 and 1 are the grey pair, 2 and 3 the colour pair. */
#include <stdio.h>
#include <string.h>

#include "rig/files/formats.h"

static bool has_numbers(calib_document *document, int file, const char *names)
{
    const calib_entry *entry = bm_calib_find(document, file, names);
    return entry && entry->count > 0;
}

/* OpenCV's users number their projections too, from 0 or 1, but keep the lenses beside them. */
bool bm_calib_is_kitti(calib_document *document, int file)
{
    if (has_numbers(document, file, "P_rect_02|P_rect_03|P_rect_00|P_rect_01|K_00"))
        return true;
    return has_numbers(document, file, "P3") &&
           (has_numbers(document, file, "P0") || !has_numbers(document, file, "P1")) &&
           !bm_calib_has_opencv_lenses(document);
}

bool bm_calib_is_part_of_kitti(calib_document *document, int file)
{
    return bm_calib_is_kitti(document, file) ||
           (has_numbers(document, file, "P3|P0|R0_rect|corner_dist") &&
            !bm_calib_has_opencv_lenses(document));
}

/* The raw data's key, or else the short form's. */
static const calib_entry *find_key(calib_document *document, const char *stem, int camera,
                                   bool required)
{
    char names[32];
    if (strcmp(stem, "P") != 0)
        snprintf(names, sizeof names, "%s_0%d", stem, camera);
    else if (bm_calib_find(document, CALIB_ANY_FILE, "P0|P1|P2|P3"))
        snprintf(names, sizeof names, "P%d", camera);
    else
        snprintf(names, sizeof names, "P_rect_0%d", camera);
    return (required ? bm_calib_require : bm_calib_find)(document, CALIB_ANY_FILE, names);
}

static int left_camera(const calib_reading *reading)
{
    calib_document *document = reading->document;
    bool has_colour = find_key(document, "P", 2, false) || find_key(document, "P", 3, false);
    bool has_grey = find_key(document, "P", 0, false) != NULL;
    return has_grey && (!has_colour || reading->choices & BMATCH_KITTI_GREY) ? 0 : 2;
}

/* A second model, for the "unsynced and unrectified" images. */
static void read_raw_model(calib_reading *reading, int left)
{
    calib_document *document = reading->document;
    camera_calibration *calibration = reading->calibration;
    camera_model *raw = &calibration->models[calibration->model_count++];
    *raw = calibration->models[0];
    raw->rectified_size = raw->size;
    raw->size = bm_calib_size(document, find_key(document, "S", left, true));
    for (int side = 0; side < 2; side++) {
        camera_eye *eye = &raw->eyes[side];
        eye->lens.pinhole =
            bm_calib_pinhole(document, find_key(document, "K", left + side, true), 9);
        bm_calib_distortion(document, find_key(document, "D", left + side, true), NULL, &eye->lens);
        eye->rotation =
            bm_calib_rotation(document, find_key(document, "R_rect", left + side, true));
    }
}

static bool has_raw_model(calib_document *document, int left)
{
    static const char *const stems[] = {"S", "S_rect", "K", "D", "R_rect"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (!find_key(document, stems[i], left, false) ||
            !find_key(document, stems[i], left + 1, false))
            return false;
    return true;
}

void bm_calib_read_kitti(calib_reading *reading)
{
    calib_document *document = reading->document;
    camera_calibration *calibration = reading->calibration;
    const int left = left_camera(reading);
    calibration->format = "kitti";
    calibration->unit = "m";
    snprintf(calibration->note, sizeof calibration->note, "KITTI's cameras %d and %d", left,
             left + 1);
    const calib_entry *projections[2];
    for (int side = 0; side < 2; side++)
        projections[side] = find_key(document, "P", left + side, true);
    bm_calib_set_projections(reading, projections);
    const calib_entry *size = find_key(document, "S_rect", left, false);
    calibration->models[0].size =
        size ? bm_calib_size(document, size) : bm_calib_find_size(document, CALIB_ANY_FILE);
    if (has_raw_model(document, left))
        read_raw_model(reading, left);
}
