/* A Y4M stream. Reading its frames and passing over them must end alike. */
#include <stdlib.h>
#include <string.h>

#include "io/sequence/y4m.h"
#include "target.h"

/* The size of a stream is unknown, so its header alone decides what is allocated. */
enum { MOST_PIXELS = 1 << 20 };

/* Returns the number of whole frames, negated and less one after an error. */
static int64_t count_frames(const uint8_t *bytes, size_t size, io_colour colour, io_image *image)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    if (!file)
        return -1;
    io_y4m_reader reader;
    io_error error = {0};
    io_frame_outcome outcome =
        io_open_y4m(&reader, file, "name", &error) ? IO_GOT_FRAME : IO_BAD_FRAME;
    if (outcome == IO_GOT_FRAME && reader.header.width * reader.header.height > MOST_PIXELS)
        image = NULL;
    while (outcome == IO_GOT_FRAME)
        outcome = io_read_y4m_frame(&reader, colour, image, &error);
    if (outcome == IO_BAD_FRAME && strncmp(error.text, "name: ", 6) != 0)
        abort();
    int64_t count = outcome == IO_BAD_FRAME ? -1 - reader.next : reader.next;
    io_close_y4m(&reader);
    fclose(file);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    io_image image = {0};
    int64_t passed = count_frames(bytes, size, IO_LUMA_ONLY, NULL);
    if (count_frames(bytes, size, IO_LUMA_ONLY, &image) != passed ||
        count_frames(bytes, size, IO_WITH_RGB, &image) != passed)
        abort();
    io_free_image(&image);
    return 0;
}
