/* An ordinary PNG takes the fast way, with every filter and pixel size, on one thread and on two.
 * Were it turned away, only the speed would show it. libpng writes the files. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "io/bytes.h"
#include "io/png_bands.h"
#include "io/threads.h"

enum { CASES = 96, MOST_BYTES = 4 << 20 };

static uint8_t pixels[MOST_BYTES], found[MOST_BYTES], file[2 * MOST_BYTES];

static void append(png_structp png, png_bytep bytes, size_t size)
{
    io_input *input = png_get_io_ptr(png);
    memcpy(file + input->size, bytes, size);
    input->size += size;
}

static void flush_nothing(png_structp png) { (void)png; }

static io_input encode(const io_raster *raster, uint64_t *seed)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    io_input input = {"a.png", file, 0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &input, append, flush_nothing);
    png_set_compression_level(png, random_between(seed, 0, 2));
    png_set_compression_buffer_size(png, (size_t)6 << random_between(seed, 0, 12));
    png_set_IHDR(png, info, (png_uint_32)raster->width, (png_uint_32)raster->height,
                 8 * raster->sample_size, types[raster->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, info);
    if (io_native_order() == IO_LITTLE_ENDIAN)
        png_set_swap(png);
    for (size_t y = 0; y < (size_t)raster->height; y++) {
        /* libpng keeps the row above only if it may need it from the first row on. */
        int filter = PNG_FILTER_NONE << random_between(seed, 0, 4);
        if (filter == PNG_FILTER_AVG && y / 32 % 2) /* bands without it have a loop of their own */
            filter = PNG_FILTER_PAETH;
        png_set_filter(png, PNG_FILTER_TYPE_BASE, y ? filter : PNG_ALL_FILTERS);
        png_write_row(png, pixels + y * io_row_size(raster));
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return input;
}

static void put(io_sink *sink, const io_raster *raster, int x, int y, int count,
                const void *samples)
{
    (void)sink;
    size_t pixel_size = (size_t)raster->channels * (size_t)raster->sample_size;
    memcpy(found + (size_t)(y * raster->width + x) * pixel_size, samples,
           (size_t)count * pixel_size);
}

int main(void)
{
#ifndef HAVE_ISAL
    puts("skipped: needs the optional ISA-L");
    return EXIT_SKIPPED;
#endif
    uint64_t seed = 1;
    for (int i = 0; i < CASES; i++) {
        int side = i % 11 == 0 ? 640 : 2; /* some are large enough for a second thread */
        io_raster raster = {side + random_between(&seed, 0, 70),
                            side + random_between(&seed, 0, 50), 1 + i / 4 % 2, 1 + i % 4,
                            i % 4 > 1};
        size_t size = io_row_size(&raster) * (size_t)raster.height;
        for (size_t at = 0; at < size; at++) /* few levels give Paeth its ties */
            pixels[at] = (uint8_t)(i % 3 ? random_bits(&seed) : 51 * (random_bits(&seed) % 6));
        io_input png = encode(&raster, &seed);
        io_sink sink = {.put = put};
        for (int threads = 1; threads <= 2; threads++) {
            io_allow_threads(threads);
            memset(found, 0, size);
            CHECK(io_read_png_bands(&png, &raster, &sink) && memcmp(found, pixels, size) == 0,
                  "case %d on %d threads", i, threads);
            CHECK(!io_read_png_bands(&(io_input){png.name, file, png.size / 2}, &raster, &sink),
                  "half of case %d", i);
        }
    }
    return checks_done();
}
