#include "base/plane.h"

#include <string.h>

#include "base/context.h"

static const char *format_name(int format)
{
    static const char *const names[] = {"U8",    "U16",   "U32",    "F32",   "F32X2",
                                        "F32X3", "RGB",   "BGR",    "RGBA",  "BGRA",
                                        "RGB16", "BGR16", "RGBA16", "BGRA16"};
    return format >= BMATCH_U8 && format <= BMATCH_BGRA16 ? names[format - BMATCH_U8] : "unknown";
}

bmatch_status bm_check_plane(bmatch_context *context, const bmatch_plane *plane, const char *name,
                             int format, int width, int height)
{
    const bmatch_status error = BMATCH_ERROR_ARGUMENT;
    if (!plane || !plane->data)
        return bm_fail(context, error, "%s is missing", name);
    if (plane->format != format)
        return bm_fail(context, error, "%s has the format %s, but must be %s", name,
                       format_name(plane->format), format_name(format));
    if (plane->width != width || plane->height != height)
        return bm_fail(context, error, "%s is %dx%d, but must be %dx%d", name, plane->width,
                       plane->height, width, height);
    if (plane->stride < (ptrdiff_t)width * bm_pixel_size(format))
        return bm_fail(context, error, "%s has a stride of %td bytes, less than a row", name,
                       plane->stride);
    int sample = bm_sample_size(format);
    if (plane->stride % sample || (uintptr_t)plane->data % (unsigned)sample)
        return bm_fail(context, error, "%s is not aligned to its %d-byte samples", name, sample);
    if (plane->memory != BMATCH_HOST && plane->memory != BMATCH_DEVICE)
        return bm_fail(context, error, "%s is neither in host nor in device memory", name);
    return BMATCH_OK;
}

bmatch_status bm_check_size(bmatch_context *context, const char *name, int width, int height)
{
    if (width < 1 || height < 1 || bm_max(width, height) > BMATCH_MAX_SIDE ||
        (int64_t)width * height > BMATCH_MAX_PIXELS)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "%s is %dx%d; the limits are 1 to %d pixels a side and %ld in all", name,
                       width, height, BMATCH_MAX_SIDE, BMATCH_MAX_PIXELS);
    return BMATCH_OK;
}

bmatch_status bm_check_image(bmatch_context *context, const bmatch_plane *image, const char *name)
{
    if (!image)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "%s is missing", name);
    BM_TRY(bm_check_size(context, name, image->width, image->height));
    if (bm_sample_size(image->format) > 2)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT,
                       "%s has the format %s, but must be U8 or U16, or a colour format", name,
                       format_name(image->format));
    return bm_check_plane(context, image, name, image->format, image->width, image->height);
}

bmatch_status bm_check_pair(bmatch_context *context, const bmatch_plane *a, const bmatch_plane *b,
                            const char *const names[2])
{
    BM_TRY(bm_check_image(context, a, names[0]));
    BM_TRY(bm_check_image(context, b, names[1]));
    return bm_check_plane(context, b, names[1], b->format, a->width, a->height);
}

bmatch_plane bm_take_plane(bm_layout *layout, int format, int width, int height, int pad_x,
                           int pad_y)
{
    int size = bm_pixel_size(format);
    int before = bm_round_up(pad_x * size, BM_ALIGNMENT);
    int stride = before + bm_round_up((width + pad_x) * size, BM_ALIGNMENT) + BM_ALIGNMENT;
    /* An odd number of cache lines spreads a column over all cache sets. */
    stride |= BM_ALIGNMENT;
    bm_take(layout, (uint64_t)stride * (uint64_t)pad_y + (uint64_t)before);
    void *data = bm_take(layout, (uint64_t)stride * (uint64_t)(height + pad_y));
    return (bmatch_plane){data, stride, width, height, format, BMATCH_HOST};
}

/* Doubling copies, so that any pixel size is filled at memcpy's speed. */
static void repeat_pixel(char *target, const char *pixel, size_t size, size_t bytes)
{
    if (size == 1 || bytes == 0) {
        memset(target, *pixel, bytes);
        return;
    }
    memcpy(target, pixel, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(target + done, target, done < bytes - done ? done : bytes - done);
}

void bm_pad_rows(const bmatch_plane *plane, int first, int end, int pad_x, int pad_y)
{
    size_t size = (size_t)bm_pixel_size(plane->format);
    size_t pad = (size_t)pad_x * size;
    size_t inside = (size_t)plane->width * size;
    for (int y = first; y < end; y++) {
        char *row = BM_ROW(char, plane, y);
        repeat_pixel(row - pad, row, size, pad);
        repeat_pixel(row + inside, row + inside - size, size, pad);
    }
    for (int y = 1; first == 0 && y <= pad_y; y++)
        memcpy(BM_ROW(char, plane, -y) - pad, BM_ROW(char, plane, 0) - pad, inside + 2 * pad);
    for (int y = 0; end == plane->height && y < pad_y; y++)
        memcpy(BM_ROW(char, plane, end + y) - pad, BM_ROW(char, plane, end - 1) - pad,
               inside + 2 * pad);
}
