/* PBM, PGM and PPM in: P1 to P3 are plain text, P4 to P6 binary. */
#include <stdlib.h>

#include "io/bytes.h"
#include "io/decoder.h"
#include "io/netpbm.h"

typedef struct reader {
    io_scanner scanner;
    io_raster raster;
    bool plain, bitmap;
    int64_t maxval;
    size_t row_samples;
    size_t row_size; /* in a binary file */
} reader;

static bool read_header(reader *self)
{
    io_scanner *scanner = &self->scanner;
    io_raster *raster = &self->raster;
    int type = scanner->input->bytes[1] - '0';
    self->plain = type <= 3;
    self->bitmap = type % 3 == 1;
    self->maxval = 1;
    if (!io_scan_number(scanner, "the width", &raster->width) ||
        !io_scan_number(scanner, "the height", &raster->height) ||
        (!self->bitmap && !io_scan_number(scanner, "the maxval", &self->maxval)))
        return false;
    if (self->maxval < 1 || self->maxval > 65535)
        return io_fail(scanner->error, scanner->input->name,
                       "the maxval is %lld, and must be from 1 to 65535", (long long)self->maxval);
    if (!io_check_size(raster->width, raster->height, scanner->input->name, scanner->error))
        return false;
    raster->colour = type % 3 == 0;
    raster->channels = raster->colour ? 3 : 1;
    raster->sample_size = self->maxval > 255 ? 2 : 1;
    self->row_samples = (size_t)(raster->width * raster->channels);
    self->row_size = self->bitmap ? (self->row_samples + 7) / 8 : io_row_size(raster);
    /* A plain file has at least a byte per sample. */
    uint64_t least_row_size = self->plain ? self->row_samples : self->row_size;
    return io_end_header(scanner, least_row_size * (uint64_t)raster->height);
}

/* In a bitmap 1 is black, and the digits need no blanks between them. */
static bool scan_bit(io_scanner *scanner, int64_t *sample)
{
    if (!io_skip_blanks(scanner))
        return false;
    uint8_t digit = scanner->input->bytes[scanner->position++];
    *sample = digit == '0';
    return digit == '0' || digit == '1' ||
           io_fail(scanner->error, scanner->input->name,
                   "a pixel is neither 0 nor 1; the file is damaged");
}

static bool scan_sample(reader *self, int64_t *sample)
{
    io_scanner *scanner = &self->scanner;
    if (self->bitmap)
        return scan_bit(scanner, sample);
    if (!io_scan_number(scanner, "a sample", sample))
        return false;
    bool may_be_cut = io_bytes_left(scanner) == 0 && *sample > 0 && *sample * 10 <= self->maxval;
    return !may_be_cut ||
           io_fail(scanner->error, scanner->input->name,
                   "the file may be truncated in its last number; if not, end it with a newline");
}

static int64_t binary_sample(const reader *self, const uint8_t *row, size_t i)
{
    if (self->bitmap)
        return !(row[i / 8] & 0x80 >> i % 8);
    return self->raster.sample_size == 1 ? row[i] : io_get16(row + 2 * i, IO_BIG_ENDIAN);
}

static bool convert_row(reader *self, const uint8_t *stored, void *row)
{
    for (size_t i = 0; i < self->row_samples; i++) {
        int64_t sample = self->plain ? 0 : binary_sample(self, stored, i);
        if (self->plain && !scan_sample(self, &sample))
            return false;
        if (sample > self->maxval)
            return io_fail(self->scanner.error, self->scanner.input->name,
                           "a sample of %lld exceeds the maxval of %lld; correct the header",
                           (long long)sample, (long long)self->maxval);
        if (self->raster.sample_size == 1)
            ((uint8_t *)row)[i] =
                (uint8_t)io_stretch((uint32_t)sample, (uint32_t)self->maxval, 255);
        else
            ((uint16_t *)row)[i] =
                (uint16_t)io_stretch((uint32_t)sample, (uint32_t)self->maxval, 65535);
    }
    return true;
}

/* The samples, in `buffer` or in the file itself; NULL on failure. */
static const void *read_row(reader *self, void *buffer)
{
    const uint8_t *stored = self->scanner.input->bytes + self->scanner.position;
    if (!self->plain)
        self->scanner.position += self->row_size;
    if (self->plain || (self->maxval != 255 && self->maxval != 65535))
        return convert_row(self, stored, buffer) ? buffer : NULL;
    if (self->maxval == 255)
        return stored;
    for (size_t i = 0; i < self->row_samples; i++)
        ((uint16_t *)buffer)[i] = io_get16(stored + 2 * i, IO_BIG_ENDIAN);
    return buffer;
}

bool io_decode_pnm(const io_input *input, io_sink *sink)
{
    reader self = {.scanner = io_scan_header(input, sink->error)};
    if (!read_header(&self) || !sink->begin(sink, &self.raster))
        return false;
    void *buffer = malloc(io_row_size(&self.raster));
    bool read = buffer || io_fail_memory(sink->error, input->name);
    for (int y = 0; read && y < self.raster.height; y++) {
        const void *row = read_row(&self, buffer);
        read = row != NULL;
        if (read)
            sink->put(sink, &self.raster, 0, y, (int)self.raster.width, row);
    }
    free(buffer);
    return read;
}
