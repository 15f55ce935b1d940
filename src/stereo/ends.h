/* The two ends of a call to bmatch_stereo: from the caller's views to the rectified luma that is
 * matched, and from the match to depth and points. */
#ifndef BM_STEREO_ENDS_H
#define BM_STEREO_ENDS_H

#include "base/context.h"
#include "rig/rig.h"

/* The planes of the match itself. They last until the context's next call. */
typedef struct bm_stereo_call {
    const bm_sized_rig *rig; /* or NULL */
    bmatch_plane views[2], disparity;
    bmatch_plane extras[BM_EXTRA_COUNT];
} bm_stereo_call;

/* Checks the planes, those attached too, and takes them as they are. */
bmatch_status bm_open_stereo_call(bmatch_context *context, const bmatch_plane *left,
                                  const bmatch_plane *right, const bmatch_plane *disparity,
                                  bm_stereo_call *call);

/* Writes the rectified views among the call's extras, and gives it the views and masks to match. */
bmatch_status bm_prepare_views(bmatch_context *context, bm_stereo_call *call);

/* Writes the depth and the points among the call's extras. */
bmatch_status bm_reproject(bmatch_context *context, const bm_stereo_call *call);

#endif
