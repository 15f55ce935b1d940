/* A point cloud: the known points of a map, with their colours. */
#ifndef BM_CLI_CLOUD_H
#define BM_CLI_CLOUD_H

#include "io/image.h"

/* Start from {0}; building a cloud again reuses its memory. As io_write_cloud takes it. */
typedef struct cli_cloud {
    float *xyz;
    uint8_t *rgb;
    size_t count, capacity;
} cli_cloud;

/* `points` is F32X3. The luma of the rectified `view` stands in for missing colours. False when
 * memory is short. */
bool cli_build_cloud(const bmatch_plane *points, const io_image *view, cli_cloud *cloud);

void cli_free_cloud(cli_cloud *cloud);

#endif
