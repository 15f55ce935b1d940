/* A calibration made to fit the images at hand. */
#ifndef BM_RIG_FIT_H
#define BM_RIG_FIT_H

#include "rig/model.h"

typedef struct camera_fit {
    camera_model model; /* with both sizes and both views */
    double scale;
    bool rectifies, from_focal;
    char note[2 * CAMERA_TEXT_SIZE], warning[2 * CAMERA_TEXT_SIZE];
} camera_fit;

/* A size of 0 by 0 is one that is unknown: what depends on it is then NaN in the geometry. */
bmatch_status bm_camera_fit_to_size(bmatch_context *context, const camera_calibration *calibration,
                                    camera_size size, camera_fit *fit);

/* Its sentences are the fit's own. */
bmatch_geometry bm_camera_geometry(const camera_calibration *calibration, const camera_fit *fit);

#endif
