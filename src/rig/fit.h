/* A calibration made to fit the images at hand. */
#ifndef BM_RIG_FIT_H
#define BM_RIG_FIT_H

#include "rig/model.h"

typedef struct camera_fit {
    camera_model model; /* with both sizes and both views */
    double scale;
    bool rectifies;
    char note[2 * CAMERA_TEXT_SIZE], warning[2 * CAMERA_TEXT_SIZE];
} camera_fit;

/* `name` is the image's, for messages. */
bool camera_fit_to_size(const camera_calibration *calibration, camera_size size, const char *name,
                        camera_fit *fit, io_error *error);

#endif
