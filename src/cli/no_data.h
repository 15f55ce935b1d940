/* The library's motion takes no masks, so what has no data is marked in its results afterwards.
 * A mask is 0 there; it may be NULL. */
#ifndef BM_CLI_NO_DATA_H
#define BM_CLI_NO_DATA_H

#include "bmatch.h"

/* Each vector stands for a square of this side, and becomes unknown if that has no data at all. */
void cli_mask_vectors(const bmatch_plane *mask, int side, const bmatch_plane *vectors);

/* As in stereo: a pixel without data in A is masked, and one that lands on none in B is out of
 * view. The flow must not have been masked yet. */
void cli_mask_status(const bmatch_plane *const masks[2], const bmatch_plane *flow,
                     const bmatch_plane *status);

#endif
