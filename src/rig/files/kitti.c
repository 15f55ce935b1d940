/* KITTI: calib_cam_to_cam.txt of the raw data, and the P0 to P3 of the object and odometry sets.
 * Cameras 0 and 1 are the grey pair, 2 and 3 the colour pair. */
#include <stdio.h>
#include <string.h>

#include "rig/files/formats.h"

static bool has_numbers(calib_document *document, int file, const char *names)
{
    const calib_entry *entry = calib_find(document, file, names);
    return entry && entry->count > 0;
}

/* OpenCV's users number their projections too, from 0 or 1, but keep the lenses beside them. */
bool calib_is_kitti(calib_document *document, int file)
{
    if (has_numbers(document, file, "P_rect_02|P_rect_03|P_rect_00|P_rect_01|K_00"))
        return true;
    return has_numbers(document, file, "P3") &&
           (has_numbers(document, file, "P0") || !has_numbers(document, file, "P1")) &&
           !calib_has_opencv_lenses(document);
}

bool calib_is_part_of_kitti(calib_document *document, int file)
{
    return calib_is_kitti(document, file) ||
           (has_numbers(document, file, "P3|P0|R0_rect|corner_dist") &&
            !calib_has_opencv_lenses(document));
}

/* The raw data's key, or else the short form's. */
static const calib_entry *find_key(calib_document *document, const char *stem, int camera,
                                   bool required)
{
    char names[32];
    if (strcmp(stem, "P") != 0)
        snprintf(names, sizeof names, "%s_0%d", stem, camera);
    else if (calib_find(document, CALIB_ANY_FILE, "P0|P1|P2|P3"))
        snprintf(names, sizeof names, "P%d", camera);
    else
        snprintf(names, sizeof names, "P_rect_0%d", camera);
    return (required ? calib_require : calib_find)(document, CALIB_ANY_FILE, names);
}

/* Only the folder's name, as KITTI gives it, tells the pairs apart. */
static bool is_grey_folder(const char *path)
{
    for (const char *at = path; at && (at = strstr(at, "image_0")) != NULL; at++) {
        char next = at[strlen("image_") + strspn(at + strlen("image_"), "0")];
        if (next == '/' || next == '\0')
            return true;
    }
    return false;
}

static int left_camera(const calib_reading *reading)
{
    calib_document *document = reading->document;
    bool has_colour = find_key(document, "P", 2, false) || find_key(document, "P", 3, false);
    bool has_grey = find_key(document, "P", 0, false) != NULL;
    return has_grey && (!has_colour || is_grey_folder(reading->left_input)) ? 0 : 2;
}

/* A second model, for the "unsynced and unrectified" images. */
static void read_raw_model(calib_reading *reading, int left)
{
    calib_document *document = reading->document;
    camera_calibration *calibration = reading->calibration;
    camera_model *raw = &calibration->models[calibration->model_count++];
    *raw = calibration->models[0];
    raw->rectified_size = raw->size;
    raw->size = calib_size(document, find_key(document, "S", left, true));
    for (int side = 0; side < 2; side++) {
        camera_eye *eye = &raw->eyes[side];
        eye->lens.pinhole = calib_pinhole(document, find_key(document, "K", left + side, true), 9);
        calib_distortion(document, find_key(document, "D", left + side, true), NULL, &eye->lens);
        eye->rotation = calib_rotation(document, find_key(document, "R_rect", left + side, true));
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

void calib_read_kitti(calib_reading *reading)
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
    calib_set_projections(reading, projections);
    const calib_entry *size = find_key(document, "S_rect", left, false);
    calibration->models[0].size =
        size ? calib_size(document, size) : calib_find_size(document, CALIB_ANY_FILE);
    if (has_raw_model(document, left))
        read_raw_model(reading, left);
}
