/* A PNG's chunks, seen without decoding it. */
#ifndef BM_IO_PNG_CHUNKS_H
#define BM_IO_PNG_CHUNKS_H

#include "io/bytes.h"
#include "io/input.h"

/* Before a chunk's data stand its length and type, and after it its CRC. */
enum { IO_PNG_SIGNATURE_SIZE = 8, IO_CHUNK_HEAD_SIZE = 8, IO_CHUNK_FRAME_SIZE = 12 };

typedef struct io_chunk {
    const uint8_t *data;
    size_t size;
    size_t start, end; /* of the whole chunk, in the file */
} io_chunk;

static inline bool io_chunk_is(const io_chunk *chunk, const char *type)
{
    return memcmp(chunk->data - 4, type, 4) == 0;
}

/* A decoder may pass over such a chunk. Its name is four letters, and the first is a small one. */
static inline bool io_chunk_is_ancillary(const io_chunk *chunk)
{
    bool letters = chunk->data[-4] >= 'a';
    for (int i = -4; i < 0; i++)
        letters &= (chunk->data[i] | 0x20) >= 'a' && (chunk->data[i] | 0x20) <= 'z';
    return letters;
}

/* Start from {0}. False after IEND, and where the file ends too soon. */
static inline bool io_next_chunk(const io_input *png, io_chunk *chunk)
{
    size_t start = chunk->data ? chunk->end : IO_PNG_SIGNATURE_SIZE;
    if ((chunk->data && io_chunk_is(chunk, "IEND")) || png->size < start + IO_CHUNK_FRAME_SIZE)
        return false;
    size_t size = io_get32(png->bytes + start, IO_BIG_ENDIAN);
    if (size > png->size - start - IO_CHUNK_FRAME_SIZE)
        return false;
    *chunk = (io_chunk){png->bytes + start + IO_CHUNK_HEAD_SIZE, size, start,
                        start + IO_CHUNK_FRAME_SIZE + size};
    return true;
}

#endif
