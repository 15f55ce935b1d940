/* The 3x3 taps of a filter on a padded map, row after row. */
#ifndef BM_STEREO_CPU_TAPS_H
#define BM_STEREO_CPU_TAPS_H

#include "stereo/cpu/stages.h"

enum { TAPS = 9, CENTRE = 4 };

typedef struct three_rows {
    const int16_t *at[3];
} three_rows;

PRIMITIVE three_rows rows_around(const bmatch_plane *map, int y, int spacing)
{
    return (three_rows){{CLAMPED_ROW(int16_t, map, y - spacing), BM_ROW(int16_t, map, y),
                         CLAMPED_ROW(int16_t, map, y + spacing)}};
}

PRIMITIVE void load_taps(vec taps[TAPS], three_rows rows, int x, int spacing)
{
    BM_UNROLL
    for (int i = 0; i < TAPS; i++)
        taps[i] = load(rows.at[i / 3] + x + (i % 3 - 1) * spacing);
}

#endif
