/* The stages that visit each block a few times: fast search, finishing and prediction. */
#include "kernels/motion_window.h"

#define BM_WALK PRIMITIVE
#include "kernels/motion_blocks.h"

/* Rows of blocks span more rows of pixels than the processor's own prefetcher follows. So each
 * block fetches its share of the cache lines below it. */
PRIMITIVE void fetch_next_row(const bm_window *window, int column)
{
    enum { SHARE = STRIP * STRIP / BM_ALIGNMENT, KEEP_IN_L2 = 2 };
    if (window->cost != sad_16)
        return;
    const int top = window->area.y + STRIP + column % (STRIP / SHARE) * SHARE;
    BM_UNROLL
    for (int i = 0; i < SHARE; i++) {
        __builtin_prefetch(BM_ROW(char, window->a, top + i) + window->area.x, 0, KEEP_IN_L2);
        __builtin_prefetch(BM_ROW(char, window->b, top + i + STRIP / 2) + window->area.x, 0,
                           KEEP_IN_L2);
    }
}

void BM_PER_ISA(bm_motion_blocks)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    const bool light_has_changed = bm_light_has_changed(&step->from);
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        bm_node *nodes = job->whole.nodes + (ptrdiff_t)row * job->whole.columns;
        for (int column = tile->left; column < tile->right; column++) {
            open_window(&window, job->features, bm_block_area(job, column, row), job->cost);
            fetch_next_row(&window, column);
            nodes[column] = bm_search_block(job, step, &window, window.area, light_has_changed);
        }
    }
}

void BM_PER_ISA(bm_motion_finish)(const bm_motion_job *job, const bm_motion_step *step,
                                  const bm_motion_tile *tile)
{
    bm_window window;
    clear_window(&window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_area area = bm_block_area(job, column, row);
            open_window(&window, job->features, area, job->cost);
            fetch_next_row(&window, column);
            bm_walk walk = bm_finish_block(job, &window, column, row);
            if (job->prefilter != BM_LUMA)
                open_window(&window, job->levels[step->level].luma, area, job->cost);
            bm_block block = bm_rate_block(walk.best, area, bm_window_sums(&window, walk.best));
            bm_write_block(job, column, row, block, walk.cost);
        }
    }
}

/* Each vector may spill into the next block, which is written later. */
static void predict_u8(const bmatch_plane *to, const bmatch_plane *b, bm_area area, bm_vector v)
{
    const bm_position at = bm_displace(b, area, v);
    const corner_weights weights = weigh_corners(at.right, at.down);
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x += VEC_BYTES) {
            const uint8_t *from = pixel_at(b, at.x + x, at.y + y);
            const uint8_t *below = from + b->stride;
            store_within(
                BM_ROW(uint8_t, to, area.y + y) + area.x + x,
                bilinear_u8(load(from), load(from + 1), load(below), load(below + 1), weights),
                to->width - area.x - x);
        }
    }
}

static void predict_u16(const bm_motion_job *job, bm_area area, bm_vector v)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            BM_ROW(uint16_t, &job->predicted, y)[x] = (uint16_t)bm_predict_sample(job, x, y, v);
}

void BM_PER_ISA(bm_motion_predict)(const bm_motion_job *job, const bm_motion_step *step,
                                   const bm_motion_tile *tile)
{
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column++) {
            bm_area area = bm_block_area(job, column, row);
            bm_vector v = bm_block_vector(job, area.x, area.y);
            if (job->predicted.format == BMATCH_U8)
                predict_u8(&job->predicted, &job->levels[step->level].luma[1], area, v);
            else
                predict_u16(job, area, v);
        }
    }
}
