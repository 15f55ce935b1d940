#include "io/jpeg_segments.h"

#include "io/bytes.h"

/* A marker is 0xff and one of these. Those from RST0 to EOI stand alone; the others start a
 * segment, whose 16-bit length counts itself. */
enum { SOF0 = 0xc0, RST0 = 0xd0, RST7 = 0xd7, SOI, EOI, SOS, APP2 = 0xe2, FILL = 0xff };

static const uint8_t jpeg_start[] = {0xff, SOI, 0xff};

typedef struct segment {
    int marker;
    size_t start, end; /* of what follows the length */
} segment;

/* Moves to the first segment after `at->end`, passing over compressed data. */
static bool next_segment(const io_input *file, segment *at)
{
    const uint8_t *next = file->bytes + at->end, *end = file->bytes + file->size;
    do {
        next = memchr(next, 0xff, (size_t)(end - next));
        if (!next || ++next == end)
            return false;
    } while (*next < SOF0 || *next == FILL || (*next >= RST0 && *next <= RST7));
    at->marker = *next++;
    at->start = at->end = (size_t)(next - file->bytes);
    if (at->marker == SOI || at->marker == EOI)
        return true;
    size_t length = end - next >= 2 ? io_get16(next, IO_BIG_ENDIAN) : 0;
    if (length > (size_t)(end - next))
        return false;
    if (length >= 2) {
        at->start += 2;
        at->end += length;
    }
    return true;
}

bool io_is_jpeg_at(const io_input *file, uint64_t offset)
{
    return offset + sizeof jpeg_start <= file->size &&
           memcmp(file->bytes + offset, jpeg_start, sizeof jpeg_start) == 0;
}

size_t io_next_jpeg(const io_input *file, size_t offset)
{
    for (segment at = {.end = offset + 2}; next_segment(file, &at);) {
        if (at.marker == SOI) /* the one before was cut short */
            return at.start - 2;
        if (at.marker == EOI) { /* cameras pad their frames */
            const uint8_t *next =
                memmem(file->bytes + at.end, file->size - at.end, jpeg_start, sizeof jpeg_start);
            return next ? (size_t)(next - file->bytes) : file->size;
        }
    }
    return file->size;
}

const uint8_t *io_find_mpf(const io_input *file, size_t *size)
{
    static const char label[] = "MPF";
    if (!io_is_jpeg_at(file, 0))
        return NULL;
    for (segment at = {0}; next_segment(file, &at) && at.marker != SOS;) {
        if (at.marker == APP2 && at.end - at.start >= sizeof label &&
            memcmp(file->bytes + at.start, label, sizeof label) == 0) {
            *size = at.end - at.start - sizeof label;
            return file->bytes + at.start + sizeof label;
        }
    }
    return NULL;
}
