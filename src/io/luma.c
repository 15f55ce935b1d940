#include "io/luma.h"

#include <string.h>

#include "base/luma.h"
#include "base/plane.h"

BM_ALWAYS_INLINE void convert(const void *restrict samples, int count, void *restrict luma,
                              int size, int channels, bool colour)
{
    for (int x = 0; x < count; x++) {
        uint32_t value = bm_get_sample(samples, size, x * channels);
        if (colour)
            value = bm_luma_of(value, bm_get_sample(samples, size, x * channels + 1),
                               bm_get_sample(samples, size, x * channels + 2));
        bm_put_sample(luma, size, x, value);
    }
}

void io_convert_to_luma(const io_raster *raster, const void *samples, int count, void *luma)
{
    if (raster->channels == 1)
        memcpy(luma, samples, (size_t)count * (size_t)raster->sample_size);
    else if (raster->sample_size == 2)
        convert(samples, count, luma, 2, raster->channels, raster->colour);
    else if (raster->colour && raster->channels == 3)
        convert(samples, count, luma, 1, 3, true);
    else if (raster->colour && raster->channels == 4)
        convert(samples, count, luma, 1, 4, true);
    else
        convert(samples, count, luma, 1, raster->channels, raster->colour);
}

double io_luma_of_floats(const double rgb[3])
{
    return (BM_RED_WEIGHT * rgb[0] + BM_GREEN_WEIGHT * rgb[1] + BM_BLUE_WEIGHT * rgb[2]) /
           (1 << BM_WEIGHT_BITS);
}

void io_convert_to_rgb(const io_raster *raster, const void *samples, int count, int shift,
                       uint8_t *rgb)
{
    int size = raster->sample_size, channels = raster->channels;
    if (size == 1 && channels == 3) {
        memcpy(rgb, samples, 3 * (size_t)count);
        return;
    }
    for (int x = 0; x < count; x++)
        for (int c = 0; c < 3; c++) {
            uint32_t value = bm_get_sample(samples, size, x * channels + c);
            rgb[3 * x + c] = (uint8_t)(size == 1 ? (int)value : bm_min((int)(value >> shift), 255));
        }
}

int io_excess_bits(const bmatch_plane *luma)
{
    unsigned used = 0;
    for (int y = 0; luma->format == BMATCH_U16 && y < luma->height; y++)
        for (int x = 0; x < luma->width; x++)
            used |= BM_ROW(uint16_t, luma, y)[x];
    return bm_shift_into_byte((int)used);
}
