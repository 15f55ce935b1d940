/* Unsigned decimals as text, counted in steps of 1 / `unit`, a power of ten. Unlike strtod and
 * printf, these use a point whatever the caller's locale. */
#ifndef BM_BASE_DECIMAL_H
#define BM_BASE_DECIMAL_H

#include <stdint.h>

enum { BM_DECIMAL_SIZE = 24 };

/* Rounds to the nearest step. Returns what follows the number, or NULL if there is none or it is
 * above `most`, which is in whole units. */
const char *bm_parse_decimal(const char *text, int64_t unit, int most, int64_t *steps);

/* Without trailing zeros. Returns `text`. */
const char *bm_format_decimal(int64_t steps, int64_t unit, char text[BM_DECIMAL_SIZE]);

#endif
