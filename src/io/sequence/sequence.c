#include "io/sequence/sequence.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/decoder.h"
#include "io/format.h"
#include "io/sequence/directory.h"
#include "io/sequence/still.h"
#include "io/sequence/template.h"
#include "io/signature.h"

#define MAX_PIPED_IMAGE ((size_t)1 << 31)

static bool open_y4m(io_sequence *sequence, FILE *file, io_error *error)
{
    sequence->kind = IO_VIDEO;
    sequence->count = -1;
    return io_open_y4m_video(&sequence->video, file, sequence->name, error) &&
           (!io_can_count_frames(&sequence->video) ||
            io_count_frames(&sequence->video, &sequence->count, error));
}

/* The file of a still or of pages, if it is at hand; else its size is 0. */
static io_input file_in_memory(const io_sequence *sequence)
{
    const io_text *piped = &sequence->piped;
    return piped->size ? (io_input){sequence->name, (const uint8_t *)piped->bytes, piped->size}
                       : sequence->mapped;
}

static bool list_pages(io_sequence *sequence, int most, io_error *error)
{
    io_input file = file_in_memory(sequence);
    return io_list_pages(&file, most, &sequence->pages, error);
}

/* A stack may be larger than memory, so it is mapped. */
static bool look_for_pages(io_sequence *sequence, io_error *error)
{
    bool listed =
        io_map_input(sequence->name, &sequence->mapped, error) && list_pages(sequence, 2, error);
    if (!io_has_more_pages(sequence))
        io_unmap_input(&sequence->mapped);
    return listed;
}

bool io_open_pages(io_sequence *sequence, io_error *error)
{
    if (!list_pages(sequence, IO_MAX_PAGES + 1, error))
        return false;
    sequence->kind = IO_PAGES;
    sequence->count = sequence->pages.count;
    return sequence->count <= IO_MAX_PAGES ||
           io_fail(error, sequence->name, "past the limit of %d images in a file; split it",
                   IO_MAX_PAGES);
}

/* At once, because its writer may be waiting to go on to the next pipe. */
static bool load_piped_image(io_sequence *sequence, FILE *file, io_error *error)
{
    io_text *piped = &sequence->piped;
    char part[1 << 16];
    for (size_t size; !piped->failed && (size = fread(part, 1, sizeof part, file)) > 0;) {
        if (piped->size == 0 && !io_is_image(part, size))
            return io_fail(error, sequence->name,
                           "neither an image nor Y4M; name a video's file, or pipe it through "
                           "ffmpeg -i VIDEO -f yuv4mpegpipe -");
        if (piped->size > MAX_PIPED_IMAGE)
            return io_fail(error, sequence->name, "too long for one image");
        io_append(piped, part, size);
    }
    if (ferror(file))
        return io_fail_system(error, sequence->name, "read", errno);
    if (piped->failed)
        return io_fail_memory(error, sequence->name);
    return piped->size > 0 || io_fail(error, sequence->name, "is empty; check what feeds it");
}

static bool open_pipe(io_sequence *sequence, FILE *file, io_error *error)
{
    bool terminal = isatty(fileno(file));
    if (!terminal && ungetc(getc(file), file) == IO_Y4M_MAGIC[0])
        return open_y4m(sequence, file, error);
    bool loaded = terminal ? io_fail(error, sequence->name, "is a terminal; pipe Y4M into it")
                           : load_piped_image(sequence, file, error);
    if (file != stdin)
        fclose(file);
    return loaded && list_pages(sequence, 2, error);
}

static bool open_regular_file(io_sequence *sequence, FILE *file, io_sequence_options options,
                              io_error *error)
{
    const char *path = sequence->name;
    char start[IO_SIGNATURE_SIZE] = "";
    ssize_t size = pread(fileno(file), start, sizeof start, 0);
    bool image = size <= 0 || io_is_image(start, (size_t)size) || io_has_image_extension(path);
    if (memcmp(start, IO_Y4M_MAGIC, strlen(IO_Y4M_MAGIC)) == 0 ||
        (!image && io_format_of_path(path) == IO_Y4M))
        return open_y4m(sequence, file, error);
    fclose(file);
    io_kind kind = io_identify((const uint8_t *)start, size > 0 ? (size_t)size : 0).kind;
    /* Under an image's name, what follows a JPEG is a phone's extras, and no frames. */
    bool stream = kind == IO_KIND_JPEG && !io_has_image_extension(path) && !options.expect_video;
    if (kind == IO_KIND_TIFF || stream)
        return look_for_pages(sequence, error);
    bool result = kind == IO_KIND_PFM || kind == IO_KIND_NPY || kind == IO_KIND_FLO;
    if (size <= 0 || result || io_has_native_image_extension(path) ||
        (image && !options.expect_video))
        return true;
    if (kind == IO_KIND_UNKNOWN && io_has_text_extension(path)) /* ffmpeg would film the text */
        return io_fail(error, path,
                       "text, not an image or a video; a list of pairs goes after --list");
    sequence->kind = IO_VIDEO;
    sequence->count = -1;
    return io_open_ffmpeg_video(&sequence->video, path, options.threads, error);
}

static bool open_files(io_sequence *sequence, io_sequence_kind kind, bool with_3d, io_error *error)
{
    sequence->kind = kind;
    bool listed = kind == IO_PATTERN ? io_list_pattern(sequence->name, &sequence->paths, error)
                                     : io_list_directory(sequence->name, with_3d, &sequence->paths,
                                                         &sequence->warning, error);
    sequence->count = sequence->paths.count;
    return listed;
}

bool io_open_sequence(io_sequence *sequence, const char *path, io_sequence_options options,
                      io_error *error)
{
    bool standard_input = strcmp(path, "-") == 0;
    *sequence = (io_sequence){.kind = IO_STILL, .count = 1};
    sequence->name = standard_input ? "standard input" : path;
    struct stat status = {0};
    if (!standard_input && stat(path, &status) != 0)
        return io_template_fields(path) & IO_NUMBER_FIELD
                   ? open_files(sequence, IO_PATTERN, false, error)
                   : io_fail_system(error, path, "open", errno);
    if (S_ISDIR(status.st_mode))
        return open_files(sequence, IO_FILES, options.with_3d, error);
    if (!io_add_path(&sequence->paths, strdup(path), 0))
        return io_fail_memory(error, path);
    FILE *file = standard_input ? stdin : fopen(path, "rbe");
    if (!file)
        return io_fail_system(error, path, "open", errno);
    return S_ISREG(status.st_mode) ? open_regular_file(sequence, file, options, error)
                                   : open_pipe(sequence, file, error);
}

void io_sequence_of_files(io_sequence *sequence, const char *name, io_paths *paths)
{
    *sequence = (io_sequence){.kind = IO_FILES, .name = name, .count = paths->count};
    sequence->paths = *paths;
    *paths = (io_paths){0};
}

const char *io_frame_path(const io_sequence *sequence, int64_t index)
{
    return sequence->paths.items[sequence->paths.count == 1 ? 0 : index].name;
}

int64_t io_frame_number(const io_sequence *sequence, int64_t index)
{
    return sequence->kind == IO_PATTERN ? sequence->paths.items[index].number : index;
}

bool io_read_frame_file(const io_sequence *sequence, int64_t index, io_colour colour,
                        io_image *image, io_error *error)
{
    io_input file = file_in_memory(sequence);
    if (!file.size)
        return io_read_image(io_frame_path(sequence, index), colour, image, error);
    if (sequence->kind != IO_PAGES)
        return io_decode_any_image(&file, colour, image, error);
    char name[IO_ERROR_SIZE];
    snprintf(name, sizeof name, "%s, frame %" PRId64, file.name, index);
    file.name = name;
    return io_decode_image_at(&file, sequence->pages.offsets[index], &(int){0}, colour, image,
                              error);
}

bool io_read_frame_photo(const io_sequence *sequence, int64_t index, io_colour colour,
                         io_image *first, io_photo *photo, io_error *error)
{
    io_input file = file_in_memory(sequence);
    if (file.size)
        return io_decode_photo(&file, colour, first, photo, error);
    bool read = io_load_input(io_frame_path(sequence, index), IO_MAX_FILE_SIZE, &file, error) &&
                io_decode_photo(&file, colour, first, photo, error);
    io_free_input(&file);
    return read;
}

bool io_may_be_photo(const io_sequence *sequence, int64_t index)
{
    io_input file = file_in_memory(sequence);
    if (file.size)
        return io_is_photo(&file);
    io_error error;
    bool may_be =
        !io_map_input(io_frame_path(sequence, index), &file, &error) || io_is_photo(&file);
    io_unmap_input(&file);
    return may_be;
}

void io_close_sequence(io_sequence *sequence)
{
    io_close_video(&sequence->video);
    io_free_paths(&sequence->paths);
    io_free_text(&sequence->piped);
    io_unmap_input(&sequence->mapped);
    free(sequence->pages.offsets);
    *sequence = (io_sequence){0};
}
