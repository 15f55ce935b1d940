/* The roundings and logarithms of rules.h, mirrored in double. */
#ifndef BM_FACETS_REFERENCE_ARITHMETIC_H
#define BM_FACETS_REFERENCE_ARITHMETIC_H

#include <math.h>

#include "facets/rules.h"

static inline double limited(double value, double size) { return fmin(fmax(value, -size), size); }
static inline double rounded(double value) { return floor(value + 0.5); }

/* In 1/4096, from two logarithms that are `gap` apart. */
static inline double lesser_share(double gap)
{
    double rest = fmax(8 * BM_NAT - fabs(gap), 0);
    double square = floor(rest * rest / 16384);
    return floor(square * square / 8192);
}

/* ln(e^a + e^b) */
static inline double log_of_sum(double a, double b)
{
    double share = lesser_share(a - b);
    return fmax(a, b) + floor((share + floor(3 * share * share / 16384)) / 4);
}

#endif
