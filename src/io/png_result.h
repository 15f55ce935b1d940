/* The mark by which bmatch knows the PNG results that it wrote. */
#ifndef BM_IO_PNG_RESULT_H
#define BM_IO_PNG_RESULT_H

#include "io/input.h"

/* The mark comes before the pixels, within so many bytes. */
enum { IO_PNG_MARK_REACH = 4096 };

/* Whether the file, or its start, is marked as a disparity map or a flow. */
bool io_is_own_png_result(const io_input *input);

#endif
