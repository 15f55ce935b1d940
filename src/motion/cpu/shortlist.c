/* SHORTLIST, in one tile. It also copies each target's thumbnails, so that FAR_SEARCH compares a
 * probe with several at once: first the upper half of every place's, then the lower. */
#include "motion/cpu/window.h"

#define BM_MEASURING PRIMITIVE
#include "motion/mover_rules.h"

static void copy_thumbnails(uint8_t *to, bmatch_plane luma, bm_vector target)
{
    BM_UNROLL
    for (int place = 0; place < BM_PLACES; place++) {
        const bm_vector at = bm_place_in(target, place);
        BM_UNROLL
        for (int y = 0; y < BM_THUMBNAIL; y++)
            memcpy(to + y / 2 * (BM_TARGET_BYTES / 2) + place * (BM_PLACES / 2) +
                       y % 2 * BM_THUMBNAIL,
                   BM_ROW(const uint8_t, &luma, at.y + y) + at.x, BM_THUMBNAIL);
    }
}

void BM_PER_ISA(bm_motion_shortlist)(const bm_motion_job *job, const bm_motion_step *step,
                                     const bm_motion_tile *tile)
{
    (void)step;
    (void)tile;
    const int cells = job->movers.columns * job->movers.rows;
    bm_shortlist *list = job->shortlist;
    int counts[2][BM_MISMATCHES] = {{0}};
    for (int i = 0; i < cells; i++) {
        counts[0][job->cells[i].mismatch[0]]++;
        counts[1][job->cells[i].mismatch[1]]++;
    }
    for (int frame = 0; frame < 2; frame++)
        list->least[frame] = bm_least_listed(job, counts[frame], frame);
    list->count = 0;
    for (int i = 0; i < cells; i++) {
        if (job->cells[i].mismatch[1] < list->least[1])
            continue;
        const bm_vector target = {i % job->movers.columns, i / job->movers.columns};
        copy_thumbnails(job->thumbnails + list->count * BM_TARGET_BYTES,
                        job->levels[BM_THUMBNAIL_LEVEL].luma[1], target);
        list->targets[list->count++] = target;
    }
}
