/* What every calibration format is read into. */
#ifndef BM_RIG_MODEL_H
#define BM_RIG_MODEL_H

#include "bmatch.h"
#include "rig/lens.h"

typedef struct camera_size {
    int width, height; /* 0 where the file does not say */
} camera_size;

static inline bool camera_same_size(camera_size a, camera_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* One camera, and the ideal one that rectification puts in its place. */
typedef struct camera_eye {
    camera_lens lens;
    matrix rotation;     /* from the camera's axes to the rectified ones */
    camera_pinhole view; /* all 0 until the file or bm_camera_choose_views gives it */
} camera_eye;

/* The two views differ at most in cx. */
typedef struct camera_model {
    camera_size size, rectified_size;
    camera_eye eyes[2];
    bool fixed_size;  /* it is not scaled for other images */
    const char *note; /* for the user, when this model is taken; or NULL */
} camera_model;

enum { CAMERA_TEXT_SIZE = 512 };

typedef struct camera_calibration {
    camera_model models[2]; /* KITTI's rectified and raw images; ROS's roi and full sensor */
    int model_count;
    double baseline; /* in the file's unit until that is settled, then in metres */
    const char *format;
    const char *unit; /* as the format defines it, or NULL, until it is settled */
    bool unit_assumed;
    bool from_focal; /* and a baseline, rather than from cameras or files */
    bool centred;    /* the principal points count from the middle of the image */
    char source[CAMERA_TEXT_SIZE], note[CAMERA_TEXT_SIZE], warning[CAMERA_TEXT_SIZE];
} camera_calibration;

/* Appends a clause to a note of `size` bytes. */
void bm_camera_add_note(char *note, size_t size, const char *clause);

/* For an image with `x` and `y` times as many pixels across and down. */
void bm_camera_scale_pinhole(camera_pinhole *pinhole, double x, double y);

/* An eye whose images are rectified already. */
static inline camera_eye camera_ideal_eye(camera_pinhole view)
{
    return (camera_eye){.lens = {.pinhole = view}, .rotation = MATRIX_IDENTITY, .view = view};
}

/* Whether rectifying would leave the eye's image as it is. */
bool bm_camera_eye_is_ideal(const camera_eye *eye);

/* Turns both eyes to face the same way, square to the baseline. `rotation` takes the left camera's
 * axes to the right one's, and `right_centre` is in the left camera's axes. */
void bm_camera_align_eyes(camera_model *model, const matrix *rotation, vector right_centre);

/* For aligned eyes and a known size: the widest view that both images fill, though never a
 * narrower one than the lenses have at their centres. */
void bm_camera_choose_views(camera_model *model);

/* The place in the raw image that rectified pixel (x, y) shows; false where that is outside. */
bool bm_camera_trace_back(const camera_eye *eye, camera_size raw, double reach, double x, double y,
                          double source[2]);

#endif
