/* IEEE 754 binary16, by integer arithmetic, so that every machine rounds alike. */
#ifndef BM_BASE_HALF_H
#define BM_BASE_HALF_H

#include <stdint.h>
#include <string.h>

#define BM_HALF_MAX 65504.0F

/* To nearest, ties to even. From 65520 on the result is infinite; NaN stays NaN. */
static inline uint16_t bm_half_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t sign = bits >> 16 & 0x8000;
    uint32_t magnitude = bits & 0x7fffffff;
    int exponent = (int)(magnitude >> 23) - 127;
    if (exponent > 15)
        return (uint16_t)(sign | (magnitude > 0x7f800000 ? 0x7e00 : 0x7c00));
    if (exponent < -25)
        return (uint16_t)sign;

    int dropped = 13;
    if (exponent >= -14) {
        magnitude -= (uint32_t)(127 - 15) << 23;
    } else { /* subnormal: the leading 1 becomes explicit */
        magnitude = (magnitude & 0x7fffff) | 0x800000;
        dropped += -14 - exponent;
    }
    /* A carry out of the fraction raises the exponent, as it should. */
    magnitude += (1U << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    return (uint16_t)(sign | magnitude >> dropped);
}

/* Exact. */
static inline float bm_float_from_half(uint16_t half)
{
    uint32_t exponent = half >> 10 & 0x1fU;
    uint32_t fraction = half & 0x3ffU;
    float magnitude = (float)fraction * 0x1p-24F;
    if (exponent > 0) {
        uint32_t bits = (exponent == 31 ? 255 : exponent + 127 - 15) << 23 | fraction << 13;
        memcpy(&magnitude, &bits, sizeof magnitude);
    }
    return half & 0x8000 ? -magnitude : magnitude;
}

#endif
