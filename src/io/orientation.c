#include "io/orientation.h"

#include "base/plane.h"
#include "io/ifd.h"

enum { ORIENTATION_TAG = 0x112, SHORT = 3, LONG = 4 };

int io_exif_orientation(const uint8_t *exif, size_t size)
{
    if (size >= 6 && memcmp(exif, "Exif", 5) == 0) {
        exif += 6;
        size -= 6;
    }
    io_byte_order order;
    const uint8_t *entry = io_find_ifd_entry(exif, size, ORIENTATION_TAG, &order);
    int type = entry ? io_get16(entry + IO_IFD_TYPE, order) : 0;
    uint32_t value = type == SHORT  ? io_get16(entry + IO_IFD_VALUE, order)
                     : type == LONG ? io_get32(entry + IO_IFD_VALUE, order)
                                    : 0;
    return value <= 8 ? (int)value : 0;
}

/* Upright pixel (x, y) is stored pixel number first + x * x_step + y * y_step. */
typedef struct walk {
    ptrdiff_t first, x_step, y_step;
} walk;

static walk walk_for(int orientation, ptrdiff_t stored_width, ptrdiff_t stored_height)
{
    bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    ptrdiff_t along = from_right ? -1 : 1;
    ptrdiff_t across = from_bottom ? -stored_width : stored_width;
    ptrdiff_t first = (from_right ? stored_width - 1 : 0) +
                      (from_bottom ? (stored_height - 1) * stored_width : 0);
    return io_is_transposed(orientation) ? (walk){first, across, along}
                                         : (walk){first, along, across};
}

/* In bands of columns, so that a transposition finds the stored rows in the cache. */
BM_ALWAYS_INLINE void gather(const uint8_t *stored, walk path, uint8_t *upright, int width,
                             int height, int size)
{
    enum { BAND = 64 };
    for (int left = 0; left < width; left += BAND)
        for (ptrdiff_t y = 0; y < height; y++)
            for (int x = left; x < bm_min(left + BAND, width); x++)
                memcpy(upright + (y * width + x) * size,
                       stored + (path.first + x * path.x_step + y * path.y_step) * size,
                       (size_t)size);
}

bool io_turn_upright(io_image *image, int orientation, const char *name, io_error *error)
{
    if (orientation < 2 || orientation > 8)
        return true;
    const bmatch_plane *stored = &image->luma;
    int width = io_is_transposed(orientation) ? stored->height : stored->width;
    int height = io_is_transposed(orientation) ? stored->width : stored->height;
    io_image upright = {0};
    if (!io_resize_image(&upright, width, height, stored->format,
                         image->rgb ? IO_WITH_RGB : IO_LUMA_ONLY, name, error)) {
        io_free_image(&upright);
        return false;
    }
    walk path = walk_for(orientation, stored->width, stored->height);
    if (stored->format == BMATCH_U8)
        gather(stored->data, path, upright.luma.data, width, height, 1);
    else if (stored->format == BMATCH_U16)
        gather(stored->data, path, upright.luma.data, width, height, 2);
    else
        gather(stored->data, path, upright.luma.data, width, height, 4);
    if (image->rgb)
        gather(image->rgb, path, upright.rgb, width, height, 3);
    io_free_image(image);
    *image = upright;
    return true;
}
