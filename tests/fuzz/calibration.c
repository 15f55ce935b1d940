/* Every calibration format, and the rig made from it. A form feed separates two files. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rig/rig.h"
#include "target.h"

/* Small, since most inputs get as far as the tables. */
enum { WIDTH = 16, HEIGHT = 6 };

static void check_rig(const camera_rig *rig)
{
    const camera_figures *figures = bm_camera_get_figures(rig);
    if (!(figures->focal > 0 && figures->baseline > 0) ||
        !isfinite(figures->focal + figures->baseline + figures->cx + figures->cy + figures->doffs))
        abort();
    uint8_t pixels[WIDTH * HEIGHT] = {0};
    const io_image raw = {.luma = {pixels, WIDTH, WIDTH, HEIGHT, BMATCH_U8, BMATCH_HOST}};
    io_image rectified = {0};
    io_error error;
    if (figures->rectifies && !bm_camera_rectify(rig, CAMERA_RIGHT, &raw, &rectified, &error))
        abort();
    io_free_image(&rectified);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *cut = memchr(bytes, '\f', size);
    const size_t first = cut ? (size_t)(cut - bytes) : size;
    const camera_files files = {
        .list = {{"name", bytes, first}, {"name", bytes + first, size - first}},
        .count = cut ? 2 : 1,
        .swap = size % 2};
    io_error error = {0};
    camera_calibration *calibration = bm_camera_parse(&files, &error);
    camera_rig *rig =
        calibration ? bm_camera_prepare(calibration, WIDTH, HEIGHT, "name", &error) : NULL;
    if (rig)
        check_rig(rig);
    else if (strncmp(error.text, "name", 4) != 0)
        abort();
    bm_camera_free_rig(rig);
    bm_camera_free_calibration(calibration);
    return 0;
}
