/* Choosing the instruction set. */
#ifndef BM_DISPATCH_ISA_H
#define BM_DISPATCH_ISA_H

#include <stdbool.h>

#include "base/context.h"

/* Whether this build has the instruction set and this CPU runs it. */
bool bm_isa_usable(int isa);

/* Settles context->resolved.isa: the option, else BMATCH_ISA, else the best. */
bmatch_status bm_resolve_isa(bmatch_context *context);

#endif
