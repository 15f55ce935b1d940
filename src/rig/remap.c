#include "rig/remap.h"

#include <stdlib.h>
#include <string.h>

#include "base/plane.h"

/* The last pixel of a side is reached as all of the way from the one before it. */
static void split_position(double position, int size, uint16_t *whole, uint8_t *fraction)
{
    int fixed = bm_clamp((int)(position * REMAP_ONE + 0.5), 0, (size - 1) * REMAP_ONE);
    int first = bm_min(fixed >> REMAP_BITS, size - 2);
    *whole = (uint16_t)first;
    *fraction = (uint8_t)(fixed - first * REMAP_ONE);
}

static remap_run *run_at(const remap_table *table, int x, int y)
{
    return &table->runs[y * table->runs_per_row + x / REMAP_RUN];
}

bool remap_build(remap_table *table, const camera_eye *eye, camera_size raw, camera_size rectified)
{
    int runs_per_row = bm_divide_up(rectified.width, REMAP_RUN);
    size_t runs = (size_t)runs_per_row * (size_t)rectified.height;
    *table = (remap_table){.runs = calloc(runs, sizeof(remap_run)),
                           .runs_per_row = runs_per_row,
                           .mask = {calloc(runs, REMAP_RUN), runs_per_row * REMAP_RUN,
                                    rectified.width, rectified.height, BMATCH_U8, BMATCH_HOST}};
    if (!table->runs || !table->mask.data)
        return false;
    double reach = camera_lens_reach(&eye->lens), source[2];
    for (int y = 0; y < rectified.height; y++)
        for (int x = 0; x < rectified.width; x++) {
            if (!camera_trace_back(eye, raw, reach, x, y, source))
                continue;
            remap_run *run = run_at(table, x, y);
            int i = x % REMAP_RUN;
            split_position(source[0], raw.width, &run->x[i], &run->right[i]);
            split_position(source[1], raw.height, &run->y[i], &run->lower[i]);
            BM_ROW(uint8_t, &table->mask, y)[x] = 255;
            table->inside++;
        }
    return true;
}

void remap_free(remap_table *table)
{
    free(table->runs);
    free(table->mask.data);
    *table = (remap_table){0};
}

BM_ALWAYS_INLINE uint32_t between(uint32_t first, uint32_t second, uint8_t weight)
{
    return first * (uint8_t)(REMAP_ONE - weight) + second * weight;
}

/* From two results of between(). Sixteen bits and two weights stay under 2^31. */
BM_ALWAYS_INLINE uint32_t between_rows(uint32_t upper, uint32_t lower, uint8_t weight)
{
    return (between(upper, lower, weight) + REMAP_ONE * REMAP_ONE / 2) >> 2 * REMAP_BITS;
}

/* Fetching is scalar, two neighbours at a time. The arithmetic then runs on whole vectors. */
BM_ALWAYS_INLINE void remap_run_u8(const remap_run *run, const uint8_t *mask, const uint8_t *raw,
                                   ptrdiff_t stride, uint8_t *restrict result)
{
    uint8_t upper[2 * REMAP_RUN], lower[2 * REMAP_RUN];
    BM_UNROLL
    for (int i = 0; i < REMAP_RUN; i++) {
        const uint8_t *source = raw + run->y[i] * stride + run->x[i];
        memcpy(&upper[2 * i], source, 2);
        memcpy(&lower[2 * i], source + stride, 2);
    }
    for (int i = 0; i < REMAP_RUN; i++) {
        uint16_t above = (uint16_t)between(upper[2 * i], upper[2 * i + 1], run->right[i]);
        uint16_t below = (uint16_t)between(lower[2 * i], lower[2 * i + 1], run->right[i]);
        result[i] = (uint8_t)between_rows(above, below, run->lower[i]) & mask[i];
    }
}

static void remap_row_u8(const remap_table *table, const bmatch_plane *raw, int y, uint8_t *row)
{
    const remap_run *run = run_at(table, 0, y);
    const uint8_t *mask = BM_ROW(uint8_t, &table->mask, y);
    for (int x = 0, width = table->mask.width; x < width; x += REMAP_RUN, run++) {
        uint8_t result[REMAP_RUN];
        remap_run_u8(run, mask + x, raw->data, raw->stride, result);
        if (x + REMAP_RUN <= width)
            memcpy(row + x, result, REMAP_RUN);
        else
            memcpy(row + x, result, (size_t)(width - x));
    }
}

typedef struct tap {
    int x, y;
    uint8_t right, lower;
    bool inside;
} tap;

BM_ALWAYS_INLINE tap tap_at(const remap_table *table, int x, int y)
{
    const remap_run *run = run_at(table, x, y);
    unsigned i = (unsigned)x % REMAP_RUN;
    return (tap){run->x[i], run->y[i], run->right[i], run->lower[i],
                 BM_ROW(uint8_t, &table->mask, y)[x] != 0};
}

static void remap_row_u16(const remap_table *table, const bmatch_plane *raw, int y, uint16_t *row)
{
    for (int x = 0; x < table->mask.width; x++) {
        tap tap = tap_at(table, x, y);
        const uint16_t *upper = BM_ROW(uint16_t, raw, tap.y) + tap.x;
        const uint16_t *lower = BM_ROW(uint16_t, raw, tap.y + 1) + tap.x;
        uint32_t value = between_rows(between(upper[0], upper[1], tap.right),
                                      between(lower[0], lower[1], tap.right), tap.lower);
        row[x] = tap.inside ? (uint16_t)value : 0;
    }
}

void remap_luma(const remap_table *table, const bmatch_plane *raw, const bmatch_plane *rectified)
{
    for (int y = 0; y < rectified->height; y++)
        if (raw->format == BMATCH_U8)
            remap_row_u8(table, raw, y, BM_ROW(uint8_t, rectified, y));
        else
            remap_row_u16(table, raw, y, BM_ROW(uint16_t, rectified, y));
}

void remap_rgb(const remap_table *table, const uint8_t *raw, int raw_width,
               uint8_t *restrict rectified)
{
    const ptrdiff_t stride = 3 * raw_width;
    for (int y = 0; y < table->mask.height; y++)
        for (int x = 0; x < table->mask.width; x++) {
            tap tap = tap_at(table, x, y);
            const uint8_t *upper = raw + tap.y * stride + 3 * tap.x, *lower = upper + stride;
            BM_UNROLL
            for (int c = 0; c < 3; c++) {
                uint32_t value =
                    between_rows(between(upper[c], upper[c + 3], tap.right),
                                 between(lower[c], lower[c + 3], tap.right), tap.lower);
                *rectified++ = tap.inside ? (uint8_t)value : 0;
            }
        }
}

void remap_mask(const remap_table *table, const bmatch_plane *raw, const bmatch_plane *rectified)
{
    for (int y = 0; y < rectified->height; y++)
        for (int x = 0; x < rectified->width; x++) {
            tap tap = tap_at(table, x, y);
            const uint8_t *upper = BM_ROW(uint8_t, raw, tap.y) + tap.x;
            const uint8_t *lower = upper + raw->stride;
            uint32_t hidden = between(between(!upper[0], !upper[1], tap.right),
                                      between(!lower[0], !lower[1], tap.right), tap.lower);
            BM_ROW(uint8_t, rectified, y)[x] = tap.inside && !hidden ? 255 : 0;
        }
}
