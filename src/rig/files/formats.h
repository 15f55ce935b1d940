/* The calibration formats. Each has a test of its keys and a reader. */
#ifndef BM_RIG_FILES_FORMATS_H
#define BM_RIG_FILES_FORMATS_H

#include "rig/files/fields.h"

typedef struct calib_reading {
    calib_document *document;
    int choices;                     /* bits of bmatch_rig_choice */
    camera_calibration *calibration; /* starts as zeros, with one model */
    const calib_entry *baseline_key; /* to blame for the unit */
    bool right_first; /* as the baseline says; the eyes are exchanged after the reader */
} calib_reading;

/* These two look at one file. */
bool bm_calib_is_middlebury(calib_document *document, int file);
bool bm_calib_is_kitti(calib_document *document, int file);

/* Also what is left of a KITTI file that has only some of its lines, such as P0 and P1. */
bool bm_calib_is_part_of_kitti(calib_document *document, int file);

bool bm_calib_is_euroc(calib_document *document);
bool bm_calib_is_kalibr(calib_document *document);
bool bm_calib_is_opencv(calib_document *document);

/* Whether either camera has a matrix, distortion or rotation under a key with its side. */
bool bm_calib_has_opencv_lenses(calib_document *document);

void bm_calib_read_middlebury(calib_reading *reading);
void bm_calib_read_kitti(calib_reading *reading);
void bm_calib_read_euroc(calib_reading *reading);
void bm_calib_read_kalibr(calib_reading *reading);

/* ROS's files too: they hold the same matrices, a file per camera. */
void bm_calib_read_opencv(calib_reading *reading);

/* ---- A calibration among other keys (parents.c) ---- */

/* Whether the last file's entries from `first` to `end` have any format's keys. */
bool bm_calib_has_known_keys(const calib_document *document, int first, int end);

/* Where the last file, whose entries start at `first`, has its calibration under a parent key,
 * makes searches skip that parent. Complains if there are two. */
void bm_calib_skip_parents(calib_document *document, int first);

/* ---- Formats that are not read (foreign.c) ---- */

/* Each complains, and returns true, if it knows the last file's format. */
bool bm_calib_refuse_by_signature(calib_document *document, const uint8_t *bytes, size_t size);
bool bm_calib_refuse_by_words(calib_document *document, const char *text);

/* ---- A crop and binning (readout.c) ---- */

/* Those not found are NULL. */
typedef struct calib_readout_keys {
    const calib_entry *x, *y, *width, *height, *binning_x, *binning_y;
} calib_readout_keys;

/* Makes the model describe the images that the cameras deliver. The full sensor's stays, as a
 * second model. */
void bm_calib_apply_readout(calib_reading *reading, const calib_readout_keys keys[2]);

/* ---- How the two cameras stand to each other (baseline.c) ---- */

/* `position` is the second camera's, in the first one's axes. Refuses all but a rig side by side.
 */
void bm_calib_set_baseline(calib_reading *reading, const calib_entry *key, vector position);

/* Sets the baseline and the eyes' rotations. `motion` takes points from the first camera's axes to
 * the second one's. */
void bm_calib_set_extrinsics(calib_reading *reading, const calib_entry *key,
                             calib_transform motion);

/* Sets the baseline, and makes both eyes ideal ones with these 3x4 projections. */
void bm_calib_set_projections(calib_reading *reading, const calib_entry *const projections[2]);

/* Puts the left eye first, where the file has the right one first. */
void bm_calib_settle_order(calib_reading *reading);

/* The same name as a constant, or NULL if it is no unit. */
const char *bm_calib_known_unit(const char *name);

/* Turns the baseline into metres. `unit` is the user's, or NULL. */
void bm_calib_settle_unit(calib_reading *reading, const char *unit);

/* The file that describes a side, where each camera has its own: the first or second of those with
 * one of these keys. Complains unless there are two. */
int bm_calib_file_of_side(calib_document *document, const char *names, int side);

#endif
