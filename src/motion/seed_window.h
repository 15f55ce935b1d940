/* Where a seed's window is in view, which the back ends need before seed_rules.h. */
#ifndef BM_MOTION_SEED_WINDOW_H
#define BM_MOTION_SEED_WINDOW_H

#include "base/lucas_kanade.h"
#include "motion/rules.h"

enum { BM_OUT_OF_VIEW_COST = 1 << 20 }; /* more than any in view */

/* The vectors that keep a window's centre in the frame, as the least and how far they go on. */
BM_SHARED bm_area bm_view_of(const bmatch_plane *plane, bm_area area)
{
    int x = bm_min(area.x + BM_NODE_SIDE / 2, plane->width);
    int y = bm_min(area.y + BM_NODE_SIDE / 2, plane->height);
    bm_area view = {-(x + 1) * BM_PIXEL, -(y + 1) * BM_PIXEL, (plane->width + 2) * BM_PIXEL,
                    (plane->height + 2) * BM_PIXEL};
    return view;
}

BM_SHARED bool bm_outside(bm_area view, bm_vector v)
{
    return (unsigned)(v.x - view.x) > (unsigned)view.width ||
           (unsigned)(v.y - view.y) > (unsigned)view.height;
}

BM_SHARED bool bm_out_of_view(const bmatch_plane *plane, bm_area area, bm_vector v)
{
    return bm_outside(bm_view_of(plane, area), v);
}

#endif
