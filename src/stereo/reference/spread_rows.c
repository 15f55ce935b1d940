/* SPREAD_ROWS; see spread.h. */
#include "stereo/reference/spread.h"

void bm_reference_spread_rows(const float_level *level)
{
    for (int y = 0; y < level->cells_down; y++) {
        for (int x = 0; x < level->cells_across; x++) {
            float_cell *cell = cell_at(level, x, y);
            cell->moments = (float_moments){.weight = cell->weight, .d = 16 * cell->value};
        }
        spread_line(level, 0, y);
    }
}
