#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/decoder.h"
#include "io/sequence/y4m.h"

/* No tag that matters is longer. */
enum { TAG_SIZE = 48 };

/* Returns what ended the tag: a space, a newline or EOF; unless the line's `room` ran out. */
static int read_tag(FILE *file, char tag[TAG_SIZE], int *room)
{
    int length = 0, next = 0;
    while (--*room >= 0 && (next = getc(file)) != EOF && next != ' ' && next != '\n')
        if (length < TAG_SIZE - 1)
            tag[length++] = (char)next;
    tag[length] = '\0';
    return next;
}

/* Returns 0 unless a positive number stands there, followed by `ending`. */
static int parse_positive(const char *text, char ending)
{
    char *end;
    long long value = strtoll(text, &end, 10);
    return *end == ending && value > 0 && value <= INT_MAX ? (int)value : 0;
}

static void parse_rate(const char *text, io_video_style *style)
{
    const char *colon = strchr(text, ':');
    int frames = parse_positive(text, ':'), seconds = colon ? parse_positive(colon + 1, '\0') : 0;
    if (frames && seconds) {
        style->frames = frames;
        style->seconds = seconds;
    }
}

/* What follows the layout's name: nothing, a chroma siting, or a depth such as "p10". */
static int parse_depth(const char *text)
{
    static const char *const eight_bits[] = {"", "jpeg", "mpeg2", "paldv"};
    for (int i = 0; i < BM_COUNT(eight_bits); i++)
        if (strcmp(text, eight_bits[i]) == 0)
            return 8;
    return parse_positive(text + (*text == 'p'), '\0');
}

static bool parse_colour_space(const char *text, io_y4m_header *header)
{
    static const struct {
        const char *name;
        int planes, shift_x, shift_y;
    } layouts[] = {{"420", 3, 1, 1}, {"411", 3, 2, 0}, {"422", 3, 1, 0}, {"444alpha", 4, 0, 0},
                   {"444", 3, 0, 0}, {"440", 3, 0, 1}, {"mono", 1, 0, 0}};
    for (int i = 0; i < BM_COUNT(layouts); i++) {
        size_t length = strlen(layouts[i].name);
        if (strncmp(text, layouts[i].name, length) != 0)
            continue;
        header->planes = layouts[i].planes;
        header->shift_x = layouts[i].shift_x;
        header->shift_y = layouts[i].shift_y;
        header->depth = parse_depth(text + length);
        return header->depth >= 8 && header->depth <= 16;
    }
    return false;
}

static bool apply_tag(const char *tag, io_y4m_header *header)
{
    switch (tag[0]) {
    case 'W': header->width = parse_positive(tag + 1, '\0'); return header->width > 0;
    case 'H': header->height = parse_positive(tag + 1, '\0'); return header->height > 0;
    case 'C': return parse_colour_space(tag + 1, header);
    case 'F': parse_rate(tag + 1, &header->style); return true;
    default: header->style.full_range |= strcmp(tag, "XCOLORRANGE=FULL") == 0; return true;
    }
}

static bool check_size(const io_y4m_header *header, const char *name, io_error *error)
{
    if (!header->width || !header->height)
        return io_fail(error, name, "the Y4M header lacks the width or the height");
    return io_check_size(header->width, header->height, name, error);
}

bool io_read_y4m_header(FILE *file, const char *name, io_y4m_header *header, io_error *error)
{
    *header = (io_y4m_header){.depth = 8, .planes = 3, .shift_x = 1, .shift_y = 1};
    header->style = IO_STILLS_STYLE;
    header->style.full_range = false;
    char tag[TAG_SIZE] = "";
    if (fread(tag, 1, strlen(IO_Y4M_MAGIC), file) == 0 || strcmp(tag, IO_Y4M_MAGIC) != 0)
        return io_fail(error, name, "not a Y4M stream; make one with ffmpeg -f yuv4mpegpipe");
    for (int ending = ' ', room = IO_MAX_Y4M_LINE; ending != '\n';) {
        ending = read_tag(file, tag, &room);
        if (room < 0)
            return io_fail(error, name, "the Y4M header is longer than the limit of %d bytes",
                           IO_MAX_Y4M_LINE);
        if (ending == EOF)
            return ferror(file) ? io_fail_system(error, name, "read", errno)
                                : io_fail_truncated(error, name);
        if (!apply_tag(tag, header))
            return io_fail(error, name,
                           "cannot use '%s' in the Y4M header; convert the video with ffmpeg "
                           "-pix_fmt yuv420p",
                           tag);
    }
    return check_size(header, name, error);
}
