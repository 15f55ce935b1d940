/* Every float16, and every tie between two of them. */
#include <math.h>

#include "base/half.h"
#include "check.h"

enum { SIGN = 0x8000, INFINITE = 0x7c00 };

/* By the definition. For infinity's pattern this gives 65536, which is where rounding puts it. */
static float magnitude_of(int half)
{
    int exponent = half >> 10, fraction = half & 0x3ff;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                    : ldexpf((float)fraction, -24);
}

static void check_rounding(float value, int expected)
{
    CHECK(bm_half_from_float(value) == expected, "%a", value);
    CHECK(bm_half_from_float(-value) == (expected | SIGN), "%a", -value);
}

static void check_widening(int half)
{
    int magnitude = half & ~SIGN;
    float value = bm_float_from_half((uint16_t)half);
    if (magnitude > INFINITE)
        CHECK(isnan(value) && (bm_half_from_float(value) & ~SIGN) > INFINITE, "%04x", half);
    else
        CHECK(fabsf(value) == (magnitude == INFINITE ? INFINITY : magnitude_of(magnitude)) &&
                  !signbit(value) == !(half & SIGN),
              "%04x", half);
}

int main(void)
{
    for (int half = 0; half <= 0xffff; half++)
        check_widening(half);
    for (int half = 0; half < INFINITE; half++) {
        float tie = (magnitude_of(half) + magnitude_of(half + 1)) / 2;
        check_rounding(magnitude_of(half), half);
        check_rounding(nextafterf(tie, 0), half);
        check_rounding(tie, half + half % 2);
        check_rounding(nextafterf(tie, INFINITY), half + 1);
    }
    check_rounding(1e-40F, 0);
    check_rounding(65536, INFINITE);
    check_rounding(INFINITY, INFINITE);
    return checks_done();
}
