#include "io/photo.h"

#include <strings.h>

#include "io/ifd.h"
#include "io/jpeg_segments.h"
#include "io/sequence/paths.h"

/* An MPO's index (CIPA DC-007) has for each image its attributes, whose low 24 bits are its type;
 * its size; and its offset from the index's TIFF header, or 0 for the first. */
enum { INDEX_TAG = 0xb002, ENTRY_SIZE = 16, ENTRY_OFFSET = 8, TYPE_BITS = 0xffffff };
enum { UNDEFINED = 0, STEREO_VIEW = 0x020002, ANGLE_VIEW = 0x020003, PRIMARY = 0x030000 };

typedef struct views {
    int count;
    uint64_t offsets[2]; /* in the file */
} views;

static bool is_named(const io_input *file, const char *extension)
{
    return strcasecmp(io_extension_of(file->name), extension) == 0;
}

static views list_views(const io_input *file, bool unmarked_too)
{
    views found = {0};
    size_t size = 0;
    io_byte_order order;
    const uint8_t *header = io_find_mpf(file, &size);
    const uint8_t *index = header ? io_find_ifd_entry(header, size, INDEX_TAG, &order) : NULL;
    if (!index)
        return found;
    uint64_t at = io_get32(index + IO_IFD_VALUE, order);
    uint64_t end = at + io_get32(index + IO_IFD_COUNT, order);
    for (; end <= size && at + ENTRY_SIZE <= end; at += ENTRY_SIZE) {
        uint32_t type = io_get32(header + at, order) & TYPE_BITS;
        uint64_t offset = io_get32(header + at + ENTRY_OFFSET, order);
        bool unmarked = type == UNDEFINED || type == PRIMARY || type == ANGLE_VIEW;
        if (type != STEREO_VIEW && !(unmarked && unmarked_too))
            continue;
        if (found.count < 2)
            found.offsets[found.count] = offset ? offset + (uint64_t)(header - file->bytes) : 0;
        found.count++;
    }
    return found;
}

/* Some writers, such as Pillow, give views the same types as a phone gives a picture and its gain
 * map. Only the name tells the two apart. */
static views find_views(const io_input *file)
{
    views marked = list_views(file, false);
    return marked.count < 2 && is_named(file, ".mpo") ? list_views(file, true) : marked;
}

bool io_is_photo(const io_input *file)
{
    return is_named(file, ".jps") || is_named(file, ".mpo") || find_views(file).count >= 2;
}

static bool decode_view(const io_input *file, uint64_t offset, int *orientation, io_colour colour,
                        io_image *view, io_error *error)
{
    if (offset < file->size && !io_is_jpeg_at(file, offset))
        return io_fail(error, file->name,
                       "a view is not where the MPO's index says, as happens when an editor saves "
                       "it; use the camera's original");
    return io_decode_image_at(file, offset, orientation, colour, view, error);
}

bool io_decode_photo(const io_input *file, io_colour colour, io_image *first, io_photo *photo,
                     io_error *error)
{
    views found = find_views(file);
    photo->side_by_side = found.count < 2;
    photo->view_count = photo->side_by_side ? 2 : found.count;
    photo->orientation = 0;
    if (photo->side_by_side)
        return io_decode_image_at(file, 0, &(int){0}, colour, first, error) &&
               (is_named(file, ".jps") ||
                io_fail(error, file->name,
                        "holds no second view; give LEFT RIGHT, or --split sbs|tb if its picture "
                        "shows both"));
    /* The first view's orientation serves both: tools that set it know of no other. */
    if (!decode_view(file, found.offsets[0], &photo->orientation, colour, first, error) ||
        !decode_view(file, found.offsets[1], &photo->orientation, colour, &photo->right, error))
        return false;
    const bmatch_plane *left = &first->luma, *right = &photo->right.luma;
    return (left->width == right->width && left->height == right->height) ||
           io_fail(error, file->name,
                   "its images are %dx%d and %dx%d, so they are not the views of a 3D photo",
                   left->width, left->height, right->width, right->height);
}
