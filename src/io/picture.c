#include "io/picture.h"

#include "io/buffer.h"

bool io_resize_picture(io_picture *picture, int width, int height, io_error *error)
{
    picture->rgb = io_reserve(picture->rgb, &picture->capacity, 3 * (size_t)width * (size_t)height);
    picture->width = width;
    picture->height = height;
    return picture->rgb || io_fail(error, NULL, "out of memory for a %dx%d picture", width, height);
}

void io_free_picture(io_picture *picture)
{
    free(picture->rgb);
    *picture = (io_picture){0};
}
