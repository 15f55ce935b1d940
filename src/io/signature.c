#include "io/signature.h"

#include <string.h>

#include "base/arithmetic.h"

#define PATTERN(text) text, sizeof(text) - 1

/* The first that fits counts. In a pattern, '_' is any byte. */
static const struct {
    const char *pattern;
    size_t length;
    io_signature signature;
} signatures[] = {
    {PATTERN("\x89PNG"), {IO_KIND_PNG, "a PNG image"}},
    {PATTERN("\xff\xd8\xff"), {IO_KIND_JPEG, "a JPEG image"}},
    {PATTERN("II*\0____CR"), {IO_KIND_OTHER_IMAGE, "a Canon raw image"}},
    {PATTERN("II*\0"), {IO_KIND_TIFF, "a TIFF image"}},
    {PATTERN("MM\0*"), {IO_KIND_TIFF, "a TIFF image"}},
    {PATTERN("II+\0"), {IO_KIND_TIFF, "a BigTIFF image"}},
    {PATTERN("MM\0+"), {IO_KIND_TIFF, "a BigTIFF image"}},
    {PATTERN("\x93NUMPY"), {IO_KIND_NPY, "a NumPy array"}},
    {PATTERN("PIEH"), {IO_KIND_FLO, "a .flo flow"}},
    {PATTERN("BM____\0\0\0\0"), {IO_KIND_OTHER_IMAGE, "a BMP image"}},
    {PATTERN("GIF8_a"), {IO_KIND_OTHER_IMAGE, "a GIF image"}},
    {PATTERN("RIFF____WEBP"), {IO_KIND_OTHER_IMAGE, "a WebP image"}},
    {PATTERN("____ftypavif"), {IO_KIND_OTHER_IMAGE, "an AVIF image"}},
    {PATTERN("____ftyphei"), {IO_KIND_OTHER_IMAGE, "a HEIC image"}},
    {PATTERN("____ftypmif1"), {IO_KIND_OTHER_IMAGE, "a HEIF image"}},
    {PATTERN("\0\0\0\fjP  "), {IO_KIND_OTHER_IMAGE, "a JPEG 2000 image"}},
    {PATTERN("\xff\x4f\xff\x51"), {IO_KIND_OTHER_IMAGE, "a JPEG 2000 image"}},
    {PATTERN("\0\0\0\fJXL "), {IO_KIND_OTHER_IMAGE, "a JPEG XL image"}},
    {PATTERN("\xff\x0a"), {IO_KIND_OTHER_IMAGE, "a JPEG XL image"}},
    {PATTERN("v/1\x01"), {IO_KIND_OTHER_IMAGE, "an OpenEXR image"}},
    {PATTERN("#?RADIANCE"), {IO_KIND_OTHER_IMAGE, "a Radiance HDR image"}},
    {PATTERN("8BPS"), {IO_KIND_OTHER_IMAGE, "a Photoshop image"}},
    {PATTERN("qoif"), {IO_KIND_OTHER_IMAGE, "a QOI image"}},
    {PATTERN("SIMPLE  ="), {IO_KIND_OTHER_IMAGE, "a FITS image"}},
    {PATTERN("\x59\xa6\x6a\x95"), {IO_KIND_OTHER_IMAGE, "a Sun raster image"}},
    {PATTERN("YUV4MPEG2"), {IO_KIND_VIDEO, "a Y4M video"}},
    {PATTERN("____ftyp"), {IO_KIND_VIDEO, "an MP4 or QuickTime video"}},
    {PATTERN("\x1a\x45\xdf\xa3"), {IO_KIND_VIDEO, "a Matroska or WebM video"}},
    {PATTERN("RIFF____AVI "), {IO_KIND_VIDEO, "an AVI video"}},
    {PATTERN("%PDF"), {IO_KIND_OTHER, "a PDF document"}},
    {PATTERN("PK\3\4"), {IO_KIND_OTHER, "a ZIP or .npz archive"}},
    {PATTERN("\x1f\x8b"), {IO_KIND_OTHER, "a gzip archive"}},
    {PATTERN("version https://git-lfs"), {IO_KIND_OTHER, "a Git LFS pointer (run git lfs pull)"}},
};

static bool starts_with(const uint8_t *bytes, size_t size, const char *pattern, size_t length)
{
    if (size < length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (pattern[i] != '_' && (uint8_t)pattern[i] != bytes[i])
            return false;
    return true;
}

static io_signature identify_netpbm(uint8_t type)
{
    if (type >= '1' && type <= '6')
        return (io_signature){IO_KIND_PNM, "a PBM, PGM or PPM image"};
    if (type == '7')
        return (io_signature){IO_KIND_OTHER_IMAGE, "a PAM image"};
    if (type == 'f' || type == 'F')
        return (io_signature){IO_KIND_PFM, "a PFM map of floats"};
    return (io_signature){IO_KIND_UNKNOWN, NULL};
}

io_signature io_identify(const uint8_t *bytes, size_t size)
{
    if (size >= 3 && bytes[0] == 'P' && bytes[2] && strchr(" \t\r\n#", bytes[2]))
        return identify_netpbm(bytes[1]);
    for (int i = 0; i < BM_COUNT(signatures); i++)
        if (starts_with(bytes, size, signatures[i].pattern, signatures[i].length))
            return signatures[i].signature;
    return (io_signature){IO_KIND_UNKNOWN, NULL};
}

bool io_fail_convertible(io_error *error, const char *name, const char *cause)
{
    return io_fail(error, name, "%s; convert it with ImageMagick: convert FILE new.png", cause);
}
