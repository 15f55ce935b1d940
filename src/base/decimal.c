#include "base/decimal.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

const char *bm_parse_decimal(const char *text, int64_t unit, int most, int64_t *steps)
{
    if (!is_digit(text[*text == '.']))
        return NULL;
    int64_t whole = 0;
    for (; is_digit(*text); text++) {
        whole = 10 * whole + (*text - '0');
        if (whole > most)
            return NULL;
    }
    *steps = whole * unit;
    text += *text == '.';
    for (int64_t place = unit; is_digit(*text); text++, place /= 10)
        *steps += place == 1 ? *text >= '5' : (*text - '0') * (place / 10);
    return *steps <= most * unit ? text : NULL;
}

const char *bm_format_decimal(int64_t steps, int64_t unit, char text[BM_DECIMAL_SIZE])
{
    char *end = text + snprintf(text, BM_DECIMAL_SIZE, "%" PRId64, steps / unit);
    if (steps % unit)
        *end++ = '.';
    for (int64_t place = unit; steps % place; place /= 10)
        *end++ = (char)('0' + steps % place / (place / 10));
    *end = '\0';
    return text;
}
