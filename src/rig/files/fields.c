#include "rig/files/fields.h"

#include <string.h>

camera_pinhole bm_calib_pinhole(calib_document *document, const calib_entry *entry, int count)
{
    const double *m = bm_calib_numbers(document, entry, count);
    camera_pinhole pinhole = {m[0], m[1], m[2], m[3], 0};
    if (count > 4) {
        const double *second = m + count / 3, *third = second + count / 3;
        pinhole = (camera_pinhole){m[0], second[1], m[2], second[2], m[1]};
        if (fabs(second[0]) + fabs(third[0]) + fabs(third[1]) + fabs(third[2] - 1) > 1e-6)
            bm_calib_blame(document, entry,
                           "is not a camera matrix, whose rows start fx 0 cx, 0 fy cy and 0 0 1; "
                           "if it is transposed, write it by rows");
    }
    if (pinhole.fx < 1 || pinhole.fy < 1)
        bm_calib_blame(document, entry, "has a focal length of %g; it must be positive, in pixels",
                       fmin(pinhole.fx, pinhole.fy));
    return pinhole;
}

static bool is_equidistant(calib_document *document, const calib_entry *model)
{
    if (bm_calib_word_is(model, "equidistant|equi|fisheye|kannala_brandt|kannala_brandt8|kb4"))
        return true;
    if (!bm_calib_word_is(model, "plumb_bob|rational_polynomial|rational|radial-tangential|radtan|"
                                 "radial|brown_conrady|pinhole|none"))
        bm_calib_blame(document, model,
                       "is \"%s\"; the models known are radial-tangential (plumb_bob), "
                       "rational_polynomial and equidistant",
                       model->word);
    return false;
}

void bm_calib_distortion(calib_document *document, const calib_entry *coefficients,
                         const calib_entry *model, camera_lens *lens)
{
    const int count = coefficients->count;
    const double *k = bm_calib_numbers(document, coefficients, count);
    lens->equidistant = model && is_equidistant(document, model);
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        bm_calib_blame(document, coefficients, "has %d numbers, but needs 4, 5, 8, 12 or 14",
                       count);
    for (int i = lens->equidistant ? 4 : CAMERA_COEFFICIENTS; i < CALIB_MAX_NUMBERS; i++)
        if (k[i] != 0)
            bm_calib_blame(document, coefficients, "%s",
                           lens->equidistant ? "has more than the equidistant model's 4 numbers"
                                             : "describes a tilted sensor, which is not supported; "
                                               "calibrate without CALIB_TILTED_MODEL");
    memcpy(lens->k, k, sizeof lens->k);
}

/* Rodrigues' formula, by its series so that it rounds alike everywhere. Up to a whole turn. */
static matrix rotation_about(vector axis)
{
    matrix rotation = MATRIX_IDENTITY;
    for (int row = 0; row < 3; row++) {
        vector term = rotation.rows[row];
        for (int n = 1; n < 40; n++) {
            term = vector_scale(vector_cross(term, axis), 1.0 / n);
            rotation.rows[row] = vector_add(rotation.rows[row], 1, term);
        }
    }
    return rotation;
}

static matrix matrix_of(const double *m, int columns)
{
    matrix result;
    for (int row = 0; row < 3; row++, m += columns)
        result.rows[row] = (vector){m[0], m[1], m[2]};
    return result;
}

static matrix checked_rotation(calib_document *document, const calib_entry *entry, matrix rotation)
{
    const vector *rows = rotation.rows;
    matrix square = matrix_times_transpose(&rotation, &rotation);
    if (!(matrix_distance_from_identity(&square) < 0.01) ||
        vector_dot(vector_cross(rows[0], rows[1]), rows[2]) < 0)
        bm_calib_blame(document, entry,
                       "does not hold a rotation; check its numbers and their signs");
    return rotation;
}

matrix bm_calib_rotation(calib_document *document, const calib_entry *entry)
{
    const double *m = bm_calib_numbers(document, entry, entry->count == 3 ? 3 : 9);
    return checked_rotation(document, entry,
                            entry->count == 3 ? rotation_about((vector){m[0], m[1], m[2]})
                                              : matrix_of(m, 3));
}

calib_transform bm_calib_rigid_transform(calib_document *document, const calib_entry *entry)
{
    const double *m = bm_calib_numbers(document, entry, entry->count == 12 ? 12 : 16);
    if (m[12] != 0 || m[13] != 0 || m[14] != 0)
        bm_calib_blame(document, entry,
                       "must end in 0 0 0 1; if it is transposed, write it by rows");
    return (calib_transform){checked_rotation(document, entry, matrix_of(m, 4)),
                             {m[3], m[7], m[11]}};
}

static int side_of(calib_document *document, const calib_entry *entry, int count, int index)
{
    double side = bm_calib_numbers(document, entry, count)[index];
    if (side >= 1 && side <= BMATCH_MAX_SIDE && side == floor(side))
        return (int)side;
    bm_calib_blame(document, entry, "holds %g, but an image has 1 to %d whole pixels a side", side,
                   BMATCH_MAX_SIDE);
    return 0;
}

camera_size bm_calib_size(calib_document *document, const calib_entry *entry)
{
    if (!entry)
        return (camera_size){0, 0};
    int width = side_of(document, entry, 2, 0);
    return (camera_size){width, side_of(document, entry, 2, 1)};
}

camera_size bm_calib_find_size(calib_document *document, int file)
{
    static const char *const names[2] = {
        "image_width|width|img_width|image_size.width|left.width|camera.width",
        "image_height|height|img_height|image_size.height|left.height|camera.height"};
    if (!bm_calib_find(document, file, names[0]) && !bm_calib_find(document, file, names[1]))
        return bm_calib_size(document,
                             bm_calib_find(document, file, "image_size|img_size|resolution"));
    int width = side_of(document, bm_calib_require(document, file, names[0]), 1, 0);
    return (camera_size){width,
                         side_of(document, bm_calib_require(document, file, names[1]), 1, 0)};
}

camera_size bm_calib_common_size(calib_document *document, camera_size left, camera_size right)
{
    if (left.width && right.width && !camera_same_size(left, right))
        bm_calib_blame_file(
            document, CALIB_ANY_FILE,
            "the left camera is calibrated at %dx%d and the right one at %dx%d; both "
            "must have one size",
            left.width, left.height, right.width, right.height);
    return left.width ? left : right;
}
