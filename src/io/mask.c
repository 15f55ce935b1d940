/* Masks, from images of any depth and colour. */
#include <math.h>

#include "base/plane.h"
#include "io/image.h"

/* A 16-bit file that stays under 256 holds an 8-bit mask's values as they are. */
static void narrow(const bmatch_plane *mask, size_t pixels)
{
    const uint16_t *wide = mask->data;
    uint8_t *bytes = mask->data;
    unsigned used = 0;
    for (size_t i = 0; i < pixels; i++)
        used |= wide[i];
    for (size_t i = 0; i < pixels; i++) {
        int value = wide[i];
        bytes[i] = (uint8_t)(used <= 255 || value == 0 ? value : bm_max(value >> 8, 1));
    }
}

/* Floats have no white, so all but 0 and no data count as it. */
static void narrow_floats(const bmatch_plane *mask, size_t pixels)
{
    const float *floats = mask->data;
    uint8_t *bytes = mask->data;
    for (size_t i = 0; i < pixels; i++)
        bytes[i] = isnan(floats[i]) || floats[i] == 0 ? 0 : UINT8_MAX;
}

bool io_read_mask(const char *path, io_image *mask, io_error *error)
{
    if (!io_read_image(path, IO_WITH_RGB, mask, error))
        return false;
    size_t pixels = (size_t)mask->luma.width * (size_t)mask->luma.height;
    if (mask->luma.format == BMATCH_U16)
        narrow(&mask->luma, pixels);
    else if (mask->luma.format == BMATCH_F32)
        narrow_floats(&mask->luma, pixels);
    mask->luma.format = BMATCH_U8;
    mask->luma.stride = mask->luma.width;
    /* A label colour such as (0, 0, 1) is not black, though its luma rounds to 0. */
    uint8_t *values = mask->luma.data;
    for (size_t i = 0; mask->rgb && i < pixels; i++)
        if (values[i] == 0)
            values[i] = (mask->rgb[3 * i] | mask->rgb[3 * i + 1] | mask->rgb[3 * i + 2]) != 0;
    return true;
}
