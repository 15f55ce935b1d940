/* An arc tangent with the same bits on every system, which libm's lacks. */
#ifndef BM_BASE_ARC_TANGENT_H
#define BM_BASE_ARC_TANGENT_H

#include <math.h>

/* Three halvings bring any angle under 0.2, where nine terms are good to 1e-14. */
static inline double bm_arc_tangent(double tangent)
{
    for (int i = 0; i < 3; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double square = tangent * tangent, sum = 0;
#pragma GCC unroll 9
    for (int n = 17; n > 0; n -= 2)
        sum = 1.0 / n - square * sum;
    return 8 * tangent * sum;
}

#endif
