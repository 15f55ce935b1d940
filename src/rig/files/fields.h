/* The values that the formats have in common, read and checked. */
#ifndef BM_RIG_FILES_FIELDS_H
#define BM_RIG_FILES_FIELDS_H

#include "rig/files/document.h"
#include "rig/model.h"

/* From fx, fy, cx, cy, a 3x3 camera matrix or a 3x4 projection: `count` is 4, 9 or 12. */
camera_pinhole bm_calib_pinhole(calib_document *document, const calib_entry *entry, int count);

/* Sets a lens's model and coefficients. `model` names it, or is NULL for OpenCV's usual one. */
void bm_calib_distortion(calib_document *document, const calib_entry *coefficients,
                         const calib_entry *model, camera_lens *lens);

/* From a 3x3 matrix or a rotation vector. */
matrix bm_calib_rotation(calib_document *document, const calib_entry *entry);

/* Maps p to rotation p + translation. */
typedef struct calib_transform {
    matrix rotation;
    vector translation;
} calib_transform;

/* From a 4x4 or 3x4 matrix. */
calib_transform bm_calib_rigid_transform(calib_document *document, const calib_entry *entry);

/* From a pair of numbers; {0} for NULL. */
camera_size bm_calib_size(calib_document *document, const calib_entry *entry);

/* From whichever of the usual keys the file has; {0} without any. */
camera_size bm_calib_find_size(calib_document *document, int file);

/* The size that the files of both cameras give. */
camera_size bm_calib_common_size(calib_document *document, camera_size left, camera_size right);

#endif
