#include "dispatch/isa.h"

#include <stdlib.h>
#include <string.h>

#include "simd/builds.h"
#include "simd/cpu.h"

#define NAME(suffix, isa, unused) [isa] = #suffix,
static const char *const built_names[BM_ISA_COUNT] = {BM_EACH_ISA(NAME, 0)};

bool bm_isa_usable(int isa) { return built_names[isa] && bm_cpu_runs(isa); }

const char *bmatch_isa_name(int index)
{
    for (int isa = 0; isa < BM_ISA_COUNT; isa++)
        if (bm_isa_usable(isa) && index-- == 0)
            return built_names[isa];
    return NULL;
}

bmatch_status bm_resolve_isa(bmatch_context *context)
{
    int *chosen = &context->resolved.isa;
    const char *source = *chosen == BM_AUTO ? "BMATCH_ISA" : "--isa";
    const char *wanted = *chosen == BM_AUTO ? getenv(source) : bmatch_get_option(context, "isa");
    bool any = !wanted || !*wanted || strcmp(wanted, "auto") == 0;
    for (int isa = BM_ISA_COUNT - 1; isa >= 0; isa--) {
        if (bm_isa_usable(isa) && (any || strcmp(wanted, built_names[isa]) == 0)) {
            *chosen = isa;
            return BMATCH_OK;
        }
    }
    return bm_fail(context, BMATCH_ERROR_UNAVAILABLE,
                   "%s asks for the instruction set '%.40s', which is not among those of this CPU "
                   "and build; 'bmatch info' lists them",
                   source, wanted);
}
