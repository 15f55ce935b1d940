/* FAR_SEARCH, with a warp for each cell and a lane for each bucket. */
#include "motion/cuda/window.h"
#include "motion/mover_rules.h"

/* The least key of this lane's bucket. A word is a row of a thumbnail. */
BM_DEVICE int fill_bucket(const bm_motion_job *job, int column, int row)
{
    static_assert((int)BM_BUCKETS == WARP && BM_THUMBNAIL == 4, "a lane each; a word each");
    const bmatch_plane &luma = job->levels[BM_THUMBNAIL_LEVEL].luma[1];
    uint8_t bytes[BM_PLACES];
    uint32_t own[BM_THUMBNAIL] = {};
    bm_read_thumbnail(bytes, job, column, row);
    BM_UNROLL
    for (int i = 0; i < BM_PLACES; i++)
        own[i / 4] |= (uint32_t)bytes[i] << i % 4 * 8;
    int key = BM_NO_KEY;
    for (int i = thread_x(); i < job->shortlist->count; i += WARP) {
        const bm_vector target = job->shortlist->targets[i];
        if (bm_max(bm_abs(target.x - column), bm_abs(target.y - row)) > bm_target_reach(job))
            continue;
        BM_UNROLL
        for (int place = 0; place < BM_PLACES; place++) {
            const bm_vector at = bm_place_in(target, place);
            uint32_t sum = 0;
            BM_UNROLL
            for (int y = 0; y < BM_THUMBNAIL; y++)
                sum = vabsdiff4_add(own[y], sample_bytes(luma, whole_pixel(at.x, at.y), 0, y), sum);
            key = bm_min(key, bm_target_key((int)sum * BM_PLACES + place, i));
        }
    }
    return key;
}

BM_KERNEL(motion_far_search, WARP *BM_WINDOW_WARPS, bm_gpu_step, given)
{
    const bm_motion_job *job = &given.job;
    if (block_column() >= job->movers.columns)
        return;
    bm_node mover = {};
    if (bm_is_probe(job, block_column(), block_y())) {
        const int own = fill_bucket(job, block_column(), block_y());
        int keys[BM_BUCKETS];
        BM_UNROLL
        for (int i = 0; i < BM_BUCKETS; i++)
            keys[i] = (int)warp_min(i == thread_x() ? (uint32_t)own : UINT32_MAX);
        bm_window window;
        mover = bm_choose_mover(job, &window, block_column(), block_y(), keys);
    }
    if (thread_x() == 0)
        job->movers.nodes[bm_cell_index(job, block_column(), block_y())] = mover;
}
