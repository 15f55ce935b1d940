/* The inside of a rig: a calibration, and what it comes to for each size of image met so far. */
#ifndef BM_RIG_RIG_H
#define BM_RIG_RIG_H

#include "rig/fit.h"
#include "rig/table.h"

/* It never changes, and lasts as long as its rig. */
typedef struct bm_sized_rig {
    camera_fit fit;
    bmatch_geometry geometry;
    remap_table tables[2]; /* empty unless the rig rectifies */
    bm_maps maps;          /* theirs */
    struct bm_sized_rig *next;
} bm_sized_rig;

/* The checks that each maker of a rig starts with. Leaves *rig NULL. */
bmatch_status bm_begin_rig(bmatch_context *context, int choices, bmatch_rig **rig);

/* The rig has a copy of the calibration. */
bmatch_status bm_new_rig(bmatch_context *context, const camera_calibration *calibration,
                         bmatch_rig **rig);

/* Finds the rig for raw views of this size, or makes it. A size of 0 by 0 is one that is unknown.
 */
bmatch_status bm_size_rig(bmatch_context *context, bmatch_rig *rig, camera_size size,
                          const bm_sized_rig **sized);

/* A copy, where the rig's views are rectified already. */
void bm_plan_rectifying(bm_conversions *plan, const bm_sized_rig *rig, bmatch_side side,
                        const bmatch_plane *raw, const bmatch_plane *rectified);

#endif
