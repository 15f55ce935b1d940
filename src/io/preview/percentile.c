/* Radix selection: each pass over the plane settles one digit of the wanted value's key. */
#include "io/preview/percentile.h"

#include <math.h>
#include <string.h>

#include "base/plane.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, TOP_SHIFT = 2 * DIGIT_BITS };

#define SIGN_BIT UINT32_C(0x80000000)

/* Keys are in the order of their values. */
static uint32_t key_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static float value_of(uint32_t key)
{
    uint32_t bits = key & SIGN_BIT ? key & ~SIGN_BIT : ~key;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Counts the digit at `shift` in the keys whose higher digits are `prefix`. Returns how many. */
static int64_t count_digits(const bmatch_plane *plane, uint32_t prefix, int shift,
                            int32_t counts[DIGITS])
{
    int64_t total = 0;
    for (int y = 0; y < plane->height; y++) {
        const float *row = BM_ROW(const float, plane, y);
        for (int x = 0, width = plane->width; x < width; x++) {
            uint32_t leading = key_of(row[x]) >> shift;
            if (leading >> DIGIT_BITS == prefix && isfinite(row[x])) {
                counts[leading % DIGITS]++;
                total++;
            }
        }
    }
    return total;
}

float io_percentile(const bmatch_plane *plane, int percent)
{
    uint32_t key = 0;
    int64_t rank = 0;
    for (int shift = TOP_SHIFT; shift >= 0; shift -= DIGIT_BITS) {
        int32_t counts[DIGITS] = {0};
        int64_t total = count_digits(plane, key, shift, counts);
        if (total == 0)
            return 0;
        if (shift == TOP_SHIFT)
            rank = ((total - 1) * percent + 50) / 100;
        uint32_t digit = 0;
        for (; rank >= counts[digit]; digit++)
            rank -= counts[digit];
        key = key << DIGIT_BITS | digit;
    }
    return value_of(key);
}
