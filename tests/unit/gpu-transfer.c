/* Planes and arrays reach the GPU and come back unchanged, with nothing written between rows. */
#include "base/plane.h"
#include "gpu-check.h"

enum { PLANES = 8, BYTES = 700000, UNTOUCHED = 0x33, FILLED = 0x77 };

static _Alignas(4) uint8_t original[BYTES], copies[PLANES][BYTES];

static void check_plane(const bmatch_plane *plane)
{
    const uint8_t *bytes = plane->data;
    long wrong = 0;
    for (ptrdiff_t i = 0; i < BYTES; i++) {
        bool inside = i / plane->stride < plane->height &&
                      i % plane->stride < plane->width * bm_pixel_size(plane->format);
        wrong += bytes[i] != (inside ? original[i] : UNTOUCHED);
    }
    CHECK(wrong == 0, "%ld bytes of a %dx%d plane", wrong, plane->width, plane->height);
}

static void test_planes(uint64_t *seed)
{
    bmatch_plane planes[PLANES];
    for (int i = 0; i < PLANES; i++) {
        int format = BMATCH_U8 + i % 5;
        int width = random_between(seed, 1, 200);
        int stride = (width + i % 3) * bm_pixel_size(format);
        int height = i % 2 ? BYTES / stride : random_between(seed, 1, 9);
        planes[i] = (bmatch_plane){original, stride, width, height, format, BMATCH_HOST};
    }
    device_planes sent = copy_to_device(planes, PLANES);
    memset(copies, UNTOUCHED, sizeof copies);
    for (int i = 0; i < PLANES; i++)
        planes[i].data = copies[i];
    return_to_host(&sent);
    for (int i = 0; i < PLANES; i++)
        check_plane(&planes[i]);
}

static void lay_out_array(void *job, bm_layout *layout) { *(void **)job = bm_take(layout, BYTES); }

/* More reads than can be pending at once, and more bytes than the pinned buffer starts with. */
static bmatch_status write_fill_and_read(bmatch_context *context, bm_gpu *gpu, void *job)
{
    (void)context;
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_INPUTS, lay_out_array, job));
    uint8_t *device = *(void **)job;
    bm_gpu_write(gpu, device, original, BYTES);
    for (int i = 0; i < PLANES; i++) {
        bm_gpu_fill(gpu, device, FILLED, (size_t)i);
        bm_gpu_read(gpu, copies[i], device, BYTES / 2);
        bm_gpu_read(gpu, copies[i] + BYTES / 2, device + BYTES / 2, BYTES / 2);
    }
    return BMATCH_OK;
}

static void test_arrays(void)
{
    bmatch_context *context = bmatch_create();
    void *device;
    CHECK(bm_gpu_run(context, write_fill_and_read, &device) == BMATCH_OK, "%s",
          bmatch_message(context));
    for (int i = 0; i < PLANES; i++) {
        memset(original, FILLED, (size_t)i);
        CHECK(memcmp(copies[i], original, BYTES) == 0, "read %d", i);
    }
    bmatch_destroy(context);
}

int main(void)
{
    require_gpu();
    uint64_t seed = 1;
    for (int i = 0; i < BYTES; i++)
        original[i] = (uint8_t)random_bits(&seed);
    test_planes(&seed);
    test_arrays();
    return checks_done();
}
