/* The fit of facets on its own, which must also agree with the float path. */
#include "../unit/facet-fits.h"
#include "checker.h"
#include "facets/reference/fit.h"

static void run_fits(void *argument, int isa)
{
    const facet_fits *set = argument;
    bm_fit_facets_on_cpu(set->fits, set->count, isa, 1, set->scratch);
}

static bool agrees_with_float_path(const bm_facet_fit *fit)
{
    const int count = fit->columns * fit->rows;
    bm_float_facet *cells = malloc((size_t)count * sizeof *cells);
    if (!cells)
        abort();
    for (int i = 0; i < count; i++) {
        const int x = i % fit->columns, y = i / fit->columns;
        cells[i] = (bm_float_facet){.own_value = BM_ROW(int16_t, &fit->values, y)[x],
                                    .weight = BM_ROW(int16_t, &fit->weights, y)[x],
                                    .edge = {BM_ROW(int16_t, &fit->row_edges, y)[x],
                                             BM_ROW(int16_t, &fit->column_edges, y)[x]}};
    }
    bm_reference_fit_facets(cells, fit->columns, fit->rows, fit->limits, fit->ridge);
    bool agrees = true;
    for (int i = 0; i < count; i++) {
        const double items[] = {cells[i].value, cells[i].slope_x, cells[i].slope_y,
                                cells[i].support};
        for (int item = 0; item < BM_FACET_ITEMS; item++)
            agrees &= BM_FACET_ROW(fit, i / fit->columns, item)[i % fit->columns] == items[item];
    }
    free(cells);
    return agrees;
}

bool check_facets(int first_seed, int jobs)
{
    for (int seed = first_seed; seed < first_seed + jobs; seed++) {
        facet_fits set = seeded_fits(seed);
        begin_seeded_job(seed, set.fits->columns, set.fits->rows);
        trial trial = {.name = "facets", .run = run_fits, .stage = &set};
        for (int i = 0; i < set.count; i++) {
            add_output(&trial, set.fits[i].row_moments);
            add_output(&trial, set.fits[i].facets);
        }
        check_stage(&trial);
        for (int i = 0; i < set.count; i++)
            CHECK(agrees_with_float_path(&set.fits[i]), "seed %d, fit %d", seed, i);
        free(set.memory);
    }
    return checks_failed == 0;
}
