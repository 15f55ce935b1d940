#include "io/orientation.h"

#include "base/plane.h"
#include "io/bytes.h"

enum { TIFF_HEADER_SIZE = 8, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x112, SHORT = 3, LONG = 4 };

/* An entry is a 16-bit tag and type, a 32-bit count, and four bytes that start with the value. */
static int entry_orientation(const uint8_t *entry, io_byte_order order)
{
    int type = io_get16(entry + 2, order);
    uint32_t value = type == SHORT  ? io_get16(entry + 8, order)
                     : type == LONG ? io_get32(entry + 8, order)
                                    : 0;
    return value <= 8 ? (int)value : 0;
}

int io_exif_orientation(const uint8_t *exif, size_t size)
{
    if (size >= 6 && memcmp(exif, "Exif", 5) == 0) {
        exif += 6;
        size -= 6;
    }
    if (size < TIFF_HEADER_SIZE || (memcmp(exif, "II*\0", 4) != 0 && memcmp(exif, "MM\0*", 4) != 0))
        return 0;
    io_byte_order order = exif[0] == 'I' ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    size_t at = io_get32(exif + 4, order);
    if (at > size - 2)
        return 0;
    int entries = io_get16(exif + at, order);
    for (at += 2; entries > 0 && size - at >= ENTRY_SIZE; entries--, at += ENTRY_SIZE)
        if (io_get16(exif + at, order) == ORIENTATION_TAG)
            return entry_orientation(exif + at, order);
    return 0;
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
    else
        gather(stored->data, path, upright.luma.data, width, height, 2);
    if (image->rgb)
        gather(image->rgb, path, upright.rgb, width, height, 3);
    io_free_image(image);
    *image = upright;
    return true;
}
