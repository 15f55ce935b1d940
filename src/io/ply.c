/* Point clouds out. */
#include <stdio.h>

#include "io/bytes.h"
#include "io/writers.h"

enum { POINT_SIZE = 3 * 4 + 3, POINTS_PER_WRITE = 512 };

static bool write_header(io_output *output, size_t count, io_error *error)
{
    char header[320];
    snprintf(header, sizeof header,
             "ply\n"
             "format binary_little_endian 1.0\n"
             "comment metres; x right, y down, z forward\n"
             "element vertex %zu\n"
             "property float x\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\n"
             "end_header\n",
             count);
    return io_write(output, header, strlen(header), error);
}

bool io_write_cloud(io_output *output, const float *xyz, const uint8_t *rgb, size_t count,
                    io_error *error)
{
    bool written = write_header(output, count, error);
    for (size_t i = 0; written && i < count;) {
        uint8_t points[POINTS_PER_WRITE * POINT_SIZE];
        size_t size = 0;
        for (; i < count && size < sizeof points; i++, size += POINT_SIZE) {
            for (size_t axis = 0; axis < 3; axis++)
                io_put_float(points + size + 4 * axis, xyz[3 * i + axis]);
            memcpy(points + size + 12, rgb + 3 * i, 3);
        }
        written = io_write(output, points, size, error);
    }
    return written;
}
