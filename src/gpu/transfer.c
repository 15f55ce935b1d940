/* Device memory, and copies to and from it. Host planes pass through a pinned buffer, which the
 * context's threads fill and empty: the driver would stage pageable memory on one thread. */
#include <string.h>

#include "base/plane.h"
#include "base/tiles.h"
#include "gpu/state.h"

enum { MEGABYTE = 1 << 20, BYTES_PER_TILE = 256 << 10 };

static void grow(bm_gpu *gpu, bm_buffer *buffer, uint64_t bytes)
{
    if (buffer->data && (bm_gpu_wait(gpu) != BMATCH_OK || !BM_CALL(gpu, cuMemFree, buffer->data)))
        return;
    *buffer = (bm_buffer){0};
    void *data;
    if (BM_CALL(gpu, cuMemAlloc, &data, (size_t)bytes))
        *buffer = (bm_buffer){.data = data, .size = (size_t)bytes};
    else if (gpu->status == BMATCH_ERROR_MEMORY)
        bm_fail(gpu->context, gpu->status,
                "the job needs %llu MB of memory on GPU %d, more than is free there; use smaller "
                "images, a shorter range or radius, or --backend cpu",
                (unsigned long long)((bytes + MEGABYTE - 1) / MEGABYTE), gpu->index);
}

bmatch_status bm_gpu_lay_out(bm_gpu *gpu, enum bm_scratch buffer, bm_layout_function *lay_out,
                             void *job)
{
    bm_layout measured = {0};
    lay_out(job, &measured);
    if (gpu->status == BMATCH_OK && measured.used > gpu->buffers[buffer].size)
        grow(gpu, &gpu->buffers[buffer], measured.used);
    bm_layout placed = {(uintptr_t)gpu->buffers[buffer].data, 0};
    lay_out(job, &placed);
    return gpu->status;
}

static size_t row_bytes(const bmatch_plane *plane)
{
    return (size_t)plane->width * (size_t)bm_pixel_size(plane->format);
}

/* A plane of the same size and format whose rows touch, so that it moves as one piece. */
static bmatch_plane dense_like(const bmatch_plane *plane, void *data, int memory)
{
    return (bmatch_plane){
        data, (ptrdiff_t)row_bytes(plane), plane->width, plane->height, plane->format, memory};
}

bmatch_plane bm_gpu_take_mirror(bm_layout *layout, const bmatch_plane *plane)
{
    if (!plane)
        return (bmatch_plane){0};
    if (plane->memory == BMATCH_DEVICE)
        return *plane;
    void *data = bm_take(layout, (uint64_t)row_bytes(plane) * (uint64_t)plane->height);
    return dense_like(plane, data, BMATCH_DEVICE);
}

static int rows_per_tile(const bmatch_plane *plane)
{
    return (int)(BYTES_PER_TILE / row_bytes(plane)) + 1;
}

static void copy_tile(void *job, int tile, int worker)
{
    (void)worker;
    const bm_host_copy *copy = job;
    int rows = rows_per_tile(&copy->to);
    for (int y = tile * rows; y < bm_min((tile + 1) * rows, copy->to.height); y++)
        memcpy(BM_ROW(char, &copy->to, y), BM_ROW(char, &copy->from, y), row_bytes(&copy->to));
}

static void copy_on_host(const bm_gpu *gpu, bm_host_copy copy)
{
    int tiles = bm_divide_up(copy.to.height, rows_per_tile(&copy.to));
    bm_run_tiles(bm_max(gpu->context->resolved.threads, 1), tiles, copy_tile, &copy);
}

bmatch_status bm_gpu_wait(bm_gpu *gpu)
{
    /* Even after an error: what is queued may still use the caller's planes. */
    bm_gpu_check(gpu, gpu->driver->cuStreamSynchronize(gpu->stream), "cuStreamSynchronize");
    for (int i = 0; i < gpu->pending_count && gpu->status == BMATCH_OK; i++)
        copy_on_host(gpu, gpu->pending[i]);
    gpu->pending_count = 0;
    gpu->pinned_used = 0;
    return gpu->status;
}

static void grow_pinned(bm_gpu *gpu, bm_buffer *buffer, size_t bytes)
{
    if (buffer->data &&
        (bm_gpu_wait(gpu) != BMATCH_OK || !BM_CALL(gpu, cuMemFreeHost, buffer->data)))
        return;
    *buffer = (bm_buffer){0};
    void *data;
    if (BM_CALL(gpu, cuMemAllocHost, &data, bytes))
        *buffer = (bm_buffer){.data = data, .size = bytes};
}

/* With unified addressing, pinned memory has the same address on the device. */
void *bm_gpu_mapped_memory(bm_gpu *gpu, size_t bytes)
{
    if (gpu->status == BMATCH_OK && bytes > gpu->mapped.size)
        grow_pinned(gpu, &gpu->mapped, bytes);
    return gpu->status == BMATCH_OK ? gpu->mapped.data : NULL;
}

/* A grown buffer also has room for what came before, so that the same job again needs no more. */
static bool stage(bm_gpu *gpu, const bmatch_plane *plane, bmatch_plane *staged)
{
    bm_layout layout = {0, gpu->pinned_used};
    bm_take(&layout, (uint64_t)row_bytes(plane) * (uint64_t)plane->height);
    if (gpu->status == BMATCH_OK && layout.used > gpu->pinned.size)
        grow_pinned(gpu, &gpu->pinned, (size_t)layout.used + MEGABYTE);
    if (gpu->status != BMATCH_OK)
        return false;
    *staged = dense_like(plane, (char *)gpu->pinned.data + gpu->pinned_used, BMATCH_HOST);
    gpu->pinned_used = (size_t)layout.used;
    return true;
}

static cu_copy_side side(const bmatch_plane *plane, int memory)
{
    size_t pitch = (size_t)plane->stride;
    if (memory == BMATCH_DEVICE)
        return (cu_copy_side){.memory = CU_MEMORY_DEVICE, .device = plane->data, .pitch = pitch};
    return (cu_copy_side){.memory = CU_MEMORY_HOST, .host = plane->data, .pitch = pitch};
}

static bool queue_copy(bm_gpu *gpu, cu_copy_side to, cu_copy_side from, const bmatch_plane *shape)
{
    cu_copy copy = {from, to, row_bytes(shape), (size_t)shape->height};
    return BM_CALL(gpu, cuMemcpy2DAsync, &copy, gpu->stream);
}

static bool needs_copy(const bmatch_plane *callers, const bmatch_plane *device)
{
    return callers && callers->width > 0 && callers->data != device->data;
}

void bm_gpu_upload(bm_gpu *gpu, const bmatch_plane *device, const bmatch_plane *from)
{
    if (!needs_copy(from, device))
        return;
    bmatch_plane source = *from;
    if (from->memory == BMATCH_HOST) {
        if (!stage(gpu, from, &source))
            return;
        copy_on_host(gpu, (bm_host_copy){source, *from});
    }
    queue_copy(gpu, side(device, BMATCH_DEVICE), side(&source, source.memory), from);
}

void bm_gpu_download(bm_gpu *gpu, const bmatch_plane *to, const bmatch_plane *device)
{
    if (!needs_copy(to, device))
        return;
    if (gpu->pending_count == BM_MAX_PENDING)
        bm_gpu_wait(gpu);
    bmatch_plane target = *to;
    if (to->memory == BMATCH_HOST && !stage(gpu, to, &target))
        return;
    if (queue_copy(gpu, side(&target, target.memory), side(device, BMATCH_DEVICE), to) &&
        to->memory == BMATCH_HOST)
        gpu->pending[gpu->pending_count++] = (bm_host_copy){*to, target};
}

static bmatch_plane as_row(const void *data, size_t bytes)
{
    return (bmatch_plane){(void *)data, (ptrdiff_t)bytes, (int)bytes, 1, BMATCH_U8, BMATCH_HOST};
}

void bm_gpu_write(bm_gpu *gpu, void *device, const void *host, size_t bytes)
{
    bmatch_plane to = as_row(device, bytes);
    bmatch_plane from = as_row(host, bytes);
    bm_gpu_upload(gpu, &to, &from);
}

void bm_gpu_read(bm_gpu *gpu, void *host, const void *device, size_t bytes)
{
    bmatch_plane to = as_row(host, bytes);
    bmatch_plane from = as_row(device, bytes);
    bm_gpu_download(gpu, &to, &from);
}

void bm_gpu_fill(bm_gpu *gpu, void *device, uint8_t value, size_t bytes)
{
    if (bytes > 0)
        (void)BM_CALL(gpu, cuMemsetD8Async, device, value, bytes, gpu->stream);
}
