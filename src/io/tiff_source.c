#include "io/tiff_source.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/bytes.h"

/* Before 4.5, libtiff's handlers belong to the process and not to a file. */
static _Thread_local io_tiff_source *current_source;

__attribute__((format(printf, 2, 0))) static void on_error(const char *module, const char *format,
                                                           va_list values)
{
    (void)module;
    if (current_source && !current_source->complaint[0])
        vsnprintf(current_source->complaint, sizeof current_source->complaint, format, values);
}

/* libjpeg fills in what a strip has lost, and libtiff passes that on as a mere warning. */
__attribute__((format(printf, 2, 0))) static void on_warning(const char *module, const char *format,
                                                             va_list values)
{
    if (!current_source || !module || strcmp(module, "JPEGLib") != 0)
        return;
    char text[sizeof current_source->complaint];
    vsnprintf(text, sizeof text, format, values);
    if (strcasestr(text, "premature end") || strstr(text, "bad Huffman code")) {
        memcpy(current_source->complaint, text, sizeof text);
        current_source->lost_data = true;
    }
}

static void install_handlers(void)
{
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_warning);
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    io_tiff_source *source = handle;
    const io_input *input = source->input;
    if (source->position > input->size || (uint64_t)size > input->size - source->position) {
        source->truncated = true;
        return 0;
    }
    memcpy(bytes, input->bytes + source->position, (size_t)size);
    for (uint64_t i = 0; i < (uint64_t)size && source->position + i < source->header_size; i++)
        ((uint8_t *)bytes)[i] = source->header[source->position + i];
    source->position += (uint64_t)size;
    return size;
}

static tmsize_t refuse_to_write(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle;
    (void)bytes;
    (void)size;
    return -1;
}

static toff_t size_of(thandle_t handle) { return ((io_tiff_source *)handle)->input->size; }

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    io_tiff_source *source = handle;
    toff_t base = whence == SEEK_CUR ? source->position : whence == SEEK_END ? size_of(handle) : 0;
    return source->position = base + offset;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* TIFFSetSubDirectory may walk the whole chain of directories, for each page of a stack again. So
 * libtiff gets a header that names the wanted one. That offset is the header's second half: 4 bytes
 * or, in a BigTIFF, 8. */
static void redirect_header(io_tiff_source *source, uint64_t offset)
{
    const uint8_t *stored = source->input->bytes;
    io_byte_order order = stored[0] == 'I' ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    size_t half = io_get16(stored + 2, order) == TIFF_VERSION_BIG ? 8 : 4;
    if (source->input->size < 2 * half)
        return;
    memcpy(source->header, stored, half);
    for (size_t i = 0; i < half; i++, offset >>= 8)
        source->header[half + (order == IO_LITTLE_ENDIAN ? i : half - 1 - i)] = (uint8_t)offset;
    source->header_size = 2 * half;
}

bool io_open_tiff(io_tiff_source *source, const io_input *input, uint64_t offset, io_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    *source = (io_tiff_source){.input = input};
    if (offset)
        redirect_header(source, offset);
    current_source = source;
    /* "m": not mapped, so that every read is seen. */
    source->tiff = TIFFClientOpen("TIFF", "rm", source, read_bytes, refuse_to_write, seek,
                                  close_nothing, size_of, NULL, NULL);
    return (source->tiff && !source->truncated) || io_fail_tiff(source, error);
}

bool io_is_tiff_page(const io_tiff_source *source)
{
    uint32_t type = 0;
    TIFFGetField(source->tiff, TIFFTAG_SUBFILETYPE, &type);
    return !(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool refuse_raw(const io_tiff_source *source, const char *what, io_error *error)
{
    return io_fail(error, source->input->name,
                   "%s, which bmatch does not read; develop it into a PNG or TIFF first", what);
}

bool io_find_tiff_page(io_tiff_source *source, io_error *error)
{
    TIFF *tiff = source->tiff;
    uint8_t *version;
    if (TIFFGetField(tiff, TIFFTAG_DNGVERSION, &version))
        return refuse_raw(source, "a DNG raw file", error);
    uint64_t *children;
    uint16_t child_count;
    bool has_children = TIFFGetField(tiff, TIFFTAG_SUBIFD, &child_count, &children);
    while (!io_is_tiff_page(source) && !TIFFLastDirectory(tiff))
        if (!TIFFReadDirectory(tiff) || source->truncated)
            return io_fail_tiff(source, error);
    if (io_is_tiff_page(source))
        return true;
    /* NEF, ARW and the like keep the sensor's data in a child of their thumbnail. */
    if (has_children)
        return refuse_raw(source, "a camera's raw file behind a thumbnail", error);
    /* A reduced image that was saved alone is still an image. */
    return TIFFSetDirectory(tiff, 0) || io_fail_tiff(source, error);
}

double io_tiff_no_data(const io_tiff_source *source)
{
    enum { GDAL_NODATA = 42113 };
    const TIFFField *field = TIFFFindField(source->tiff, GDAL_NODATA, TIFF_ASCII);
    const char *stored = NULL;
    uint32_t size = UINT32_MAX;
    /* A libtiff that does not know the tag gives its size too, and may not end the text. */
    if (field && !TIFFFieldPassCount(field))
        TIFFGetField(source->tiff, GDAL_NODATA, &stored);
    else if (field && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(source->tiff, GDAL_NODATA, &size, &stored);
    char text[64] = "", *end;
    if (stored)
        strncat(text, stored, size < sizeof text ? size : sizeof text - 1);
    double value = strtod(text, &end);
    return end == text ? NAN : value;
}

bool io_fail_tiff(const io_tiff_source *source, io_error *error)
{
    if (source->truncated)
        return io_fail_truncated(error, source->input->name);
    return io_fail(error, source->input->name,
                   "cannot decode this TIFF (%s); save it again, or as a PNG",
                   source->complaint[0] ? source->complaint : "its layout is invalid");
}

void io_close_tiff(io_tiff_source *source)
{
    if (source->tiff)
        TIFFClose(source->tiff);
    current_source = NULL;
}
