/* Each piece ends on a whole byte with a block that is not the last. ISA-L compresses twice
 * as fast as libdeflate, which cannot end a piece so, and four times as fast as zlib. */
#include "io/deflate.h"

#include <zlib.h>

#include "io/bytes.h"

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

enum { LEVEL = 1, ZLIB_HEAD = 0x7801, EMPTY_LAST_BLOCK = 0x0300 };

/* ISA-L may use a code of 9 bits a byte, and each block has a head. */
size_t io_deflate_bound(size_t size) { return size + size / 8 + 1024; }

/* Returns the deflated size, or 0 on failure. */
static size_t deflate_with_zlib(const uint8_t *bytes, size_t size, uint8_t *deflated, int level,
                                int strategy)
{
    enum { NO_WRAPPER = -MAX_WBITS, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (uint8_t *)bytes,
                       .avail_in = (uInt)size,
                       .next_out = deflated,
                       .avail_out = (uInt)io_deflate_bound(size)};
    bool done =
        deflateInit2(&stream, level, Z_DEFLATED, NO_WRAPPER, MEMORY_LEVEL, strategy) == Z_OK &&
        deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
    deflateEnd(&stream);
    return done ? (size_t)(stream.next_out - deflated) : 0;
}

#ifdef HAVE_ISAL

typedef struct compressor {
    struct isal_zstream stream;
    uint8_t tokens[ISAL_DEF_LVL1_MEDIUM];
} compressor;

size_t io_deflate_scratch_size(void) { return sizeof(compressor); }

/* With no history, ISA-L 2.30 lets its own address into a hash, and the result changes now and then
 * from run to run. So the first byte goes into a stored block, and serves as the history. */
static size_t deflate_quickly(const uint8_t *bytes, size_t size, compressor *state,
                              uint8_t *deflated)
{
    const uint8_t stored[] = {0, 1, 0, 0xfe, 0xff, bytes[0]}; /* kind, size, size negated */
    memcpy(deflated, stored, sizeof stored);
    struct isal_zstream *stream = &state->stream;
    isal_deflate_init(stream);
    stream->level = LEVEL;
    stream->level_buf = state->tokens;
    stream->level_buf_size = sizeof state->tokens;
    stream->flush = SYNC_FLUSH;
    stream->next_in = (uint8_t *)bytes + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = deflated + sizeof stored;
    stream->avail_out = (uint32_t)(io_deflate_bound(size) - sizeof stored);
    bool done = isal_deflate_set_dict(stream, (uint8_t *)bytes, 1) == COMP_OK &&
                isal_deflate(stream) == COMP_OK && stream->avail_out > 0;
    return done ? (size_t)(stream->next_out - deflated) : 0;
}

static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    return isal_adler32(1, bytes, size);
}

#else

size_t io_deflate_scratch_size(void) { return 0; }

static size_t deflate_quickly(const uint8_t *bytes, size_t size, void *scratch, uint8_t *deflated)
{
    (void)scratch;
    return deflate_with_zlib(bytes, size, deflated, LEVEL, Z_RLE);
}

static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    return (uint32_t)adler32(1, bytes, (uInt)size);
}

#endif

/* Bytes that repeat very much, as in a status map, repay a thorough search, which is quick on them.
 */
bool io_deflate_piece(const uint8_t *bytes, size_t size, void *scratch, uint8_t *deflated,
                      io_piece *piece)
{
    enum { HIGH_RATIO = 24, THOROUGH_LEVEL = 4 };
    *piece =
        (io_piece){size, deflate_quickly(bytes, size, scratch, deflated), checksum_of(bytes, size)};
    if (piece->deflated_size > 0 && piece->deflated_size < size / HIGH_RATIO)
        piece->deflated_size =
            deflate_with_zlib(bytes, size, deflated, THOROUGH_LEVEL, Z_DEFAULT_STRATEGY);
    return piece->deflated_size > 0;
}

void io_put_zlib_head(uint8_t head[IO_ZLIB_HEAD_SIZE]) { io_put16(head, ZLIB_HEAD, IO_BIG_ENDIAN); }

void io_put_zlib_tail(uint8_t tail[IO_ZLIB_TAIL_SIZE], const io_piece *pieces, int count)
{
    uLong checksum = 1;
    for (int i = 0; i < count; i++)
        checksum = adler32_combine(checksum, pieces[i].checksum, (z_off_t)pieces[i].size);
    io_put16(tail, EMPTY_LAST_BLOCK, IO_BIG_ENDIAN);
    io_put32(tail + 2, (uint32_t)checksum, IO_BIG_ENDIAN);
}
