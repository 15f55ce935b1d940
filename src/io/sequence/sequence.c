#include "io/sequence/sequence.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/format.h"
#include "io/sequence/directory.h"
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
    return loaded;
}

static bool open_regular_file(io_sequence *sequence, FILE *file, io_sequence_options options,
                              io_error *error)
{
    const char *path = sequence->name;
    char start[IO_SIGNATURE_SIZE] = "";
    ssize_t size = pread(fileno(file), start, sizeof start, 0);
    bool image = size <= 0 || io_is_image(start, (size_t)size);
    if (memcmp(start, IO_Y4M_MAGIC, strlen(IO_Y4M_MAGIC)) == 0 ||
        (!image && io_format_of_path(path) == IO_Y4M))
        return open_y4m(sequence, file, error);
    fclose(file);
    io_kind kind = io_identify((const uint8_t *)start, size > 0 ? (size_t)size : 0).kind;
    bool result = kind == IO_KIND_PFM || kind == IO_KIND_NPY || kind == IO_KIND_FLO;
    if (size <= 0 || result || io_has_image_extension(path) || (image && !options.expect_video))
        return true;
    if (kind == IO_KIND_UNKNOWN && io_has_text_extension(path)) /* ffmpeg would film the text */
        return io_fail(error, path,
                       "text, not an image or a video; a list of pairs goes after --list");
    sequence->kind = IO_VIDEO;
    sequence->count = -1;
    return io_open_ffmpeg_video(&sequence->video, path, options.threads, error);
}

static bool open_files(io_sequence *sequence, io_sequence_kind kind, io_error *error)
{
    sequence->kind = kind;
    bool listed = kind == IO_PATTERN ? io_list_pattern(sequence->name, &sequence->paths, error)
                                     : io_list_directory(sequence->name, &sequence->paths, error);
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
                   ? open_files(sequence, IO_PATTERN, error)
                   : io_fail_system(error, path, "open", errno);
    if (S_ISDIR(status.st_mode))
        return open_files(sequence, IO_FILES, error);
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
    if (sequence->piped.size)
        return io_decode_image(sequence->piped.bytes, sequence->piped.size, sequence->name, colour,
                               image, error);
    return io_read_image(io_frame_path(sequence, index), colour, image, error);
}

void io_close_sequence(io_sequence *sequence)
{
    io_close_video(&sequence->video);
    io_free_paths(&sequence->paths);
    io_free_text(&sequence->piped);
    *sequence = (io_sequence){0};
}
