/* Every calibration format, and the rig made from it. A form feed separates two files. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bmatch.h"
#include "target.h"

/* Small, since most inputs get as far as the tables. */
enum { WIDTH = 16, HEIGHT = 6 };

static void check_rig(bmatch_context *context, bmatch_rig *rig)
{
    const bmatch_geometry *geometry;
    if (bmatch_rig_geometry(context, rig, WIDTH, HEIGHT, &geometry) != BMATCH_OK) {
        if (!strstr(bmatch_message(context), "name"))
            abort();
        return;
    }
    if (!(geometry->focal > 0 && geometry->baseline > 0) ||
        !isfinite(geometry->focal + geometry->baseline + geometry->cx + geometry->cy +
                  geometry->doffs))
        abort();
    /* A rectified view has at most four times the pixels. */
    uint8_t pixels[WIDTH * HEIGHT] = {0}, result[4 * WIDTH * HEIGHT];
    const bmatch_plane raw = {pixels, WIDTH, WIDTH, HEIGHT, BMATCH_U8, BMATCH_HOST};
    const bmatch_plane rectified = {result,           geometry->width, geometry->width,
                                    geometry->height, BMATCH_U8,       BMATCH_HOST};
    if (bmatch_set_rig(context, rig) || bmatch_rectify(context, BMATCH_RIGHT, &raw, &rectified))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *cut = memchr(bytes, '\f', size);
    const size_t first = cut ? (size_t)(cut - bytes) : size;
    const bmatch_file files[] = {{"name", bytes, first}, {"name", bytes + first, size - first}};
    bmatch_context *context = bmatch_create();
    bmatch_set_option(context, "threads", "1");
    bmatch_rig *rig;
    if (!bmatch_rig_from_files(context, files, cut ? 2 : 1, NULL,
                               size % 2 ? BMATCH_SWAP_CAMERAS : 0, &rig))
        check_rig(context, rig);
    else if (strncmp(bmatch_message(context), "name", 4) != 0)
        abort();
    bmatch_release_rig(rig);
    bmatch_destroy(context);
    return 0;
}
