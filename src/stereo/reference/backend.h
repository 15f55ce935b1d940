/* The float path for stereo: pixel by pixel, with no packing, staging or running sums. It takes the
 * job's description and the definition's constants, and no code of a back end. Each stage's file
 * says whether it is naive or mirrors the fixed-point rules. */
#ifndef BM_STEREO_REFERENCE_BACKEND_H
#define BM_STEREO_REFERENCE_BACKEND_H

#include "base/context.h"
#include "stereo/job.h"

/* `plans` need no planes but the finest level's sources. The disparities, row by row and NaN where
 * unknown, lie in the context's memory. */
bmatch_status bm_reference_stereo(bmatch_context *context, const bm_stereo_level *plans, int count,
                                  const float **disparities);

#endif
