#include "io/sequence/still.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"
#include "io/sequence/ffmpeg.h"
#include "io/sequence/paths.h"
#include "io/sequence/text.h"
#include "io/signature.h"

enum { PNG_COLOUR_TYPE_AT = 25, PNG_PALETTE = 3 };

/* Returns false where ffmpeg is not to read the input. */
static bool describe(const io_input *input, char *format, size_t size)
{
    io_signature signature = io_identify(input->bytes, input->size);
    if (signature.kind == IO_KIND_UNKNOWN) {
        snprintf(format, size, "a %s file", io_extension_of(input->name));
        return input->size > 0 && io_has_ffmpeg_image_extension(input->name);
    }
    snprintf(format, size, "%s", signature.description);
    /* A camera's raw file starts as a TIFF, of which ffmpeg would take the thumbnail. */
    bool raw = memcmp(input->bytes, "II", 2) == 0 || memcmp(input->bytes, "MM", 2) == 0;
    return signature.kind == IO_KIND_OTHER_IMAGE && !raw;
}

/* The decoder of a format that ffmpeg does not know by its content, or NULL. */
static const char *decoder_of(const io_input *input)
{
    if (io_is_image(input->bytes, input->size))
        return memcmp(input->bytes, "P7", 2) == 0 ? "pam" : NULL;
    return strcasecmp(io_extension_of(input->name), ".tga") == 0 ? "targa" : NULL;
}

/* ffmpeg never sees the name, in which it would take %d for a pattern. */
static int start_converter(io_ffmpeg *ffmpeg, const io_input *input)
{
    char max_pixels[24], file_size[24];
    snprintf(file_size, sizeof file_size, "%zu", input->size);
    snprintf(max_pixels, sizeof max_pixels, "%ld", BMATCH_MAX_PIXELS);
    /* clang-format off */
#define CONVERSION                                                                                 \
    "-threads", "1", "-max_pixels", max_pixels, "-i", "file:/dev/stdin",                           \
    "-xerror",        /* else it may retry a truncated JPEG XL for ever */                         \
    "-frames:v", "2", /* a second one shows an animation */                                        \
    "-vf", IO_FFMPEG_LOG_FRAMES, "-sws_flags", "bicubic+accurate_rnd+full_chroma_int+bitexact",    \
    "-map_metadata", "-1", "-threads", "1", "-c:v", "png", "-compression_level", "0",              \
    "-f", "image2pipe", "pipe:1", NULL
    /* clang-format on */
    const char *by_content[] = {IO_FFMPEG_COMMAND, CONVERSION};
    const char *decoder = decoder_of(input);
    const char *by_decoder[] = {IO_FFMPEG_COMMAND, "-f",   "image2pipe", "-frame_size",
                                file_size,         "-c:v", decoder,      CONVERSION};
#undef CONVERSION
    return io_start_ffmpeg(ffmpeg, decoder ? by_decoder : by_content, input);
}

/* Why the conversion is of no use, or NULL. */
static const char *fault_of(const io_ffmpeg_log *log, bool succeeded)
{
    if (log->tiled)
        return "it is stored in tiles";
    if (log->frames > 1)
        return "it is an animation";
    if (!succeeded)
        return *log->first_error ? log->first_error : "it gave no image";
    const char *signs[] = {log->cut.text, log->damage.text, log->doubt.text};
    for (int i = 0; i < BM_COUNT(signs); i++)
        if (*signs[i])
            return signs[i];
    return NULL;
}

static bool convert(const io_input *input, const char *format, io_text *png, io_error *error)
{
    io_ffmpeg ffmpeg;
    int failure = start_converter(&ffmpeg, input);
    char part[1 << 16];
    for (size_t size; !failure && (size = fread(part, 1, sizeof part, ffmpeg.output)) > 0;)
        io_append(png, part, size);
    bool succeeded = io_finish_ffmpeg(&ffmpeg) == 0 && png->size > PNG_COLOUR_TYPE_AT;
    io_stop_ffmpeg(&ffmpeg);
    if (failure == ENOENT)
        return io_fail(error, input->name,
                       "%s, which needs ffmpeg, and that is not on the PATH; install it, or "
                       "convert the image to PNG",
                       format);
    if (failure)
        return io_fail_system(error, input->name, "start ffmpeg", failure);
    if (png->failed)
        return io_fail_memory(error, input->name);
    const char *fault = fault_of(&ffmpeg.log, succeeded);
    if (!fault)
        return true;
    char cause[2 * IO_FFMPEG_LINE_SIZE];
    snprintf(cause, sizeof cause, "%s, which ffmpeg cannot read as one image (%s)", format, fault);
    io_fail_convertible(error, input->name, cause);
    return false;
}

/* BMP and GIF have no other way to store grey than a palette, which ffmpeg expands for GIF. */
static void drop_colours_if_grey(io_image *image)
{
    const uint8_t *luma = image->luma.data;
    size_t samples = 3 * (size_t)image->luma.width * (size_t)image->luma.height;
    for (size_t i = 0; image->rgb && i < samples; i++)
        if (image->rgb[i] != luma[i / 3])
            return;
    free(image->rgb);
    image->rgb = NULL;
    image->rgb_capacity = 0;
}

bool io_decode_any_image(const io_input *input, io_colour colour, io_image *image, io_error *error)
{
    char format[64];
    if (!describe(input, format, sizeof format))
        return io_decode_image(input->bytes, input->size, input->name, colour, image, error);
    io_text png = {0};
    bool decoded = convert(input, format, &png, error) &&
                   io_decode_image(png.bytes, png.size, input->name, colour, image, error);
    if (decoded &&
        (png.bytes[PNG_COLOUR_TYPE_AT] == PNG_PALETTE || memcmp(input->bytes, "GIF", 3) == 0))
        drop_colours_if_grey(image);
    io_free_text(&png);
    return decoded;
}
