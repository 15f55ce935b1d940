/* bmatch: stereo disparity and motion by SAD/SSD matching on packed 8-bit pixels.
 * SPDX-License-Identifier: BSD-2-Clause
 *
 * The library never prints or exits, and opens no file of the caller's. Contexts are independent:
 * use each from one thread at a time. A NULL context gives BMATCH_ERROR_ARGUMENT, NULL or NaN. See
 * libbmatch(3) for examples. */
#ifndef BMATCH_H
#define BMATCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define BMATCH_API __attribute__((visibility("default")))
#else
#define BMATCH_API
#endif

/* The largest image: pixels along one side, and in all. */
#define BMATCH_MAX_SIDE 32768
#define BMATCH_MAX_PIXELS (1L << 28)

/* Every enumeration keeps its numbers; later versions only append. */

typedef enum bmatch_status {
    BMATCH_OK = 0,
    BMATCH_ERROR_ARGUMENT = 1, /* a plane or a calibration is missing, or does not fit */
    BMATCH_ERROR_OPTION = 2,   /* an unknown option, or a value that it does not take */
    BMATCH_ERROR_MEMORY = 3,   /* the job does not fit in host or device memory */
    BMATCH_ERROR_UNAVAILABLE =
        4,                  /* this machine or build lacks the instruction set, GPU or parser */
    BMATCH_ERROR_DEVICE = 5 /* the GPU's driver failed */
} bmatch_status;

typedef enum bmatch_job { BMATCH_STEREO = 1, BMATCH_MOTION = 2 } bmatch_job;

/* Samples are in the machine's byte order and aligned to their own size. */
typedef enum bmatch_format {
    BMATCH_U8 = 1,
    BMATCH_U16 = 2, /* any depth up to 16 bits, in the high or the low bits */
    BMATCH_U32 = 3,
    BMATCH_F32 = 4,
    BMATCH_F32X2 = 5, /* dx, dy */
    BMATCH_F32X3 = 6, /* x, y, z */

    /* Colour, a byte for each letter in this order. What is matched is the luma, a U8:
     * (9798 R + 19235 G + 3735 B + 16384) >> 15. Alpha plays no part in it. */
    BMATCH_RGB = 7,
    BMATCH_BGR = 8,
    BMATCH_RGBA = 9,
    BMATCH_BGRA = 10,

    /* The same with 16 bits for each letter. Their luma is a U16. */
    BMATCH_RGB16 = 11,
    BMATCH_BGR16 = 12,
    BMATCH_RGBA16 = 13,
    BMATCH_BGRA16 = 14
} bmatch_format;

typedef enum bmatch_memory {
    BMATCH_HOST = 0,
    BMATCH_DEVICE = 1 /* in the primary CUDA context of the GPU that the option "device" names */
} bmatch_memory;

/* An image that the caller owns. Inputs are only read. This layout is final. */
typedef struct bmatch_plane {
    void *data;       /* the top left pixel */
    ptrdiff_t stride; /* bytes from a row to the next, at least a row's own */
    int32_t width;
    int32_t height;
    int32_t format; /* a bmatch_format */
    int32_t memory; /* a bmatch_memory */
} bmatch_plane;

/* ---- Contexts ---- */

/* Options, scratch memory and the report on the last match. */
typedef struct bmatch_context bmatch_context;

/* "MAJOR.MINOR.PATCH" of the library in use. */
BMATCH_API const char *bmatch_version(void);

/* A context with default options, or NULL when memory is short. */
BMATCH_API bmatch_context *bmatch_create(void);

/* Frees the context, its scratch memory and its threads. NULL is allowed. */
BMATCH_API void bmatch_destroy(bmatch_context *context);

/* Why the last failed call failed. Like every string that a context returns, it lasts until the
 * next call on that context. */
BMATCH_API const char *bmatch_message(const bmatch_context *context);

/* ---- Options ---- */

/* Sets an option by the name and value that bmatch(1) takes: ("range", "0:127"). A switch takes
 * "on" or "off". NULL restores the default. A refused value changes nothing. */
BMATCH_API bmatch_status bmatch_set_option(bmatch_context *context, const char *name,
                                           const char *value);

/* An option's value as text, or NULL for an unknown name. A default that depends on the job, the
 * other options or the images reads as the last match resolved it, until an option is set. */
BMATCH_API const char *bmatch_get_option(bmatch_context *context, const char *name);

typedef enum bmatch_option_field {
    BMATCH_OPTION_NAME = 0,   /* "cost" */
    BMATCH_OPTION_VALUES = 1, /* "sad|ssd", "N"; "" for a switch */
    BMATCH_OPTION_HELP = 2    /* one short sentence, with the default */
} bmatch_option_field;

/* Describes the options of a job, counted from 0; NULL past the last. */
BMATCH_API const char *bmatch_describe_option(bmatch_job job, int index, bmatch_option_field field);

/* Says how many pairs this context is about to match, so that the back end "auto" can weigh the
 * GPU's start against the whole run. Without it, "auto" moves to a GPU once the time spent on the
 * CPU would have paid for that start. */
BMATCH_API void bmatch_expect_pairs(bmatch_context *context, int64_t pairs);

/* Names the CUDA stream (a CUstream or cudaStream_t) that later calls queue their work on, behind
 * what it holds already. It must last while it is named. NULL, the default, is a stream of the
 * context's own, which waits for the default stream. Either way, a call returns with its work done.
 */
BMATCH_API bmatch_status bmatch_set_stream(bmatch_context *context, void *stream);

/* ---- Rigs ---- */

/* Two calibrated cameras, and their rectification maps, which are computed once for each size of
 * image. Any number of contexts and threads may share a rig. The functions that make one take a
 * context only for bmatch_message, keep none of their arguments, and give NULL on failure. */
typedef struct bmatch_rig bmatch_rig;

typedef enum bmatch_side { BMATCH_LEFT = 0, BMATCH_RIGHT = 1 } bmatch_side;

typedef enum bmatch_lens {
    BMATCH_RADIAL_TANGENTIAL = 0, /* k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4, as OpenCV's D */
    BMATCH_EQUIDISTANT = 1        /* k1 k2 k3 k4: a fisheye */
} bmatch_lens;

/* This layout is final. */
typedef struct bmatch_camera {
    double matrix[9];      /* K by rows, in pixels */
    double distortion[12]; /* the lens's coefficients, and then zeros */
    int32_t lens;          /* a bmatch_lens */
} bmatch_camera;

/* The contents of a calibration file. This layout is final. */
typedef struct bmatch_file {
    const char *name; /* for messages */
    const void *bytes;
    size_t size;
} bmatch_file;

/* The most files for one rig, and the most bytes in each. */
#define BMATCH_MAX_FILES 4
#define BMATCH_MAX_FILE_SIZE (1L << 27)

/* Bits to combine. */
typedef enum bmatch_rig_choice {
    /* Exchange the cameras if the baseline says that the first is the right one, which is otherwise
     * an error. The views are not exchanged: `left` stays the left one. */
    BMATCH_SWAP_CAMERAS = 1,
    /* Of a KITTI file with both pairs, take the grey cameras (0 and 1), not the colour ones. */
    BMATCH_KITTI_GREY = 2
} bmatch_rig_choice;

/* From raw cameras that were calibrated on images of this size. As in OpenCV, a point p of the
 * first camera's frame is rotation * p + translation in the second one's: by rows, and in metres.
 */
BMATCH_API bmatch_status bmatch_rig_from_cameras(bmatch_context *context,
                                                 const bmatch_camera cameras[2],
                                                 const double rotation[9],
                                                 const double translation[3], int width, int height,
                                                 int choices, bmatch_rig **rig);

/* For rectified views of any size. The baseline is in metres, and the rest in pixels. `centre` is
 * the left view's principal point, or NULL for the middle of the image. */
BMATCH_API bmatch_status bmatch_rig_from_focal(bmatch_context *context, double focal,
                                               double baseline, double doffs,
                                               const double centre[2], bmatch_rig **rig);

/* From files in the formats of bmatch-calibration(5). `unit` is "m", "cm", "mm", or NULL for the
 * one that the format or the baseline's length implies. */
BMATCH_API bmatch_status bmatch_rig_from_files(bmatch_context *context, const bmatch_file *files,
                                               int count, const char *unit, int choices,
                                               bmatch_rig **rig);

/* Gives up the caller's hold on a rig. It lasts while a context has it set. NULL is allowed. */
BMATCH_API void bmatch_release_rig(bmatch_rig *rig);

/* What a rig makes of views of one size. Lengths in pixels are those of the rectified views. Only
 * the library makes these, so later versions may append fields. */
typedef struct bmatch_geometry {
    int32_t raw_width, raw_height;
    int32_t width, height; /* of the rectified views, and so of every output */
    int32_t rectifies;     /* 0 where the views are rectified already, and are used as they are */
    int32_t unit_assumed;  /* 1 where neither the format nor the caller gave the unit */
    double scale;          /* the raw views' width over the calibration's */
    double focal, focal_y;
    double cx, cy;      /* the left view's principal point */
    double doffs;       /* the right view's cx minus the left one's */
    double baseline;    /* metres */
    double rotation[9]; /* by rows, from the raw left camera's frame to the rectified one's */
    double q[16];       /* by rows, as OpenCV's Q: the left view's (x, y, disparity, 1) to metres */
    const char *format; /* "middlebury", "kitti", "opencv", "ros", "euroc", "kalibr" or "options" */
    const char *unit;   /* of the file's lengths: "m", "cm" or "mm" */
    const char *note;   /* a sentence on a choice made for the user, or NULL */
    const char *warning; /* a sentence on what looks wrong, or NULL */
} bmatch_geometry;

/* Fits the rig to raw views of this size, or refuses the size. The result lasts as long as the rig.
 * 0 by 0 stands for the calibrated size. A calibration without one then gives sizes of 0, and NaN
 * for whatever depends on the size. */
BMATCH_API bmatch_status bmatch_rig_geometry(bmatch_context *context, bmatch_rig *rig, int width,
                                             int height, const bmatch_geometry **geometry);

/* Makes bmatch_stereo take raw views and masks, until NULL removes the rig. */
BMATCH_API bmatch_status bmatch_set_rig(bmatch_context *context, bmatch_rig *rig);

/* Rectifies one more image with the context's rig, such as the colours of a view that was matched
 * in grey. Both planes have one format. What the raw image does not show becomes 0. */
BMATCH_API bmatch_status bmatch_rectify(bmatch_context *context, bmatch_side side,
                                        const bmatch_plane *raw, const bmatch_plane *rectified);

/* ---- Matching ---- */

/* Optional inputs and outputs. All but the block costs have the images' size; with a rig, stereo's
 * outputs have the rectified size. No output may overlap another plane. */
typedef enum bmatch_extra {
    BMATCH_LEFT_MASK = 0,     /* stereo, in, U8: pixels that are 0 take no part */
    BMATCH_RIGHT_MASK = 1,    /* likewise */
    BMATCH_CONFIDENCE = 2,    /* stereo, out, U8: 0 where not matched, up to 255 */
    BMATCH_PIXEL_STATE = 3,   /* stereo, out, U8: a bmatch_pixel_state */
    BMATCH_BLOCK_COSTS = 4,   /* motion, out, U32, a value per block: the cost of its vector */
    BMATCH_FLOW = 5,          /* motion, out, F32X2: a vector per pixel */
    BMATCH_PREDICTED = 6,     /* motion, out, A's luma, rebuilt from B by the block vectors */
    BMATCH_FLOW_STATUS = 7,   /* motion, out, U8: a bmatch_pixel_state from MATCHED to AMBIGUOUS */
    BMATCH_BACKWARD_FLOW = 8, /* motion, out, F32X2: the flow from B to A */

    /* Stereo's outputs that need a rig. Depth and points are NaN where the disparity is, at or
     * beyond infinity, and outside the option "depth-range". */
    BMATCH_DEPTH = 9,           /* F32: metres along the optical axis */
    BMATCH_POINTS = 10,         /* F32X3: metres from the rectified left camera, x right, y down and
                                   z forward; also NaN where the pixel is not MATCHED */
    BMATCH_RECTIFIED_LEFT = 11, /* in the view's format, or in that of its luma */
    BMATCH_RECTIFIED_RIGHT = 12
} bmatch_extra;

/* Why a pixel has the value it has. From OCCLUDED to SPECKLE it was rejected: its value comes from
 * its neighbours or, with the option "no-fill", is unknown. */
typedef enum bmatch_pixel_state {
    BMATCH_PIXEL_MATCHED = 0,
    BMATCH_PIXEL_OCCLUDED = 1,    /* a better match takes the same pixel of the other view */
    BMATCH_PIXEL_OUT_OF_VIEW = 2, /* its match lies outside the other view or its mask */
    BMATCH_PIXEL_AMBIGUOUS = 3,   /* nothing to match, a close rival, or weak and contradicted */
    BMATCH_PIXEL_SPECKLE = 4,     /* too few neighbours agree */
    BMATCH_PIXEL_MASKED = 5       /* 0 in its own mask: always unknown */
} bmatch_pixel_state;

/* Makes later matches read or write a plane, until NULL detaches it. The description is copied;
 * the pixels stay the caller's. An output that is not attached is not computed. */
BMATCH_API bmatch_status bmatch_attach(bmatch_context *context, bmatch_extra extra,
                                       const bmatch_plane *plane);

/* Matches two U8, U16 or colour planes of one size, which are rectified unless a rig is set. Pixel
 * (x, y) of the rectified left view appears at (x - d, y) in the right. `disparity` is F32, NaN
 * where unknown or under the option "min-confidence". Views in device memory are surveyed there,
 * unless "range" is given and "align" is off. With "range" and "raw", no views are surveyed.
 * Without the survey there are no warnings about the pair and no vertical offset. */
BMATCH_API bmatch_status bmatch_stereo(bmatch_context *context, const bmatch_plane *left,
                                       const bmatch_plane *right, const bmatch_plane *disparity);

/* Matches two frames of one size: U8, U16 or colour. What lies at (x, y) in A lies at
 * (x + dx, y + dy) in B. `vectors` is F32X2 with a value per block: width and height are A's,
 * divided by the option "block" and rounded up. */
BMATCH_API bmatch_status bmatch_motion(bmatch_context *context, const bmatch_plane *a,
                                       const bmatch_plane *b, const bmatch_plane *vectors);

/* Repeats the context's last match on the float path and compares `result` with it. Pass the
 * same planes, in host memory; bmatch_verify_motion also needs the block costs attached. It
 * checks the flow, its status and the backward flow too where they are attached, and refuses one
 * that the match did not write. A difference is not an error: see BMATCH_VERIFY_DIFFERENCES. */
BMATCH_API bmatch_status bmatch_verify_stereo(bmatch_context *context, const bmatch_plane *left,
                                              const bmatch_plane *right,
                                              const bmatch_plane *result);
BMATCH_API bmatch_status bmatch_verify_motion(bmatch_context *context, const bmatch_plane *a,
                                              const bmatch_plane *b, const bmatch_plane *result);

/* ---- The report on the last match ---- */

typedef enum bmatch_figure {
    BMATCH_MATCH_MS = 0,
    BMATCH_RANGE_MIN = 1, /* the disparities searched; for motion, minus and plus the radius */
    BMATCH_RANGE_MAX = 2,
    BMATCH_MATCHED_SHARE = 3,   /* stereo: 0 to 1, the pixels that passed every check */
    BMATCH_VERTICAL_OFFSET = 4, /* stereo: rows by which the right view lies lower, at its centre */
    BMATCH_VERTICAL_CORRECTION = 5, /* stereo: the largest shift applied; 0 for an untouched pair */
    BMATCH_GLOBAL_DX = 6,           /* motion of the frame as a whole, in pixels */
    BMATCH_GLOBAL_DY = 7,
    BMATCH_PSNR = 8,      /* motion: of the prediction, in dB; infinite where it is exact */
    BMATCH_SCENE_CUT = 9, /* motion: 1 where the frames show different scenes, else 0 */
    BMATCH_VERIFY_MS = 10,
    BMATCH_VERIFY_COMPARED = 11,    /* pixels or blocks */
    BMATCH_VERIFY_DIFFERENCES = 12, /* among those, and among BMATCH_VERIFY_PIXELS */
    BMATCH_VERIFY_COST_RATIO = 13,  /* fast motion search: total cost over the exhaustive total */
    BMATCH_VERIFY_RADIUS = 14,      /* motion: how far that exhaustive search reached */
    BMATCH_ROWS_APART = 15,         /* stereo: the largest offset measured, corrected or not */

    /* Motion: the camera's, NaN at a cut. A point p of A lies in B at
     * c + scale * rotation(angle) * (p - c) + (dx, dy), where c is the frame's centre. */
    BMATCH_CAMERA_DX = 16,
    BMATCH_CAMERA_DY = 17,
    BMATCH_CAMERA_ANGLE = 18, /* degrees, clockwise on screen */
    BMATCH_CAMERA_SCALE = 19,
    BMATCH_CAMERA_INLIERS = 20, /* 0 to 1: the blocks whose vector is within a pixel of it */

    BMATCH_VERIFY_PIXELS = 21 /* motion: those compared, summed over the flows and the status */
} bmatch_figure;

/* NaN for a figure that the last match did not produce. */
BMATCH_API double bmatch_get_figure(const bmatch_context *context, bmatch_figure figure);

/* What looked wrong with the last input, counted from 0; NULL past the last. The code is one of
 * "swapped", "not-rectified", "unrelated", "identical", "blank", "range-too-small",
 * "gpu-fallback" and, with a rig, "calibration"; the text is a sentence for people. */
BMATCH_API const char *bmatch_warning_code(const bmatch_context *context, int index);
BMATCH_API const char *bmatch_warning_text(const bmatch_context *context, int index);

/* ---- The machine ---- */

/* The instruction sets that this build has and this CPU runs, slowest first; NULL past the last. */
BMATCH_API const char *bmatch_isa_name(int index);

/* What affinity, the cgroup quota and OMP_NUM_THREADS allow. */
BMATCH_API int bmatch_default_threads(void);

/* Starts the CUDA driver and describes GPU `index`: name, architecture and memory. NULL when there
 * is no such GPU; bmatch_message then says why. */
BMATCH_API const char *bmatch_describe_gpu(bmatch_context *context, int index);

/* ---- Benchmark ---- */

/* One timed form of a job. Only the library makes these, so later versions may append fields. */
typedef struct bmatch_timing {
    const char *backend; /* "cpu" or "cuda" */
    const char *form;    /* "naive float", "tiled float", "half", "unpacked bytes" or "packed" */
    const char *variant; /* unroll factor and tile size, or "" */
    double ms;
    double differing_share; /* 0 to 1: results that differ from the naive float path's */
    double occupancy;       /* 0 to 1 on a GPU, else NaN */
} bmatch_timing;

typedef void bmatch_timing_callback(const bmatch_timing *timing, void *user);

/* Times the exhaustive search of a job on two U8 host planes in every form that the machine and
 * the option "backend" allow. On each back end the naive float form comes first. */
BMATCH_API bmatch_status bmatch_bench(bmatch_context *context, bmatch_job job,
                                      const bmatch_plane *a, const bmatch_plane *b,
                                      bmatch_timing_callback *report, void *user);

#ifdef __cplusplus
}
#endif

#endif
