/* Results back in: a disparity map (16-bit PNG, PFM, NPY) or a flow (FLO, KITTI PNG, NPY, PFM of
 * three channels), recognised by content. Pictures are refused. */
#ifndef BM_IO_RESULT_H
#define BM_IO_RESULT_H

#include <stddef.h>

#include "bmatch.h"
#include "io/error.h"

/* `result` becomes F32 for a disparity map and F32X2 for a flow, with packed rows and NaN where
 * unknown. After a failure it holds nothing to free. `path` may be a pipe, or "-". */
bool io_read_result(const char *path, bmatch_plane *result, io_error *error);

/* `name` is for messages. */
bool io_decode_result(const void *bytes, size_t size, const char *name, bmatch_plane *result,
                      io_error *error);

/* Leaves {0}. */
void io_free_result(bmatch_plane *result);

#endif
