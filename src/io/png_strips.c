#include "io/png_strips.h"

#include <png.h>
#include <stdlib.h>

#include "io/threads.h"

enum { STRIP_SIZE = 1 << 17, LEAST_STRIP_ROWS = 16 };

typedef struct compression {
    const io_rows *rows;
    io_strips *strips;
    int strip_rows;
    size_t stride; /* of a row, with the byte that names its filter */
    /* By worker: the compressor's scratch, a filtered strip, and room to compress it into. */
    uint8_t *buffers[IO_MAX_THREADS];
} compression;

static void subtract_row(uint8_t *restrict row, const uint8_t *restrict above, size_t size)
{
    for (size_t i = 0; i < size; i++)
        row[i] = (uint8_t)(row[i] - above[i]);
}

static void subtract_left(uint8_t *row, size_t size, size_t pixel_size)
{
    for (size_t i = size - 1; i >= pixel_size; i--)
        row[i] = (uint8_t)(row[i] - row[i - pixel_size]);
}

/* The filter "Up", from the bottom so that the row above is still unfiltered. The first row takes
 * "Sub", and so needs nothing of another strip. */
static void filter_rows(const compression *job, int first, int count, uint8_t *filtered)
{
    const io_rows *rows = job->rows;
    size_t stride = job->stride;
    uint8_t *row = filtered + (size_t)(count - 1) * stride;
    io_encode_row(rows, first + count - 1, row + 1);
    for (int y = first + count - 1; y > first; y--, row -= stride) {
        row[0] = PNG_FILTER_VALUE_UP;
        io_encode_row(rows, y - 1, row - stride + 1);
        subtract_row(row + 1, row - stride + 1, stride - 1);
    }
    row[0] = PNG_FILTER_VALUE_SUB;
    subtract_left(row + 1, stride - 1, (size_t)rows->channels * (size_t)rows->sample_size);
}

/* A strip that fails stays NULL. */
static void compress_strip(void *argument, int index, int worker)
{
    compression *job = argument;
    size_t most = (size_t)job->strip_rows * job->stride;
    if (!job->buffers[worker])
        job->buffers[worker] = malloc(io_deflate_scratch_size() + most + io_deflate_bound(most));
    uint8_t *scratch = job->buffers[worker];
    if (!scratch)
        return;
    uint8_t *filtered = scratch + io_deflate_scratch_size(), *deflated = filtered + most;
    int first = index * job->strip_rows;
    int count = bm_min(job->strip_rows, job->rows->plane->height - first);
    filter_rows(job, first, count, filtered);
    io_piece *piece = &job->strips->pieces[index];
    if (!io_deflate_piece(filtered, (size_t)count * job->stride, scratch, deflated, piece))
        return;
    uint8_t *kept = job->strips->deflated[index] = malloc(piece->deflated_size);
    if (kept)
        memcpy(kept, deflated, piece->deflated_size);
}

bool io_compress_strips(const io_rows *rows, io_strips *strips)
{
    int height = rows->plane->height;
    compression job = {.rows = rows, .strips = strips, .stride = 1 + io_encoded_size(rows)};
    job.strip_rows = bm_min(bm_max((int)(STRIP_SIZE / job.stride), LEAST_STRIP_ROWS), height);
    int count = bm_divide_up(height, job.strip_rows);
    *strips = (io_strips){count, calloc((size_t)count, sizeof *strips->deflated),
                          calloc((size_t)count, sizeof *strips->pieces)};
    if (!strips->deflated || !strips->pieces)
        return false;
    io_run_parallel(count, compress_strip, &job);
    for (int i = 0; i < IO_MAX_THREADS; i++)
        free(job.buffers[i]);
    bool whole = true;
    for (int i = 0; i < count; i++)
        whole &= strips->deflated[i] != NULL;
    return whole;
}

void io_free_strips(io_strips *strips)
{
    for (int i = 0; strips->deflated && i < strips->count; i++)
        free(strips->deflated[i]);
    free((void *)strips->deflated);
    free(strips->pieces);
}
