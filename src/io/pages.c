#include "io/pages.h"

#include <stdlib.h>

#include "io/jpeg_segments.h"
#include "io/signature.h"
#ifdef HAVE_LIBTIFF
#include "io/tiff_source.h"
#endif

static bool add_page(io_pages *pages, uint64_t offset)
{
    if (pages->count == pages->capacity) {
        int capacity = 2 * pages->capacity + 16;
        uint64_t *offsets = realloc(pages->offsets, (size_t)capacity * sizeof *offsets);
        if (!offsets)
            return false;
        pages->offsets = offsets;
        pages->capacity = capacity;
    }
    pages->offsets[pages->count++] = offset;
    return true;
}

/* What follows a JPEG with an index are its views, thumbnails or gain maps, and no frames. */
static bool list_jpegs(const io_input *file, int most, io_pages *pages)
{
    if (io_find_mpf(file, &(size_t){0}))
        return true;
    bool added = true;
    for (size_t at = 0; added && at < file->size && pages->count < most;
         at = io_next_jpeg(file, at))
        added = add_page(pages, at);
    return added;
}

#ifdef HAVE_LIBTIFF
static bool list_tiff_pages(const io_input *file, int most, io_pages *pages)
{
    io_tiff_source source;
    io_error reported_when_read;
    bool added = true, more = io_open_tiff(&source, file, 0, &reported_when_read);
    while (more && added && pages->count < most) {
        if (io_is_tiff_page(&source))
            added = add_page(pages, TIFFCurrentDirOffset(source.tiff));
        if (TIFFLastDirectory(source.tiff))
            break;
        more = TIFFReadDirectory(source.tiff);
        if (!more && added && pages->count < most)
            added = add_page(pages, file->size);
    }
    io_close_tiff(&source);
    return added;
}
#endif

bool io_list_pages(const io_input *file, int most, io_pages *pages, io_error *error)
{
    pages->count = 0;
    switch (io_identify(file->bytes, file->size).kind) {
    case IO_KIND_JPEG: return list_jpegs(file, most, pages) || io_fail_memory(error, file->name);
#ifdef HAVE_LIBTIFF
    case IO_KIND_TIFF:
        return list_tiff_pages(file, most, pages) || io_fail_memory(error, file->name);
#endif
    default: return true;
    }
}
