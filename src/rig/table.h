/* The table that rectifies one camera's images. */
#ifndef BM_RIG_TABLE_H
#define BM_RIG_TABLE_H

#include "convert/job.h"
#include "rig/model.h"

/* Start from {0}, and release `memory` whatever the outcome of building it. */
typedef struct remap_table {
    bm_buffer memory;
    bmatch_plane map;  /* a side of bm_maps */
    bmatch_plane mask; /* U8: 255 where the rectified view shows the raw one, else 0 */
    bool any_inside, any_outside;
} remap_table;

/* `raw` is at least 2x2. It takes the context's threads, which must be resolved. */
bmatch_status bm_build_remap_table(bmatch_context *context, const camera_eye *eye, camera_size raw,
                                   camera_size rectified, remap_table *table);

#endif
