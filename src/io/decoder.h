/* What the image formats share: each hands its rows to a sink, as they are stored. */
#ifndef BM_IO_DECODER_H
#define BM_IO_DECODER_H

#include "bmatch.h"
#include "io/input.h"

/* Room for the largest image, uncompressed. */
#define IO_MAX_FILE_SIZE ((uint64_t)BMATCH_MAX_PIXELS * 12 + (1 << 20))

/* Pixels of interleaved samples in the machine's byte order, with white at 255 or 65535. The first
 * sample is grey or, with `colour`, the first three are R, G, B. Floats are one grey channel. */
typedef struct io_raster {
    int64_t width, height;
    int sample_size; /* 1 or 2 bytes, or 4 for floats */
    int channels;
    bool colour;
} io_raster;

typedef struct io_sink io_sink;
struct io_sink {
    /* Called once, with a size that is within the limits. */
    bool (*begin)(io_sink *sink, const io_raster *raster);
    /* `count` pixels from (x, y) rightward. Grey ones that follow colour ones replace their luma.
     */
    void (*put)(io_sink *sink, const io_raster *raster, int x, int y, int count,
                const void *samples);
    bool wants_rgb;
    int orientation; /* in EXIF's numbers; while it is 0, the decoder may set it */
    io_error *error;
};

/* Fails past BMATCH_MAX_SIDE and BMATCH_MAX_PIXELS, and for no pixels. */
bool io_check_size(int64_t width, int64_t height, const char *name, io_error *error);

static inline bool io_begin_raster(io_sink *sink, const io_raster *raster, const char *name)
{
    return io_check_size(raster->width, raster->height, name, sink->error) &&
           sink->begin(sink, raster);
}

static inline size_t io_row_size(const io_raster *raster)
{
    return (size_t)raster->width * (size_t)(raster->channels * raster->sample_size);
}

/* Stretches a sample from 0..max to 0..white, to nearest. */
static inline uint32_t io_stretch(uint32_t sample, uint32_t max, uint32_t white)
{
    return (sample * white + max / 2) / max;
}

bool io_decode_png(const io_input *input, io_sink *sink);
bool io_decode_jpeg(const io_input *input, io_sink *sink);
bool io_decode_pnm(const io_input *input, io_sink *sink);
/* `page` is the offset of a directory, or 0 for the first page. */
bool io_decode_tiff(const io_input *input, uint64_t page, io_sink *sink);

#endif
