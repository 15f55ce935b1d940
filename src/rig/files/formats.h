/* The calibration formats. Each has a test of its keys and a reader. */
#ifndef BM_RIG_FILES_FORMATS_H
#define BM_RIG_FILES_FORMATS_H

#include "rig/files/fields.h"

typedef struct calib_reading {
    calib_document *document;
    const char *left_input;          /* or NULL */
    camera_calibration *calibration; /* starts as zeros, with one model */
    const calib_entry *baseline_key; /* to blame for the unit */
} calib_reading;

/* These two look at one file, parsed by lines. */
bool calib_is_middlebury(calib_document *document, int file);
bool calib_is_kitti(calib_document *document, int file);

bool calib_is_euroc(calib_document *document);
bool calib_is_kalibr(calib_document *document);
bool calib_is_opencv(calib_document *document);

void calib_read_middlebury(calib_reading *reading);
void calib_read_kitti(calib_reading *reading);
void calib_read_euroc(calib_reading *reading);
void calib_read_kalibr(calib_reading *reading);

/* ROS's files too: they hold the same matrices, a file per camera. */
void calib_read_opencv(calib_reading *reading);

/* ---- How the two cameras stand to each other (baseline.c) ---- */

/* `position` is the right camera's, in the left one's axes. Refuses all but a rig side by side. */
void calib_set_baseline(calib_reading *reading, const calib_entry *key, vector position);

/* Sets the baseline and the eyes' rotations. `motion` takes points from the left camera's axes to
 * the right one's. */
void calib_set_extrinsics(calib_reading *reading, const calib_entry *key, calib_transform motion);

/* Sets the baseline, and makes both eyes ideal ones with these 3x4 projections. */
void calib_set_projections(calib_reading *reading, const calib_entry *const projections[2]);

/* Turns the baseline into metres. `unit` is the user's, or NULL. */
void calib_settle_unit(calib_reading *reading, const char *unit);

/* The file that describes a side, where each camera has its own: the first or second of those with
 * one of these keys. Complains unless there are two. */
int calib_file_of_side(calib_document *document, const char *names, int side);

#endif
