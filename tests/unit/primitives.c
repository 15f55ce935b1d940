/* Runs the checks of the primitives on every instruction set that this CPU has. */
#include "primitives.h"

#include <stdio.h>

#include "dispatch/isa.h"
#include "simd/builds.h"

BM_ISA_TABLES(primitive_suite, primitive_suites);

int main(void)
{
    int status = 0;
    for (int isa = 0, usable = 0; isa < BM_ISA_COUNT; isa++) {
        if (!bm_isa_usable(isa))
            continue;
        printf("%s:\n", bmatch_isa_name(usable++));
        status |= primitive_suites[isa]->run();
    }
    return status;
}
