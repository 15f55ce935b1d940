/* TIFF in: one page. Grey and RGB keep their depth; libtiff renders the other colour spaces
 * (palette, YCbCr, CMYK, Lab) in 8 bits. A strip is treated as a tile of the image's width. */
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "io/decoder.h"
#include "io/luma.h"
#include "io/signature.h"
#include "io/tiff_source.h"

/* Tiles of up to 4096 x 4096 are plausible, however small the image. */
enum { MAX_SAMPLES_PER_PIXEL = 8, PLAUSIBLE_TILE_PIXELS = 1 << 24 };

/* Floats this large are fill values: the type's limits, or netCDF's 9.97e36. */
#define LEAST_FILL_VALUE 1e30

typedef struct reader {
    io_tiff_source source;
    io_sink *sink;
    io_raster raster;
    uint16_t bits, samples_per_pixel, photometric, orientation;
    int channels; /* in use: 1 or 3 */
    bool floats;
    float no_data; /* or NaN */
    bool planar;   /* each channel has tiles of its own */
    int tile_width, tile_height;
    size_t tile_size, tile_stride; /* bytes, of one plane */
    uint8_t *tiles;                /* a tile of each plane in use */
    void *row;
} reader;

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t fallback)
{
    uint16_t value = fallback;
    TIFFGetField(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag, uint32_t fallback)
{
    uint32_t value = fallback;
    TIFFGetField(tiff, tag, &value);
    return value;
}

static bool keeps_depth(const reader *self)
{
    return self->photometric == PHOTOMETRIC_MINISBLACK ||
           self->photometric == PHOTOMETRIC_MINISWHITE ||
           (self->photometric == PHOTOMETRIC_RGB && self->samples_per_pixel >= 3);
}

static bool read_header(reader *self)
{
    TIFF *tiff = self->source.tiff;
    const char *name = self->source.input->name;
    self->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    self->samples_per_pixel = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    self->photometric =
        short_field(tiff, TIFFTAG_PHOTOMETRIC,
                    self->samples_per_pixel >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    self->planar = short_field(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    self->sink->orientation = self->orientation =
        short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    int format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    bool integers = (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) &&
                    self->bits >= 1 && self->bits <= 16;
    self->floats = format == SAMPLEFORMAT_IEEEFP && (self->bits == 32 || self->bits == 64) &&
                   keeps_depth(self);
    if (!integers && !self->floats)
        return io_fail_convertible(self->sink->error, name,
                                   "a TIFF whose samples are neither unsigned, of up to 16 bits, "
                                   "nor grey or RGB floats of 32 or 64");
    if (self->samples_per_pixel > MAX_SAMPLES_PER_PIXEL)
        return io_fail_convertible(self->sink->error, name, "a TIFF of more than 8 channels");
    bool colour = !keeps_depth(self) || self->photometric == PHOTOMETRIC_RGB;
    self->raster = (io_raster){long_field(tiff, TIFFTAG_IMAGEWIDTH, 0),
                               long_field(tiff, TIFFTAG_IMAGELENGTH, 0),
                               keeps_depth(self) && self->bits > 8 ? 2 : 1, colour ? 3 : 1, colour};
    self->channels = self->raster.channels;
    if (self->floats) {
        double no_data = io_tiff_no_data(&self->source);
        self->no_data = fabs(no_data) < LEAST_FILL_VALUE ? (float)no_data : NAN;
        self->raster =
            (io_raster){self->raster.width, self->raster.height, sizeof(float), 1, false};
    }
    return io_check_size(self->raster.width, self->raster.height, name, self->sink->error);
}

static bool measure_tiles(reader *self)
{
    TIFF *tiff = self->source.tiff;
    int64_t width = self->raster.width, height = self->raster.height;
    int64_t rows_per_strip = long_field(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
    bool tiled = TIFFIsTiled(tiff);
    int64_t tile_width = tiled ? long_field(tiff, TIFFTAG_TILEWIDTH, 0) : width;
    int64_t tile_height = tiled                     ? long_field(tiff, TIFFTAG_TILELENGTH, 0)
                          : rows_per_strip < height ? rows_per_strip
                                                    : height;
    tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    tmsize_t stride = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    if (tile_width < 1 || tile_height < 1 || tile_width > BMATCH_MAX_SIDE ||
        tile_height > BMATCH_MAX_SIDE || size < 1 || stride < 1 ||
        tile_width * tile_height > width * height + PLAUSIBLE_TILE_PIXELS)
        return io_fail_tiff(&self->source, self->sink->error);
    self->tile_width = (int)tile_width;
    self->tile_height = (int)tile_height;
    self->tile_size = (size_t)size;
    self->tile_stride = (size_t)stride;
    return true;
}

/* libtiff puts 16-bit samples in the machine's order; others are packed, high bit first. */
static uint32_t sample_at(const uint8_t *row, size_t index, unsigned bits)
{
    if (bits == 8)
        return row[index];
    if (bits == 16)
        return ((const uint16_t *)(const void *)row)[index];
    size_t end = (index + 1) * bits;
    uint32_t window = 0;
    for (size_t byte = index * bits / 8; byte * 8 < end; byte++)
        window = window << 8 | row[byte];
    return window >> (-end % 8) & ((1U << bits) - 1);
}

static void unpack_row(const reader *self, const uint8_t *stored, size_t count)
{
    size_t channels = (size_t)self->channels;
    size_t step = self->planar ? 1 : self->samples_per_pixel;
    uint32_t max = (1U << self->bits) - 1, white = self->raster.sample_size == 1 ? 255 : 65535;
    uint32_t flip = self->photometric == PHOTOMETRIC_MINISWHITE ? max : 0;
    for (size_t c = 0; c < channels; c++) {
        const uint8_t *plane = stored + (self->planar ? c * self->tile_size : 0);
        for (size_t x = 0; x < count; x++) {
            uint32_t value = sample_at(plane, x * step + (self->planar ? 0 : c), self->bits) ^ flip;
            value = max == white ? value : io_stretch(value, max, white);
            if (white == 255)
                ((uint8_t *)self->row)[x * channels + c] = (uint8_t)value;
            else
                ((uint16_t *)self->row)[x * channels + c] = (uint16_t)value;
        }
    }
}

/* libtiff puts floats in the machine's order. NaN is no data. */
static double float_at(const reader *self, const void *row, size_t index)
{
    double value = self->bits == 32 ? ((const float *)row)[index] : ((const double *)row)[index];
    return fabs(value) < LEAST_FILL_VALUE && (float)value != self->no_data ? value : NAN;
}

static void unpack_floats(const reader *self, const uint8_t *stored, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        double samples[3] = {0};
        for (size_t c = 0; c < (size_t)self->channels; c++)
            samples[c] = self->planar ? float_at(self, stored + c * self->tile_size, x)
                                      : float_at(self, stored, x * self->samples_per_pixel + c);
        float luma = (float)(self->channels == 3 ? io_luma_of_floats(samples) : samples[0]);
        ((float *)self->row)[x] = self->photometric == PHOTOMETRIC_MINISWHITE ? -luma : luma;
    }
}

static bool load_tile(const reader *self, uint32_t x, uint32_t y, uint16_t plane, int rows)
{
    TIFF *tiff = self->source.tiff;
    uint8_t *tile = self->tiles + plane * self->tile_size;
    tmsize_t size = (tmsize_t)self->tile_size;
    tmsize_t loaded =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), tile, size)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), tile, size);
    return loaded >= rows * (tmsize_t)self->tile_stride && !self->source.truncated;
}

static bool read_tile(const reader *self, int left, int top, int planes)
{
    int columns = bm_min(self->tile_width, (int)self->raster.width - left);
    int rows = bm_min(self->tile_height, (int)self->raster.height - top);
    for (int plane = 0; plane < planes; plane++)
        if (!load_tile(self, (uint32_t)left, (uint32_t)top, (uint16_t)plane, rows))
            return io_fail_tiff(&self->source, self->sink->error);
    bool ready = !self->floats && self->bits == 8 * self->raster.sample_size && planes == 1 &&
                 self->samples_per_pixel == self->raster.channels &&
                 self->photometric != PHOTOMETRIC_MINISWHITE;
    for (int y = 0; y < rows; y++) {
        const uint8_t *stored = self->tiles + (size_t)y * self->tile_stride;
        if (!ready)
            (self->floats ? unpack_floats : unpack_row)(self, stored, (size_t)columns);
        self->sink->put(self->sink, &self->raster, left, top + y, columns,
                        ready ? stored : self->row);
    }
    return true;
}

static bool read_samples(reader *self)
{
    int planes = self->planar ? self->channels : 1;
    self->tiles = calloc((size_t)planes, self->tile_size);
    if (!self->tiles)
        return io_fail_memory(self->sink->error, self->source.input->name);
    for (int top = 0; top < self->raster.height; top += self->tile_height)
        for (int left = 0; left < self->raster.width; left += self->tile_width)
            if (!read_tile(self, left, top, planes))
                return false;
    return true;
}

static bool read_rendered(reader *self)
{
    uint32_t width = (uint32_t)self->raster.width, height = (uint32_t)self->raster.height;
    uint32_t *pixels = calloc((size_t)width * height, sizeof *pixels);
    if (!pixels)
        return io_fail_memory(self->sink->error, self->source.input->name);
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    bool read =
        TIFFReadRGBAImageOriented(self->source.tiff, width, height, pixels, self->orientation, 1) &&
        !self->source.truncated;
    const uint32_t *pixel = pixels;
    for (uint32_t y = 0; read && y < height; y++) {
        uint8_t *rgb = self->row;
        for (uint32_t x = 0; x < width; x++, pixel++) {
            *rgb++ = (uint8_t)TIFFGetR(*pixel);
            *rgb++ = (uint8_t)TIFFGetG(*pixel);
            *rgb++ = (uint8_t)TIFFGetB(*pixel);
        }
        self->sink->put(self->sink, &self->raster, 0, (int)y, (int)width, self->row);
    }
    free(pixels);
    return read || io_fail_tiff(&self->source, self->sink->error);
}

static bool read_pixels(reader *self)
{
    self->row = malloc(io_row_size(&self->raster));
    if (!self->row)
        return io_fail_memory(self->sink->error, self->source.input->name);
    return keeps_depth(self) ? read_samples(self) : read_rendered(self);
}

bool io_decode_tiff(const io_input *input, uint64_t page, io_sink *sink)
{
    reader self = {.sink = sink};
    bool read = io_open_tiff(&self.source, input, page, sink->error) &&
                io_find_tiff_page(&self.source, sink->error) && read_header(&self) &&
                measure_tiles(&self) && sink->begin(sink, &self.raster) && read_pixels(&self) &&
                (!self.source.lost_data || io_fail_tiff(&self.source, sink->error));
    io_close_tiff(&self.source);
    free(self.tiles);
    free(self.row);
    return read;
}
