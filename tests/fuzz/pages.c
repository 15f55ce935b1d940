/* The pages of a TIFF, and the frames of an MJPEG stream. */
#include <stdlib.h>
#include <string.h>

#include "io/image.h"
#include "io/pages.h"
#include "target.h"

enum { MOST_PAGES = 4 }; /* each may be as large as the limit on pixels */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    io_input file = {"name", bytes, size};
    io_pages pages = {0};
    io_image image = {0};
    io_error error = {0};
    if (!io_list_pages(&file, MOST_PAGES, &pages, &error) || pages.count > MOST_PAGES)
        abort();
    for (int i = 0; i < pages.count; i++)
        if (!io_decode_image_at(&file, pages.offsets[i], &(int){0}, IO_LUMA_ONLY, &image, &error) &&
            strncmp(error.text, "name: ", 6) != 0)
            abort();
    io_free_image(&image);
    free(pages.offsets);
    return 0;
}
