/* A stereo rig: from calibration files to rectified views, metric depth and a point cloud.
 *
 * Parse a calibration once, prepare a rig from it for the images' size, then use the rig from any
 * number of threads: nothing below changes it. Nothing here prints, exits or opens a file. */
#ifndef BM_RIG_RIG_H
#define BM_RIG_RIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bmatch.h"
#include "io/error.h"
#include "io/image.h"

typedef enum camera_side { CAMERA_LEFT, CAMERA_RIGHT } camera_side;

/* ---- The calibration, whatever the images' size ---- */

typedef struct camera_calibration camera_calibration;

/* Some OpenCV scripts store their remap tables beside the matrices. */
enum { CAMERA_MAX_FILES = 4, CAMERA_MAX_FILE_SIZE = 1 << 27 };

/* The contents of a calibration file: up to CAMERA_MAX_FILE_SIZE bytes. */
typedef struct camera_file {
    const char *name; /* for messages */
    const uint8_t *bytes;
    size_t size;
} camera_file;

typedef struct camera_files {
    camera_file list[CAMERA_MAX_FILES]; /* each --calib, in order */
    int count;                          /* at least 1 */
    const char *unit;                   /* --calib-unit: "m", "cm", "mm", or NULL */
    const char *left_input; /* the left input's path, or NULL: it tells KITTI's grey pair */
    bool swap; /* exchange the cameras if the baseline says that the first is the right one */
} camera_files;

/* NULL on failure. Nothing in `files` need outlast the call. The locale plays no part. */
camera_calibration *camera_parse(const camera_files *files, io_error *error);

/* --focal, --baseline and --doffs: a rectified rig with its principal point mid-image. */
camera_calibration *camera_from_numbers(double focal, double baseline, double doffs,
                                        io_error *error);

/* NULL is allowed. */
void camera_free_calibration(camera_calibration *calibration);

/* ---- The rig, for one size of image ---- */

typedef struct camera_rig camera_rig;

/* Scales the calibration to images of this size, or refuses them, and builds the tables. NULL on
 * failure. `name` is the left image's, for messages. The rig does not need the calibration later.
 */
camera_rig *camera_prepare(const camera_calibration *calibration, int width, int height,
                           const char *name, io_error *error);

/* NULL is allowed. */
void camera_free_rig(camera_rig *rig);

/* All lengths in pixels are those of the rectified views. */
typedef struct camera_figures {
    const char *format; /* "middlebury", "kitti", "opencv", "ros", "euroc", "kalibr", "options" */
    const char *unit;   /* of the file's lengths: "m", "cm" or "mm" */
    bool unit_assumed;  /* neither the format nor --calib-unit says so: it was inferred */
    bool rectifies;     /* false where the images are rectified already, and are used as they are */
    int input_width, input_height; /* what the rig was prepared for */
    int width, height;             /* the rectified views, and so every output */
    double scale;                  /* the images' width over the calibration's */
    double focal, focal_y;         /* pixels */
    double cx, cy;                 /* the left view's principal point */
    double doffs;                  /* the right view's cx minus the left one's */
    double baseline;               /* metres */
    const char *note;              /* a sentence on a choice made for the user, or NULL */
    const char *warning;           /* a sentence on what looks wrong, or NULL */
} camera_figures;

/* Lasts as long as the rig. */
const camera_figures *camera_get_figures(const camera_rig *rig);

/* ---- Rectification ---- */

/* For a rig that `rectifies`. Undistorts and rectifies the luma, and the colours where `raw` has
 * them. `raw` has the input size; its luma may have any stride. `rectified` is resized as by
 * io_resize_image. */
bool camera_rectify(const camera_rig *rig, camera_side side, const io_image *raw,
                    io_image *rectified, io_error *error);

/* For bmatch_attach: a U8 plane that is 0 where the rectified view shows nothing of the raw one.
 * NULL where there is no such pixel. Lasts as long as the rig. */
const bmatch_plane *camera_view_mask(const camera_rig *rig, camera_side side);

/* Carries a user's U8 mask, drawn on the raw view, over to the rectified one. The result includes
 * the view's own mask, and is attached in its place. */
bool camera_rectify_mask(const camera_rig *rig, camera_side side, const bmatch_plane *raw,
                         io_image *rectified, io_error *error);

/* ---- Depth ---- */

/* The depths to keep, in metres and inclusive. An open end is infinite. */
typedef struct camera_depth_range {
    double min, max;
} camera_depth_range;

/* F32 to F32, for the map of either view: metres along the optical axis. Unknown, what is not
 * `kept`, and what lies at or beyond infinity, is NaN. The planes may be the same. */
void camera_depth(const camera_rig *rig, camera_depth_range kept, const bmatch_plane *disparity,
                  const bmatch_plane *depth);

/* Start from {0}; building a cloud again reuses its memory. As io_write_cloud takes it. */
typedef struct camera_cloud {
    float *xyz; /* metres from the rectified left camera: x right, y down, z forward */
    uint8_t *rgb;
    size_t count, capacity;
} camera_cloud;

/* A point for each matched pixel whose depth is `kept`. `disparity` (F32), `states`
 * (BMATCH_PIXEL_STATE) and the rectified `view`, whose luma stands in for missing colours, all
 * belong to `side`. */
bool camera_build_cloud(const camera_rig *rig, camera_depth_range kept, camera_side side,
                        const bmatch_plane *disparity, const bmatch_plane *states,
                        const io_image *view, camera_cloud *cloud, io_error *error);

/* Leaves {0}. */
void camera_free_cloud(camera_cloud *cloud);

#endif
