#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arithmetic.h"
#include "io/bytes.h"
#include "io/decoder.h"
#include "io/sequence/y4m.h"

static size_t sample_size(const io_y4m_header *header) { return header->depth > 8 ? 2 : 1; }

static size_t luma_size(const io_y4m_header *header)
{
    return (size_t)header->width * (size_t)header->height * sample_size(header);
}

static int chroma_width(const io_y4m_header *header)
{
    return bm_divide_up(header->width, 1 << header->shift_x);
}

/* Of both planes. */
static size_t chroma_size(const io_y4m_header *header)
{
    size_t rows =
        header->planes > 1 ? (size_t)bm_divide_up(header->height, 1 << header->shift_y) : 0;
    return 2 * rows * (size_t)chroma_width(header) * sample_size(header);
}

bool io_open_y4m(io_y4m_reader *reader, FILE *file, const char *name, io_error *error)
{
    struct stat status;
    bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    *reader = (io_y4m_reader){.file = file, .name = name};
    reader->file_size = regular ? status.st_size : -1;
    if (!io_read_y4m_header(file, name, &reader->header, error))
        return false;
    if (reader->header.depth == 8)
        return true;
    reader->widened = malloc((UINT16_MAX + 1) * sizeof *reader->widened);
    if (!reader->widened)
        return io_fail_memory(error, name);
    uint32_t white = (1U << reader->header.depth) - 1;
    for (uint32_t i = 0; i <= UINT16_MAX; i++)
        reader->widened[i] = (uint16_t)(i < white ? io_stretch(i, white, UINT16_MAX) : UINT16_MAX);
    return true;
}

void io_close_y4m(io_y4m_reader *reader)
{
    free(reader->chroma);
    free(reader->widened);
    *reader = (io_y4m_reader){0};
}

static bool fail_short(const io_y4m_reader *reader, io_error *error)
{
    if (ferror(reader->file))
        return io_fail_system(error, reader->name, "read", errno);
    return io_fail(error, reader->name,
                   "the video is truncated in frame %" PRId64 "; copy or convert it again",
                   reader->next);
}

static bool read_bytes(io_y4m_reader *reader, void *bytes, size_t size, io_error *error)
{
    return fread(bytes, 1, size, reader->file) == size || fail_short(reader, error);
}

static bool file_holds(const io_y4m_reader *reader, size_t size)
{
    return reader->file_size < 0 || ftello(reader->file) + (int64_t)size <= reader->file_size;
}

static bool skip_bytes(io_y4m_reader *reader, size_t size, io_error *error)
{
    if (reader->file_size >= 0)
        return fseeko(reader->file, (off_t)size, SEEK_CUR) == 0 ||
               io_fail_system(error, reader->name, "read", errno);
    char unused[1 << 16];
    for (size_t part; size > 0; size -= part) {
        part = size < sizeof unused ? size : sizeof unused;
        if (!read_bytes(reader, unused, part, error))
            return false;
    }
    return true;
}

static bool read_marker(io_y4m_reader *reader, io_error *error)
{
    char marker[sizeof "FRAME" - 1];
    if (!read_bytes(reader, marker, sizeof marker, error))
        return false;
    if (memcmp(marker, "FRAME", sizeof marker) != 0)
        return io_fail(error, reader->name,
                       "frame %" PRId64 " does not start where the Y4M header says; the video is "
                       "damaged from there on",
                       reader->next);
    for (int room = IO_MAX_Y4M_LINE; room > 0; room--) {
        int next = getc(reader->file);
        if (next == '\n' || next == EOF)
            return next != EOF || fail_short(reader, error);
    }
    return io_fail(error, reader->name,
                   "the header of frame %" PRId64 " is longer than the limit of %d bytes",
                   reader->next, IO_MAX_Y4M_LINE);
}

static void widen_luma(const io_y4m_reader *reader, void *luma)
{
    const uint8_t *bytes = luma;
    uint16_t *samples = luma;
    size_t count = luma_size(&reader->header) / 2;
    for (size_t i = 0; i < count; i++)
        samples[i] = reader->widened[io_get16(bytes + 2 * i, IO_LITTLE_ENDIAN)];
}

/* The top eight bits of a sample as it lies in the file. */
static int byte_at(const uint8_t *plane, size_t index, int depth)
{
    return depth == 8 ? plane[index]
                      : bm_min(io_get16(plane + 2 * index, IO_LITTLE_ENDIAN) >> (depth - 8), 255);
}

/* BT.601, in 256ths. */
static void to_rgb(int y, int cb, int cr, bool full_range, uint8_t rgb[3])
{
    static const int weights[2][5] = {{298, 409, 100, 208, 516}, {256, 359, 88, 183, 454}};
    const int *weight = weights[full_range];
    int grey = weight[0] * (full_range ? y : y - 16) + 128;
    rgb[0] = (uint8_t)bm_clamp((grey + weight[1] * cr) / 256, 0, 255);
    rgb[1] = (uint8_t)bm_clamp((grey - weight[2] * cb - weight[3] * cr) / 256, 0, 255);
    rgb[2] = (uint8_t)bm_clamp((grey + weight[4] * cb) / 256, 0, 255);
}

static bool read_colours(io_y4m_reader *reader, io_image *image, io_error *error)
{
    const io_y4m_header header = reader->header;
    if (!reader->chroma && !(reader->chroma = malloc(chroma_size(&header))))
        return io_fail_memory(error, reader->name);
    if (!read_bytes(reader, reader->chroma, chroma_size(&header), error))
        return false;
    const uint8_t *cb = reader->chroma, *cr = cb + chroma_size(&header) / 2;
    size_t pixel = 0;
    for (int y = 0; y < header.height; y++) {
        size_t row = (size_t)(y >> header.shift_y) * (size_t)chroma_width(&header);
        for (int x = 0; x < header.width; x++, pixel++) {
            size_t site = row + (size_t)(x >> header.shift_x);
            to_rgb(byte_at(image->luma.data, pixel, header.depth),
                   byte_at(cb, site, header.depth) - 128, byte_at(cr, site, header.depth) - 128,
                   header.style.full_range, image->rgb + 3 * pixel);
        }
    }
    return true;
}

static bool read_planes(io_y4m_reader *reader, io_colour colour, io_image *image, io_error *error)
{
    const io_y4m_header *header = &reader->header;
    size_t rest = chroma_size(header) + (header->planes == 4 ? luma_size(header) : 0);
    if (!file_holds(reader, luma_size(header) + rest))
        return fail_short(reader, error);
    if (!image)
        return skip_bytes(reader, luma_size(header) + rest, error);
    bool coloured = colour == IO_WITH_RGB && header->planes > 1;
    if (!io_resize_image(image, header->width, header->height,
                         header->depth > 8 ? BMATCH_U16 : BMATCH_U8,
                         coloured ? IO_WITH_RGB : IO_LUMA_ONLY, reader->name, error) ||
        !read_bytes(reader, image->luma.data, luma_size(header), error) ||
        (coloured && !read_colours(reader, image, error)))
        return false;
    if (header->depth > 8)
        widen_luma(reader, image->luma.data);
    return skip_bytes(reader, coloured ? rest - chroma_size(header) : rest, error);
}

io_frame_outcome io_read_y4m_frame(io_y4m_reader *reader, io_colour colour, io_image *image,
                                   io_error *error)
{
    if (ungetc(getc(reader->file), reader->file) == EOF && !ferror(reader->file))
        return IO_NO_MORE_FRAMES;
    if (!read_marker(reader, error) || !read_planes(reader, colour, image, error))
        return IO_BAD_FRAME;
    reader->next++;
    return IO_GOT_FRAME;
}
