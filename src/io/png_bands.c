#include "io/png_bands.h"

#ifdef HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "io/png_chunks.h"
#include "io/png_filters.h"
#include "io/threads.h"

enum { LEAST_OVERLAPPED_SIZE = 1 << 19 }; /* of the pixels: fewer do not repay a thread */

typedef struct reader {
    const io_input *png;
    const io_raster *raster;
    io_sink *sink;
    size_t row_size, stride;
    io_chunk chunk; /* the one that is being inflated */
    struct inflate_state inflater;
    int band_count; /* that are used in turn */
    io_band bands[IO_RELAY_DEPTH];
    uint8_t *above;
    _Alignas(uint16_t) uint8_t rows[];
} reader;

static bool is_intact(const io_chunk *chunk)
{
    return crc32_gzip_refl(0, chunk->data - 4, chunk->size + 4) ==
           io_get32(chunk->data + chunk->size, IO_BIG_ENDIAN);
}

/* The stream's first byte gives its window, which ISA-L does not check. */
static bool find_first_data(reader *self)
{
    enum { LARGEST_WINDOW = 0x78 };
    while (io_next_chunk(self->png, &self->chunk))
        if (io_chunk_is(&self->chunk, "IDAT"))
            return self->chunk.size > 0 && self->chunk.data[0] <= LARGEST_WINDOW;
    return false;
}

static bool feed_chunk(reader *self)
{
    self->inflater.next_in = (uint8_t *)self->chunk.data;
    self->inflater.avail_in = (uint32_t)self->chunk.size;
    return io_chunk_is(&self->chunk, "IDAT") && is_intact(&self->chunk);
}

/* Stops early only at the stream's end. The inflater's avail_out then says how early. */
static bool inflate_to(reader *self, uint8_t *to, size_t size)
{
    struct inflate_state *inflater = &self->inflater;
    inflater->next_out = to;
    inflater->avail_out = (uint32_t)size;
    while (isal_inflate(inflater) == ISAL_DECOMP_OK) {
        if (inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return true;
        if (inflater->avail_in > 0 || !io_next_chunk(self->png, &self->chunk) || !feed_chunk(self))
            return false;
    }
    return false;
}

static int rows_in(const reader *self, int index)
{
    return bm_min(IO_BAND_ROWS, (int)self->raster->height - index * IO_BAND_ROWS);
}

/* The byte that names a row's filter comes before it, and lands in the padding. */
static bool inflate_band(void *argument, int index)
{
    reader *self = argument;
    io_band *band = &self->bands[index % self->band_count];
    uint8_t *row = band->rows;
    for (int i = 0; i < rows_in(self, index); i++, row += self->stride) {
        if (!inflate_to(self, row - 1, self->row_size + 1) || self->inflater.avail_out > 0 ||
            row[-1] >= PNG_FILTER_VALUE_LAST)
            return false;
        band->filters[i] = row[-1];
        row[-1] = 0;
    }
    return true;
}

static void to_native_order(uint16_t *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint16_t)io_get16((const uint8_t *)&samples[i], IO_BIG_ENDIAN);
}

static void put_band(void *argument, int index)
{
    const reader *self = argument;
    const io_raster *raster = self->raster;
    const io_band *band = &self->bands[index % self->band_count];
    io_unfilter_band(band, self->above, self->row_size, raster->channels * raster->sample_size);
    memcpy(self->above, band->rows + (IO_BAND_ROWS - 1) * self->stride, self->row_size);
    uint8_t *row = band->rows;
    for (int i = 0; i < rows_in(self, index); i++, row += self->stride) {
        if (raster->sample_size == 2)
            to_native_order((void *)row, self->row_size / 2);
        self->sink->put(self->sink, raster, 0, index * IO_BAND_ROWS + i, (int)raster->width, row);
    }
}

/* The stream ends with the pixels, with the right checksum, and only ancillary chunks follow. */
static bool ends_as_usual(reader *self)
{
    uint8_t excess;
    if (!inflate_to(self, &excess, 1) || self->inflater.avail_out == 0)
        return false;
    while (io_next_chunk(self->png, &self->chunk))
        if (!io_chunk_is_ancillary(&self->chunk))
            return io_chunk_is(&self->chunk, "IEND") && is_intact(&self->chunk);
    return false;
}

bool io_read_png_bands(const io_input *png, const io_raster *raster, io_sink *sink)
{
    size_t row_size = io_row_size(raster), stride = io_band_stride(row_size);
    bool overlap =
        io_allowed_threads() > 1 && row_size * (size_t)raster->height >= LEAST_OVERLAPPED_SIZE;
    int band_count = overlap ? IO_RELAY_DEPTH : 1;
    reader *self = calloc(1, sizeof *self + (size_t)(1 + band_count * IO_BAND_ROWS) * stride);
    if (!self)
        return false;
    self->png = png;
    self->raster = raster;
    self->sink = sink;
    self->row_size = row_size;
    self->stride = stride;
    self->band_count = band_count;
    self->above = self->rows + IO_BAND_PADDING;
    for (int i = 0; i < band_count; i++)
        self->bands[i].rows = self->above + (size_t)(1 + i * IO_BAND_ROWS) * stride;
    isal_inflate_init(&self->inflater);
    self->inflater.crc_flag = ISAL_ZLIB;
    io_relay relay = {inflate_band, put_band, self,
                      bm_divide_up((int)raster->height, IO_BAND_ROWS)};
    bool read = find_first_data(self) && feed_chunk(self) && io_run_relay(&relay, overlap) &&
                ends_as_usual(self);
    free(self);
    return read;
}

#else

bool io_read_png_bands(const io_input *png, const io_raster *raster, io_sink *sink)
{
    (void)png;
    (void)raster;
    (void)sink;
    return false;
}

#endif
