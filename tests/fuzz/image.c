/* PNM, and our part of PNG, JPEG and TIFF, with the scaling of floats. */
#include <stdlib.h>
#include <string.h>

#include "io/floats.h"
#include "target.h"

static bool have_same_luma(const bmatch_plane *a, const bmatch_plane *b)
{
    return a->stride == b->stride && a->height == b->height &&
           memcmp(a->data, b->data, (size_t)(a->stride * a->height)) == 0;
}

/* Two views alike must be scaled alike. */
static void scale(const bmatch_plane *floats)
{
    io_scaled scaled[2] = {0};
    io_error error;
    if (io_scale_floats((bmatch_plane[]){*floats, *floats}, scaled, "name", &error) &&
        !have_same_luma(&scaled[0].image.luma, &scaled[1].image.luma))
        abort();
    for (int i = 0; i < 2; i++) {
        io_free_image(&scaled[i].image);
        io_free_image(&scaled[i].mask);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    io_image grey = {0}, colour = {0};
    io_error error = {0};
    if (!io_decode_image(bytes, size, "name", IO_LUMA_ONLY, &grey, &error)) {
        if (strncmp(error.text, "name: ", 6) != 0)
            abort();
    } else if (grey.luma.format == BMATCH_F32) {
        scale(&grey.luma);
    } else if (io_decode_image(bytes, size, "name", IO_WITH_RGB, &colour, &error) &&
               !have_same_luma(&grey.luma, &colour.luma)) {
        abort();
    }
    io_free_image(&grey);
    io_free_image(&colour);
    return 0;
}
