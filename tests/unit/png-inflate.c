/* An ordinary PNG takes the fast way. Were it turned away, only the speed would show it. */
#include <stdlib.h>

#include "check.h"
#include "io/image.h"
#include "io/png_chunks.h"

int main(void)
{
#ifndef HAVE_LIBDEFLATE
    puts("skipped: needs the optional libdeflate");
    return EXIT_SKIPPED;
#endif
    const char *folder = getenv("BMATCH_SOURCE_DIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/data/left.png", folder ? folder : ".");
    io_error error = {0};
    io_input png, stored = {0};
    io_image image = {0};
    CHECK(io_load_input(path, 1 << 24, &png, &error) &&
              io_decode_image(png.bytes, png.size, path, IO_LUMA_ONLY, &image, &error),
          "%s", error.text);
    CHECK(io_inflate_png(&png, &stored) && stored.size > image.luma_capacity, "%zu bytes",
          stored.size);
    io_free_image(&image);
    io_free_input(&png);
    io_free_input(&stored);
    return checks_done();
}
