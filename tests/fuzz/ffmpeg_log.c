/* The log of ffmpeg, which quotes a video's name and tags. How it is cut up must not matter. */
#include <stdlib.h>
#include <string.h>

#include "io/sequence/ffmpeg_log.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes;
    io_ffmpeg_log whole = {0}, parts = {0};
    io_read_ffmpeg_log(&whole, text, size);
    size_t used = io_read_ffmpeg_log(&parts, text, size / 2);
    io_read_ffmpeg_log(&parts, text + used, size - used);
    if (whole.frames != parts.frames || strcmp(whole.damage.text, parts.damage.text) != 0)
        abort();
    return 0;
}
