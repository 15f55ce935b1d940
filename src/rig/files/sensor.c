/* EuRoC's and Kimera's sensor.yaml, a file per camera, and the camera chain of Kalibr, which made
 * them. They describe a camera by the same keys. */
#include <stdio.h>

#include "rig/files/formats.h"

/* Where a camera's keys are. */
typedef struct scope {
    calib_document *document;
    int file;
    const char *prefix;
} scope;

static const calib_entry *find_key(scope scope, const char *name, const char *other, bool required)
{
    char names[2 * CALIB_KEY_SIZE];
    snprintf(names, sizeof names, "%s%s|%s%s", scope.prefix, name, scope.prefix,
             other ? other : name);
    return (required ? bm_calib_require : bm_calib_find)(scope.document, scope.file, names);
}

static camera_size read_camera(scope scope, camera_lens *lens)
{
    calib_document *document = scope.document;
    const calib_entry *kind = find_key(scope, "camera_model", NULL, false);
    if (kind && !bm_calib_word_is(kind, "pinhole"))
        bm_calib_blame(
            document, kind,
            "is \"%s\", but only pinhole is supported; for a fisheye lens, calibrate with "
            "the equidistant distortion model",
            kind->word);
    lens->pinhole = bm_calib_pinhole(document, find_key(scope, "intrinsics", NULL, true), 4);
    const calib_entry *model = find_key(scope, "distortion_model", NULL, true);
    if (!bm_calib_word_is(model, "none"))
        bm_calib_distortion(document,
                            find_key(scope, "distortion_coefficients", "distortion_coeffs", true),
                            model, lens);
    return bm_calib_size(document, find_key(scope, "resolution", NULL, false));
}

static void read_cameras(calib_reading *reading, const char *format, const scope scopes[2])
{
    camera_model *model = &reading->calibration->models[0];
    reading->calibration->format = format;
    reading->calibration->unit = "m";
    camera_size left = read_camera(scopes[0], &model->eyes[0].lens);
    camera_size right = read_camera(scopes[1], &model->eyes[1].lens);
    model->size = bm_calib_common_size(reading->document, left, right);
}

bool bm_calib_is_euroc(calib_document *document)
{
    for (int file = 0; file < document->file_count; file++) {
        const calib_entry *intrinsics = bm_calib_find(document, file, "intrinsics");
        if (bm_calib_find(document, file, "T_BS") || (intrinsics && intrinsics->count == 4))
            return true;
    }
    return false;
}

void bm_calib_read_euroc(calib_reading *reading)
{
    calib_document *document = reading->document;
    for (int file = 0; file < document->file_count; file++)
        bm_calib_require(document, file, "T_BS");
    scope scopes[2];
    const calib_entry *key = NULL;
    calib_transform to_body[2];
    for (int side = 0; side < 2; side++) {
        scopes[side] = (scope){document, bm_calib_file_of_side(document, "T_BS", side), ""};
        key = find_key(scopes[side], "T_BS", NULL, true);
        to_body[side] = bm_calib_rigid_transform(document, key);
    }
    read_cameras(reading, "euroc", scopes);
    const matrix left = matrix_transpose(&to_body[0].rotation);
    const matrix right = matrix_transpose(&to_body[1].rotation);
    vector offset = vector_add(to_body[0].translation, -1, to_body[1].translation);
    bm_calib_set_extrinsics(
        reading, key,
        (calib_transform){matrix_times_transpose(&right, &left), matrix_apply(&right, offset)});
}

bool bm_calib_is_kalibr(calib_document *document)
{
    return bm_calib_find(document, CALIB_ANY_FILE, "cam0.intrinsics|cam1.T_cn_cnm1") != NULL;
}

void bm_calib_read_kalibr(calib_reading *reading)
{
    calib_document *document = reading->document;
    const scope scopes[2] = {{document, CALIB_ANY_FILE, "cam0."},
                             {document, CALIB_ANY_FILE, "cam1."}};
    read_cameras(reading, "kalibr", scopes);
    const calib_entry *key = find_key(scopes[1], "T_cn_cnm1", NULL, true);
    bm_calib_set_extrinsics(reading, key, bm_calib_rigid_transform(document, key));
}
