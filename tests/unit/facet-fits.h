/* Seeded fits of facets: any grid, values of either sign, and extreme weights and edges. */
#ifndef BM_TESTS_FACET_FITS_H
#define BM_TESTS_FACET_FITS_H

#include "../checkasm/scramble.h"
#include "facets/cpu/backend.h"

enum { MOST_FITS = 5, FIT_INPUTS = 4 };

typedef struct facet_fits {
    int count;
    bm_facet_fit fits[MOST_FITS];
    void *scratch; /* for one thread of the CPU */
    void *memory;  /* holds it all; to be freed */
} facet_fits;

static inline bmatch_plane *fit_input(bm_facet_fit *fit, int index)
{
    bmatch_plane *inputs[FIT_INPUTS] = {&fit->values, &fit->weights, &fit->row_edges,
                                        &fit->column_edges};
    return inputs[index];
}

static inline void take_fits(bm_layout *layout, facet_fits *set)
{
    for (bm_facet_fit *fit = set->fits; fit < set->fits + set->count; fit++) {
        for (int i = 0; i < FIT_INPUTS; i++)
            *fit_input(fit, i) = bm_take_plane(layout, BMATCH_U16, fit->columns, fit->rows, 0, 0);
        bm_take_facet_planes(layout, fit);
    }
}

static inline void scramble_cells(const bmatch_plane *plane, int least, int most, uint64_t *state)
{
    const enum spread spread = any_spread(state);
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            BM_ROW(int16_t, plane, y)[x] = (int16_t)scrambled(spread, least, most, state);
}

static inline void scramble_fit(bm_facet_fit *fit, uint64_t *state)
{
    static const bm_range ranges[] = {{-16384, 16383}, {0, INT16_MAX}, {-300, 200}, {-9000, -8000}};
    static const int greatest_edges[] = {0, BM_NAT / 4, 2 * BM_NAT, INT16_MAX};
    fit->limits = ranges[random_between(state, 0, BM_COUNT(ranges) - 1)];
    fit->ridge = random_between(state, 1, 200);
    const int weight = random_between(state, 0, 1) ? BM_NAT : INT16_MAX;
    const int edge = greatest_edges[random_between(state, 0, BM_COUNT(greatest_edges) - 1)];
    scramble_cells(&fit->values, fit->limits.min, fit->limits.max, state);
    scramble_cells(&fit->weights, -weight, weight, state);
    scramble_cells(&fit->row_edges, 0, edge, state);
    scramble_cells(&fit->column_edges, 0, edge, state);
}

/* What lies beyond the rows' ends is noise. */
static inline facet_fits seeded_fits(int seed)
{
    static const int shapes[][2] = {{1, 1}, {1, 40}, {40, 1}, {3, 3}, {40, 40}, {300, 5}, {5, 300}};
    uint64_t state = (uint64_t)seed * 0xd1342543de82ef95U;
    const int *most = shapes[seed % BM_COUNT(shapes)];
    const int columns = random_between(&state, 1, most[0]);
    const int rows = random_between(&state, 1, most[1]);
    facet_fits set = {.count = 1 + seed % MOST_FITS};
    for (int i = 0; i < set.count; i++)
        set.fits[i] = (bm_facet_fit){.columns = columns, .rows = rows};

    bm_layout layout = {0};
    take_fits(&layout, &set);
    set.memory =
        aligned_alloc(BM_ALIGNMENT, (size_t)(layout.used + bm_facet_scratch_bytes(columns, rows)));
    if (!set.memory)
        abort();
    for (uint64_t i = 0; i < layout.used; i++)
        ((uint8_t *)set.memory)[i] = (uint8_t)random_between(&state, 0, 255);
    layout = (bm_layout){.base = (uintptr_t)set.memory};
    take_fits(&layout, &set);
    set.scratch = bm_take(&layout, 0);
    for (int i = 0; i < set.count; i++)
        scramble_fit(&set.fits[i], &state);
    return set;
}

#endif
