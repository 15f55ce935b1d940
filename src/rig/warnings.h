/* With a rig, rows that lie apart mean that the rig is wrong, and so are the depths, however well
 * the match mends the rows. */
#ifndef BM_RIG_WARNINGS_H
#define BM_RIG_WARNINGS_H

#include "rig/rig.h"

/* After a match: fits the advice in its warnings to the rig, and warns of the calibration. */
void bm_warn_about_rig(bmatch_context *context, const bm_sized_rig *rig);

#endif
