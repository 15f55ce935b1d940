/* OpenCV's FileStorage and ROS's camera_info. OpenCV fixes no names, so each matrix is sought under
 * the usual ones: marked with its side, or unmarked in a file per camera. */
#include <stdio.h>
#include <string.h>

#include "rig/files/formats.h"

#define CAMERA_MATRIX                                                                              \
    "camera_matrix|K|M|mtx|CM|camera_mat|cam_matrix|intrinsics|intrinsic|intrinsic_matrix"
#define DISTORTION                                                                                 \
    "distortion_coefficients|D|dist_coeffs|dist_coeff|dist_coefs|dist_coefficients|dist|"          \
    "distortion|distortion_coeffs"
#define RECTIFICATION "rectification_matrix|R|rect|rectification|rect_matrix|R_rect"
#define PROJECTION "projection_matrix|P|proj|projection|proj_matrix"
#define ROTATION "R|rotation|rotation_matrix|rot|om|stereo_R|R_stereo"
#define TRANSLATION "T|translation|translation_vector|translation_matrix|trans|stereo_T|T_stereo"
#define MODEL "distortion_model|dist_model"

/* The keys of one camera. Those not found are NULL. */
typedef struct camera_keys {
    int file; /* CALIB_ANY_FILE unless the camera has its own */
    const calib_entry *matrix, *distortion, *model, *rectification, *projection;
} camera_keys;

/* Tries each of the stems with the mark behind it and before it. */
static const calib_entry *find_marked(calib_document *document, const char *stems, const char *mark)
{
    const calib_entry *entry = NULL;
    while (*stems && !entry) {
        char names[2 * CALIB_KEY_SIZE];
        int length = (int)strcspn(stems, "|");
        snprintf(names, sizeof names, "%.*s%s|%s%.*s", length, stems, mark, mark, length, stems);
        entry = bm_calib_find(document, CALIB_ANY_FILE, names);
        stems += length + (stems[length] == '|');
    }
    return entry;
}

static const calib_entry *find_sided(calib_document *document, const char *stems, int side)
{
    static const char *const marks[][2] = {
        {"1", "2"}, {"left", "right"}, {"L", "R"}, {"camera1", "camera2"}, {"cam0", "cam1"}};
    const calib_entry *entry = NULL;
    if (find_marked(document, stems, "0"))
        return find_marked(document, stems, side ? "1" : "0");
    for (size_t i = 0; !entry && i < sizeof marks / sizeof *marks; i++)
        entry = find_marked(document, stems, marks[i][side]);
    return entry;
}

static bool has_file_per_camera(calib_document *document)
{
    for (int file = 0; file < document->file_count; file++)
        if (bm_calib_find(document, file, CAMERA_MATRIX "|projection_matrix"))
            return true;
    return false;
}

static camera_keys find_marked_keys(calib_document *document, int side)
{
    camera_keys keys = {.file = CALIB_ANY_FILE};
    keys.matrix = find_sided(document, CAMERA_MATRIX, side);
    keys.distortion = find_sided(document, DISTORTION, side);
    keys.rectification = find_sided(document, RECTIFICATION, side);
    keys.projection = find_sided(document, PROJECTION, side);
    keys.model = find_sided(document, MODEL, side);
    return keys;
}

static camera_keys find_keys(calib_document *document, int side)
{
    camera_keys keys = find_marked_keys(document, side);
    if (!keys.matrix && has_file_per_camera(document)) {
        keys.file = bm_calib_file_of_side(document, CAMERA_MATRIX, side);
        keys.matrix = bm_calib_require(document, keys.file, CAMERA_MATRIX);
        keys.distortion = bm_calib_find(document, keys.file, DISTORTION);
        if (bm_calib_find(document, keys.file, PROJECTION "|rectification_matrix")) {
            keys.projection = bm_calib_require(document, keys.file, PROJECTION);
            keys.rectification = bm_calib_require(document, keys.file, RECTIFICATION);
        }
    }
    if (!keys.model)
        keys.model = bm_calib_find(document, keys.file, MODEL);
    return keys;
}

/* Names a missing key after the other camera's, where that has a mark that can be turned. */
static void blame_missing(calib_document *document, const camera_keys *keys, int side,
                          const char *what, const char *usual, const calib_entry *other)
{
    char name[CALIB_KEY_SIZE];
    snprintf(name, sizeof name, "%s%d", usual, side + 1);
    const int last = other ? (int)strlen(other->key) - 1 : -1;
    if (last >= 0 && (other->key[last] == '2' - side || (side && other->key[last] == '0'))) {
        memcpy(name, other->key, sizeof name);
        name[last] = (char)(name[last] + (side ? 1 : -1));
    }
    bm_calib_blame_file(document, keys->file, "the %s camera's %s (%s) is missing or empty%s",
                        side ? "right" : "left", what,
                        keys->file == CALIB_ANY_FILE ? name : "distortion_coefficients",
                        other || document->file_count > 1
                            ? ""
                            : "; if it is in a second file, give --calib for that too");
}

/* cv::fisheye writes four coefficients, and so may the usual model: only a key can tell. */
static void read_distortion(calib_reading *reading, const camera_keys *keys, camera_lens *lens)
{
    static const calib_entry equidistant = {.word = "equidistant"};
    calib_document *document = reading->document;
    const calib_entry *flag =
        bm_calib_find(document, keys->file, "fisheye_model|fisheye|is_fisheye");
    bool flagged = flag && (flag->numbers[0] != 0 || bm_calib_word_is(flag, "true|yes"));
    bm_calib_distortion(document, keys->distortion, flagged ? &equidistant : keys->model, lens);
    if (!flag && !keys->model && keys->distortion->count == 4 && bm_camera_lens_distorts(lens))
        snprintf(reading->calibration->warning, CAMERA_TEXT_SIZE,
                 "%.300s: %.40s was read as k1, k2, p1, p2; add the key distortion_model with the "
                 "value equidistant if the lens is a fisheye, or else plumb_bob",
                 document->names[keys->distortion->file], keys->distortion->key);
}

static void read_lenses(calib_reading *reading, const camera_keys keys[2])
{
    calib_document *document = reading->document;
    for (int side = 0; side < 2; side++) {
        const camera_keys *own = &keys[side], *other = &keys[!side];
        camera_lens *lens = &reading->calibration->models[0].eyes[side].lens;
        if (!own->matrix)
            blame_missing(document, own, side, "matrix", "M", other->matrix);
        else
            lens->pinhole = bm_calib_pinhole(document, own->matrix, 9);
        if (!own->distortion)
            blame_missing(document, own, side, "distortion", "D", other->distortion);
        else
            read_distortion(reading, own, lens);
    }
}

static void read_extrinsics(calib_reading *reading)
{
    calib_document *document = reading->document;
    if (!bm_calib_find(document, CALIB_ANY_FILE, ROTATION "|" TRANSLATION))
        bm_calib_blame_file(document, CALIB_ANY_FILE,
                            "the keys R and T, which place the right camera, are missing; if they "
                            "are in another file, give --calib for that too");
    const calib_entry *key = bm_calib_require(document, CALIB_ANY_FILE, TRANSLATION);
    const double *t = bm_calib_numbers(document, key, 3);
    matrix rotation =
        bm_calib_rotation(document, bm_calib_require(document, CALIB_ANY_FILE, ROTATION));
    bm_calib_set_extrinsics(reading, key, (calib_transform){rotation, {t[0], t[1], t[2]}});
}

/* A file that has both must be sound in both: an edit to T alone would otherwise go unnoticed. */
static void read_projections(calib_reading *reading, const camera_keys keys[2])
{
    calib_document *document = reading->document;
    camera_calibration *calibration = reading->calibration;
    const calib_entry *translation = bm_calib_find(document, CALIB_ANY_FILE, TRANSLATION);
    if (translation && keys[0].file == CALIB_ANY_FILE) {
        const double *t = bm_calib_numbers(document, translation, 3);
        bm_calib_set_baseline(reading, translation, (vector){-t[0], -t[1], -t[2]});
    }
    const double length = calibration->baseline;
    bm_calib_set_projections(reading,
                             (const calib_entry *[]){keys[0].projection, keys[1].projection});
    if (translation && length > 0 && fabs(calibration->baseline - length) > 0.02 * length)
        bm_calib_blame(document, translation,
                       "gives a baseline of %g, but %s gives %g; write both in one unit, and name "
                       "it with --calib-unit",
                       length, keys[1].projection->key, calibration->baseline);
}

/* Q's rows are 1 0 0 -cx, 0 1 0 -cy, 0 0 0 f and 0 0 1/baseline doffs/baseline. */
static void read_reprojection(calib_reading *reading, const calib_entry *key)
{
    const double *q = bm_calib_numbers(reading->document, key, 16);
    if (q[11] < 1 || fabs(q[14]) < 1e-9) {
        bm_calib_blame(reading->document, key, "gives no focal length and baseline");
        return;
    }
    for (int side = 0; side < 2; side++)
        reading->calibration->models[0].eyes[side] =
            camera_ideal_eye((camera_pinhole){q[11], q[11], side * q[15] / q[14] - q[3], -q[7], 0});
    bm_calib_set_baseline(reading, key, (vector){1 / q[14], 0, 0});
}

bool bm_calib_is_opencv(calib_document *document)
{
    return has_file_per_camera(document) || find_sided(document, CAMERA_MATRIX "|" PROJECTION, 0) ||
           find_sided(document, CAMERA_MATRIX "|" PROJECTION, 1) ||
           bm_calib_find(document, CALIB_ANY_FILE, "R|T|Q");
}

/* Whether the file describes images as the cameras take them, rather than rectified ones. */
static bool describes_raw_images(const camera_keys keys[2])
{
    return keys[0].matrix || keys[1].matrix || keys[0].distortion || keys[1].distortion ||
           keys[0].rectification || keys[1].rectification;
}

bool bm_calib_has_opencv_lenses(calib_document *document)
{
    const camera_keys keys[2] = {find_marked_keys(document, 0), find_marked_keys(document, 1)};
    return describes_raw_images(keys);
}

/* The camera's own key, or else one for both. */
static const calib_entry *find_own(calib_document *document, int file, int side, const char *name)
{
    const calib_entry *entry = file == CALIB_ANY_FILE ? find_sided(document, name, side) : NULL;
    return entry ? entry : bm_calib_find(document, file, name);
}

/* Only ROS's roi, which has offsets, is a crop: OpenCV's are the valid part of a view. */
static calib_readout_keys find_readout_keys(calib_document *document, int file, int side)
{
    calib_readout_keys keys = {.x = find_own(document, file, side, "roi.x_offset"),
                               .y = find_own(document, file, side, "roi.y_offset"),
                               .binning_x = find_own(document, file, side, "binning_x"),
                               .binning_y = find_own(document, file, side, "binning_y")};
    if (keys.x || keys.y) {
        keys.width = find_own(document, file, side, "roi.width");
        keys.height = find_own(document, file, side, "roi.height");
    }
    return keys;
}

void bm_calib_read_opencv(calib_reading *reading)
{
    calib_document *document = reading->document;
    camera_model *model = &reading->calibration->models[0];
    camera_keys keys[2];
    for (int side = 0; side < 2; side++)
        keys[side] = find_keys(document, side);
    const bool raw = describes_raw_images(keys);
    const bool projected = keys[0].projection && keys[1].projection;
    const bool ros = projected && keys[0].file != CALIB_ANY_FILE;
    reading->calibration->format = ros ? "ros" : "opencv";
    reading->calibration->unit = ros ? "m" : NULL;
    const calib_entry *reprojection = bm_calib_find(document, CALIB_ANY_FILE, "Q");
    if (projected && (!raw || (keys[0].rectification && keys[1].rectification))) {
        read_projections(reading, keys);
        for (int side = 0; raw && side < 2; side++)
            model->eyes[side].rotation = bm_calib_rotation(document, keys[side].rectification);
        if (raw)
            read_lenses(reading, keys);
    } else if (!raw && reprojection) {
        read_reprojection(reading, reprojection);
    } else {
        read_lenses(reading, keys);
        read_extrinsics(reading);
    }
    camera_size left = bm_calib_find_size(document, keys[0].file);
    model->size = bm_calib_common_size(document, left, bm_calib_find_size(document, keys[1].file));
    calib_readout_keys readout[2];
    for (int side = 0; side < 2; side++)
        readout[side] = find_readout_keys(document, keys[side].file, side);
    bm_calib_apply_readout(reading, readout);
}
