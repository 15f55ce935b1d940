/* Still images of the formats that only an installed ffmpeg reads, such as BMP and WebP. It turns
 * them into PNG, so they give what a PNG of the same pixels gives. */
#ifndef BM_IO_SEQUENCE_STILL_H
#define BM_IO_SEQUENCE_STILL_H

#include "io/image.h"
#include "io/input.h"

/* As io_decode_image, which never starts a process, but for those formats too. */
bool io_decode_any_image(const io_input *input, io_colour colour, io_image *image, io_error *error);

#endif
