/* FACETS: hands the cells' values and ratings to the fit. */
#include "stereo/reference/cells.h"

void bm_reference_facets(const float_level *level)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)level->cells_across * level->cells_down; i++) {
        const float_cell *cell = &level->cells[i];
        level->facets[i] = (bm_float_facet){.own_value = cell->value,
                                            .weight = cell->weight,
                                            .edge = {cell->edge[0], cell->edge[1]}};
    }
    bm_reference_fit_facets(level->facets, level->cells_across, level->cells_down,
                            (bm_range){0, (int)greatest_value(level)}, BM_RIDGE);
}
