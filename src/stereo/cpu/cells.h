/* What the kernels on cells share. */
#ifndef BM_STEREO_CPU_CELLS_H
#define BM_STEREO_CPU_CELLS_H

#include "stereo/cpu/stages.h"

enum { STRIP_CELL_ROWS = BM_STRIP_ROWS / BM_CELL };
static_assert(BM_STRIP_ROWS % BM_CELL == 0, "a strip holds whole cells");

/* NOLINTBEGIN(bugprone-macro-parentheses): declarators */
#define FOR_STRIP_CELL_ROWS(y, strip, level)                                                       \
    for (int y = (strip)*STRIP_CELL_ROWS;                                                          \
         (y) < bm_min(((strip) + 1) * STRIP_CELL_ROWS, bm_cells_down(level)); (y)++)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { CELL_LANES = 32 }; /* for int16_t: the widest vector, which a row has room for */

/* Repeats a row's end cells, so that each of those lanes and its neighbours hold a valid value. */
PRIMITIVE void pad_cells(int16_t *row, int across)
{
    row[-1] = row[0];
    for (int i = 0; i < CELL_LANES; i += LANES_16)
        store(row + across + i, splat_16(row[across - 1]));
}

#endif
