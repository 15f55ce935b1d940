/* Running conversions where their planes are. */
#ifndef BM_DISPATCH_CONVERSIONS_H
#define BM_DISPATCH_CONVERSIONS_H

#include "base/context.h"
#include "convert/job.h"

/* The context's threads must be resolved. */
bmatch_status bm_convert(bmatch_context *context, bm_conversions *plan);

#endif
