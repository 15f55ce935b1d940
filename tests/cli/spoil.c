/* Linked into bmatch-spoilt, where it gets one value of each match wrong for --verify to find. */
#include "bmatch.h"

typedef bmatch_status matcher(bmatch_context *context, const bmatch_plane *first,
                              const bmatch_plane *second, const bmatch_plane *result);

/* The linker's --wrap gives these their names. */
matcher __real_bmatch_stereo, __wrap_bmatch_stereo, __real_bmatch_motion, __wrap_bmatch_motion;

static bmatch_status spoil(bmatch_status status, const bmatch_plane *result)
{
    float *middle_row = (void *)((char *)result->data + result->height / 2 * result->stride);
    if (status == BMATCH_OK)
        middle_row[result->width / 2] += 1;
    return status;
}

bmatch_status __wrap_bmatch_stereo(bmatch_context *context, const bmatch_plane *left,
                                   const bmatch_plane *right, const bmatch_plane *disparity)
{
    return spoil(__real_bmatch_stereo(context, left, right, disparity), disparity);
}

bmatch_status __wrap_bmatch_motion(bmatch_context *context, const bmatch_plane *a,
                                   const bmatch_plane *b, const bmatch_plane *vectors)
{
    return spoil(__real_bmatch_motion(context, a, b, vectors), vectors);
}
