/* Where a ray meets the sensor. Only + - * / and sqrt are used, never libm's functions, which
 * round differently from one system to the next. */
#ifndef BM_RIG_LENS_H
#define BM_RIG_LENS_H

#include <stdbool.h>

#include "rig/matrix.h"

/* In pixels; whole coordinates are the centres of pixels. */
typedef struct camera_pinhole {
    double fx, fy, cx, cy, skew;
} camera_pinhole;

enum { CAMERA_COEFFICIENTS = 12 };

typedef struct camera_lens {
    camera_pinhole pinhole;
    bool equidistant;
    /* Equidistant: k1 to k4. Otherwise OpenCV's order: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4. */
    double k[CAMERA_COEFFICIENTS];
} camera_lens;

bool bm_camera_lens_distorts(const camera_lens *lens);

/* The tangent of the widest angle that the model describes. Past it the polynomial folds back, and
 * would show parts of the image a second time. */
double bm_camera_lens_reach(const camera_lens *lens);

/* False for a ray beyond `reach`. */
bool bm_camera_project(const camera_lens *lens, double reach, vector ray, double *x, double *y);

#endif
