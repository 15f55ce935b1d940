#include "io/tiff_source.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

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

bool io_open_tiff(io_tiff_source *source, const io_input *input, io_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    *source = (io_tiff_source){.input = input};
    current_source = source;
    /* "m": not mapped, so that every read is seen. */
    source->tiff = TIFFClientOpen("TIFF", "rm", source, read_bytes, refuse_to_write, seek,
                                  close_nothing, size_of, NULL, NULL);
    return (source->tiff && !source->truncated) || io_fail_tiff(source, error);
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
