/* FAR_SEARCH: the SAD of a probe's thumbnail with each that SHORTLIST copied. A pair of 32-bit
 * lanes is a place, and a SAD is under 2^12. mover_rules.h makes the decisions. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/mover_rules.h"

enum { HALF = BM_PLACES / 2, HALVES = BM_PLACES * HALF, PLACE_BITS = 4 };
static_assert(2 * HALVES == BM_TARGET_BYTES && 1 << PLACE_BITS == BM_PLACES, "the layout");

/* A SAD ends in the even lane of a pair. The odd one is made too large to be the least. */
static void fill_buckets(int *keys, const bm_motion_job *job, int column, int row)
{
    uint8_t thumbnail[BM_PLACES];
    uint8_t halves[2][VEC_BYTES];
    int32_t places[2 * BM_PLACES];
    bm_read_thumbnail(thumbnail, job, column, row);
    for (int i = 0; i < VEC_BYTES; i += HALF) {
        memcpy(halves[0] + i, thumbnail, HALF);
        memcpy(halves[1] + i, thumbnail + HALF, HALF);
    }
    for (int i = 0; i < 2 * BM_PLACES; i++)
        places[i] = i % 2 ? INT32_MAX : i / 2;
    for (int i = 0; i < BM_BUCKETS; i++)
        keys[i] = BM_NO_KEY;

    const vec upper = load(halves[0]);
    const vec lower = load(halves[1]);
    const bm_shortlist *list = job->shortlist;
    const int count = list->count;
    const int reach = bm_target_reach(job);
    for (int i = 0; i < count; i++) {
        if (bm_abs(list->targets[i].x - column) > reach || bm_abs(list->targets[i].y - row) > reach)
            continue;
        const uint8_t *target = job->thumbnails + i * BM_TARGET_BYTES;
        vec least = splat_32(INT32_MAX);
        BM_UNROLL
        for (int byte = 0; byte < HALVES; byte += VEC_BYTES) {
            vec sums = vabsdiff4_add_pairs(upper, load(target + byte), zeros());
            sums = add_pairs_32(vabsdiff4_add_pairs(lower, load(target + HALVES + byte), sums));
            least = min_s32(least, or_bits(shl_32(sums, PLACE_BITS), load(places + byte / 4)));
        }
        keys[i % BM_BUCKETS] = bm_min(keys[i % BM_BUCKETS], bm_target_key(least_s32(least), i));
    }
}

void BM_PER_ISA(bm_motion_far_search)(const bm_motion_job *job, const bm_motion_step *step,
                                      const bm_motion_tile *tile)
{
    (void)step;
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        bm_node *movers = job->movers.nodes + bm_cell_index(job, 0, row);
        memset(movers, 0, (size_t)job->movers.columns * sizeof *movers);
        for (int column = tile->left; column < tile->right; column++) {
            if (!bm_is_probe(job, column, row))
                continue;
            int keys[BM_BUCKETS];
            fill_buckets(keys, job, column, row);
            movers[column] = bm_choose_mover(job, &window, column, row, keys);
        }
    }
}
