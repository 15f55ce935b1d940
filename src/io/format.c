#include "io/format.h"

#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"

static const struct {
    const char *extension;
    io_format format;
} extensions[] = {
    {"png", IO_PNG}, {"jpg", IO_JPEG}, {"jpeg", IO_JPEG}, {"pgm", IO_PGM},
    {"ppm", IO_PPM}, {"pfm", IO_PFM},  {"npy", IO_NPY},   {"flo", IO_FLO},
    {"ply", IO_PLY}, {"csv", IO_CSV},  {"y4m", IO_Y4M},
};

static const struct {
    unsigned formats; /* a bit for each */
    const char *extensions;
} contents[] = {
    [IO_DISPARITY] = {1 << IO_PNG | 1 << IO_PFM | 1 << IO_NPY, ".png, .pfm or .npy"},
    [IO_DEPTH] = {1 << IO_PNG | 1 << IO_PFM | 1 << IO_NPY, ".png, .pfm or .npy"},
    [IO_FLOW] = {1 << IO_FLO | 1 << IO_NPY | 1 << IO_PNG, ".flo, .npy or .png"},
    [IO_MAP] = {1 << IO_PNG | 1 << IO_PGM | 1 << IO_NPY, ".png, .pgm or .npy"},
    [IO_GREY] = {1 << IO_PNG | 1 << IO_PGM | 1 << IO_JPEG | 1 << IO_NPY,
                 ".png, .pgm, .jpg or .npy"},
    [IO_SHADES] = {1 << IO_PNG | 1 << IO_JPEG | 1 << IO_PGM, ".png, .jpg or .pgm"},
    [IO_PICTURE] = {1 << IO_PNG | 1 << IO_JPEG | 1 << IO_PPM, ".png, .jpg or .ppm"},
    [IO_CLOUD] = {1 << IO_PLY, ".ply"},
};

io_format io_format_of_extension(const char *extension)
{
    extension += extension[0] == '.';
    for (int i = 0; i < BM_COUNT(extensions); i++)
        if (strcasecmp(extension, extensions[i].extension) == 0)
            return extensions[i].format;
    return IO_NO_FORMAT;
}

io_format io_format_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? io_format_of_extension(dot) : IO_NO_FORMAT;
}

bool io_format_holds(io_format format, io_content content)
{
    return contents[content].formats >> format & 1;
}

const char *io_extensions_for(io_content content) { return contents[content].extensions; }
