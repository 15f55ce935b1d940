/* Linked into bmatch-spoilt, where it gets one value of each match wrong for --verify to find: in
 * the result, or in the attached plane whose bmatch_extra is the number in SPOIL_EXTRA. */
#include <stdlib.h>

#include "bmatch.h"

typedef bmatch_status matcher(bmatch_context *context, const bmatch_plane *first,
                              const bmatch_plane *second, const bmatch_plane *result);
typedef bmatch_status attacher(bmatch_context *context, bmatch_extra extra,
                               const bmatch_plane *plane);

/* The linker's --wrap gives these their names. */
matcher __real_bmatch_stereo, __wrap_bmatch_stereo, __real_bmatch_motion, __wrap_bmatch_motion;
attacher __real_bmatch_attach, __wrap_bmatch_attach;

static _Thread_local bmatch_plane chosen_extra;

bmatch_status __wrap_bmatch_attach(bmatch_context *context, bmatch_extra extra,
                                   const bmatch_plane *plane)
{
    const char *number = getenv("SPOIL_EXTRA");
    if (number && strtol(number, NULL, 10) == (long)extra)
        chosen_extra = plane ? *plane : (bmatch_plane){0};
    return __real_bmatch_attach(context, extra, plane);
}

static bmatch_status spoil(bmatch_status status, const bmatch_plane *result)
{
    const bmatch_plane *plane = getenv("SPOIL_EXTRA") ? &chosen_extra : result;
    if (status != BMATCH_OK || !plane->data)
        return status;
    void *middle_row = (char *)plane->data + plane->height / 2 * plane->stride;
    if (plane->format == BMATCH_U8)
        ((uint8_t *)middle_row)[plane->width / 2] ^= 1;
    else
        ((float *)middle_row)[plane->width / 2] += 1;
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
