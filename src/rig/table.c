#include "rig/table.h"

#include <string.h>

#include "base/context.h"
#include "base/tiles.h"

typedef struct tracing {
    const camera_eye *eye;
    camera_size raw, rectified;
    double reach;
    remap_table *table;
} tracing;

static void lay_out(void *argument, bm_layout *layout)
{
    const tracing *job = argument;
    const camera_size size = job->rectified;
    const int row_bytes = bm_divide_up(size.width, BM_REMAP_RUN) * (int)sizeof(bm_remap_run);
    job->table->map = bm_take_plane(layout, BMATCH_U8, row_bytes, size.height, 0, 0);
    job->table->mask = bm_take_plane(layout, BMATCH_U8, size.width, size.height, 0, 0);
}

/* The last pixel of a side is reached as all of the way from the one before it. */
static void split_position(double position, int size, uint16_t *whole, uint8_t *fraction)
{
    int fixed = bm_clamp((int)(position * BM_REMAP_ONE + 0.5), 0, (size - 1) * BM_REMAP_ONE);
    int first = bm_min(fixed >> BM_REMAP_BITS, size - 2);
    *whole = (uint16_t)first;
    *fraction = (uint8_t)(fixed - first * BM_REMAP_ONE);
}

static void trace_row(void *argument, int y, int worker)
{
    (void)worker;
    const tracing *job = argument;
    const int width = job->rectified.width;
    bm_remap_run *runs = BM_ROW(bm_remap_run, &job->table->map, y);
    memset(runs, 0, (size_t)job->table->map.width);
    for (int padded_x = 0; padded_x < bm_round_up(width, BM_REMAP_RUN); padded_x++) {
        bm_remap_run *run = &runs[padded_x / BM_REMAP_RUN];
        const int x = bm_min(padded_x, width - 1), i = padded_x % BM_REMAP_RUN;
        double source[2];
        const bool inside = bm_camera_trace_back(job->eye, job->raw, job->reach, x, y, source);
        BM_ROW(uint8_t, &job->table->mask, y)[x] = inside ? 255 : 0;
        if (inside) {
            split_position(source[0], job->raw.width, &run->x[i], &run->right[i]);
            split_position(source[1], job->raw.height, &run->y[i], &run->lower[i]);
        } else {
            run->x[i] = BM_OUTSIDE;
        }
    }
}

static bmatch_status trace_rows(bmatch_context *context, void *argument)
{
    const tracing *job = argument;
    bm_run_tiles(context->resolved.threads, job->rectified.height, trace_row, argument);
    return BMATCH_OK;
}

static bool has_value(const bmatch_plane *mask, int value)
{
    for (int y = 0; y < mask->height; y++)
        if (memchr(BM_ROW(const uint8_t, mask, y), value, (size_t)mask->width))
            return true;
    return false;
}

bmatch_status bm_build_remap_table(bmatch_context *context, const camera_eye *eye, camera_size raw,
                                   camera_size rectified, remap_table *table)
{
    tracing job = {eye, raw, rectified, bm_camera_lens_reach(&eye->lens), table};
    BM_TRY(bm_lay_out(context, &table->memory, lay_out, &job));
    BM_TRY(bm_lead_team(context, trace_rows, &job));
    table->any_inside = has_value(&table->mask, 255);
    table->any_outside = has_value(&table->mask, 0);
    return BMATCH_OK;
}
