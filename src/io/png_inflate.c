/* Inflates a PNG's pixels with libdeflate, and hands libpng the same file with stored blocks.
 * Reading a whole image is then 1.6 times as fast as with libpng 1.6.39 and zlib 1.2.13 alone on
 * the Middlebury, KITTI and ETH3D pairs, and 1.3 times on a 1080p colour image (libdeflate 1.14,
 * Zen 5). */
#include "io/png_chunks.h"

#ifdef HAVE_LIBDEFLATE

#include <libdeflate.h>
#include <stdlib.h>

#include "bmatch.h"

enum {
    MAX_INFLATED_SIZE = 128 << 20, /* larger images are not worth the memory */
    MAX_DEFLATE_RATIO = 1032,
    HEADER_DATA_SIZE = 13,
    ZLIB_HEAD_SIZE = 2,
    ADLER_SIZE = 4,
    CRC_SIZE = 4,
    BLOCK_HEAD_SIZE = 5, /* of a stored block: whether it is the last, its size, and that negated */
    BLOCK_SIZE = 65535
};

/* The run of IDAT chunks. */
typedef struct pixel_data {
    size_t start, end; /* in the file */
    size_t deflated_size, inflated_size;
} pixel_data;

/* Each row has a byte that names its filter. 0 for an interlaced, invalid or very large image. */
static size_t inflated_size(const io_chunk *header)
{
    static const uint8_t channels_by_colour_type[8] = {1, 0, 3, 1, 2, 0, 4, 0};
    if (!io_chunk_is(header, "IHDR") || header->size != HEADER_DATA_SIZE)
        return 0;
    uint64_t width = io_get32(header->data, IO_BIG_ENDIAN);
    uint64_t height = io_get32(header->data + 4, IO_BIG_ENDIAN);
    uint64_t depth = header->data[8], colour_type = header->data[9], interlaced = header->data[12];
    if (width > BMATCH_MAX_SIDE || height > BMATCH_MAX_SIDE || colour_type > 7 || interlaced)
        return 0;
    uint64_t size = height * (1 + (width * depth * channels_by_colour_type[colour_type] + 7) / 8);
    return size <= MAX_INFLATED_SIZE ? (size_t)size : 0;
}

static bool is_critical_and_damaged(const io_chunk *chunk)
{
    const uint8_t *type = chunk->data - 4;
    bool critical = !(type[0] & 0x20);
    return critical && libdeflate_crc32(0, type, chunk->size + 4) !=
                           io_get32(chunk->data + chunk->size, IO_BIG_ENDIAN);
}

static bool find_pixel_data(const io_input *png, pixel_data *data)
{
    *data = (pixel_data){0};
    for (io_chunk chunk = {0}; io_next_chunk(png, &chunk);) {
        if (chunk.start == IO_PNG_SIGNATURE_SIZE)
            data->inflated_size = inflated_size(&chunk);
        if (data->inflated_size == 0 || is_critical_and_damaged(&chunk))
            return false;
        if (io_chunk_is(&chunk, "IEND"))
            return data->deflated_size > data->inflated_size / MAX_DEFLATE_RATIO;
        if (!io_chunk_is(&chunk, "IDAT"))
            continue;
        if (data->start == 0)
            data->start = data->end = chunk.start;
        if (chunk.start != data->end)
            return false;
        data->end = chunk.end;
        data->deflated_size += chunk.size;
    }
    return false;
}

static bool inflate_pixels(const io_input *png, const pixel_data *data, uint8_t *inflated)
{
    uint8_t *deflated = malloc(data->deflated_size);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool done = deflated && decompressor;
    size_t size = 0;
    for (io_chunk chunk = {0}; done && io_next_chunk(png, &chunk);)
        if (io_chunk_is(&chunk, "IDAT")) {
            memcpy(deflated + size, chunk.data, chunk.size);
            size += chunk.size;
        }
    done = done && libdeflate_zlib_decompress(decompressor, deflated, size, inflated,
                                              data->inflated_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    free(deflated);
    return done;
}

/* Writes a zlib stream of stored blocks. `bytes` may lie where that stream's blocks will end. */
static void store_blocks(uint8_t *stream, const uint8_t *bytes, size_t size)
{
    uint32_t adler = libdeflate_adler32(1, bytes, size);
    io_put16(stream, 0x7801, IO_BIG_ENDIAN);
    stream += ZLIB_HEAD_SIZE;
    while (size > 0) {
        uint16_t count = size < BLOCK_SIZE ? (uint16_t)size : BLOCK_SIZE;
        stream[0] = count == size;
        io_put16(stream + 1, count, IO_LITTLE_ENDIAN);
        io_put16(stream + 3, (uint16_t)~count, IO_LITTLE_ENDIAN);
        memmove(stream + BLOCK_HEAD_SIZE, bytes, count);
        stream += BLOCK_HEAD_SIZE + count;
        bytes += count;
        size -= count;
    }
    io_put32(stream, adler, IO_BIG_ENDIAN);
}

bool io_inflate_png(const io_input *png, io_input *stored)
{
    pixel_data data;
    if (!find_pixel_data(png, &data))
        return false;
    size_t blocks = (data.inflated_size + BLOCK_SIZE - 1) / BLOCK_SIZE;
    size_t heads_size = ZLIB_HEAD_SIZE + blocks * BLOCK_HEAD_SIZE;
    size_t stream_size = heads_size + data.inflated_size + ADLER_SIZE;
    size_t size = data.start + IO_CHUNK_FRAME_SIZE + stream_size + (png->size - data.end);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return false;
    uint8_t *stream = bytes + data.start + IO_CHUNK_HEAD_SIZE;
    if (!inflate_pixels(png, &data, stream + heads_size)) {
        free(bytes);
        return false;
    }
    memcpy(bytes, png->bytes, data.start + IO_CHUNK_HEAD_SIZE);
    io_put32(bytes + data.start, (uint32_t)stream_size, IO_BIG_ENDIAN);
    store_blocks(stream, stream + heads_size, data.inflated_size);
    memcpy(stream + stream_size, png->bytes + data.end - CRC_SIZE, png->size - data.end + CRC_SIZE);
    *stored = (io_input){png->name, bytes, size};
    return true;
}

#else

bool io_inflate_png(const io_input *png, io_input *stored)
{
    (void)png;
    (void)stored;
    return false;
}

#endif
