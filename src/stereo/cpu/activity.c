/* ACTIVITY: the sum over 4x2 pixels of cost((x - 1, y), (x + 2, y)) within one view.
 *
 * Lanes are pixels, a byte each, and then cells: a word holds a cell's width. A sum is at most
 * 8 * 28. Rows are read beyond their ends, where no pixel is usable. */
#include "stereo/cpu/cells.h"
#include "stereo/cpu/pixel_costs.h"

PRIMITIVE vec shifted_costs(const bm_view_planes *view, int x, int y, int prefilter, int cost)
{
    const uint8_t *features = BM_ROW(uint8_t, &view->features, y) + x;
    const uint8_t *usable = BM_ROW(uint8_t, &view->usable, y) + x;
    int planes = bm_stored_planes(prefilter);
    vec costs = pixel_costs(load_planar(features - BM_ACTIVITY_LEFT, view->plane_step, planes),
                            load_planar(features + BM_ACTIVITY_RIGHT, view->plane_step, planes),
                            prefilter, cost);
    return select_8(both_usable(load(usable - BM_ACTIVITY_LEFT), load(usable + BM_ACTIVITY_RIGHT)),
                    costs, zeros());
}

PRIMITIVE void activity_row(const bm_view_planes *shared_view, int cell_y, int16_t *activity,
                            int prefilter, int cost)
{
    const bm_view_planes view = *shared_view;
    int upper = BM_CELL * cell_y;
    int lower = bm_min(upper + BM_ACTIVITY_ROW_STEP, view.features.height - 1);
    for (int x = 0; x < view.features.width; x += 2 * VEC_BYTES) {
        vec sums[2];
        BM_UNROLL
        for (int half = 0; half < 2; half++) {
            int at = x + half * VEC_BYTES;
            vec costs = add_8(shifted_costs(&view, at, upper, prefilter, cost),
                              shifted_costs(&view, at, lower, prefilter, cost));
            sums[half] = vabsdiff4_add(costs, zeros(), zeros());
        }
        store(activity + x / BM_CELL, pack_s16(sums[0], sums[1]));
    }
}

void BM_PER_ISA(bm_stereo_activity)(const bm_stereo_level *level, int strip, void *scratch)
{
    (void)scratch;
    if (strip == 0)
        memset(level->cells.noise.data, 0, BM_NOISE_SUMS * sizeof(uint32_t));
    FOR_STRIP_CELL_ROWS (y, strip, level) {
        for (int i = 0; i < 2; i++) {
            WITH_CONSTANT_COST(&level->settings, activity_row, &level->views[i], y,
                               BM_ROW(int16_t, &level->cells.activity[i], y))
        }
    }
}
