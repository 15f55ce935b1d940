#include <stdlib.h>

#include "io/orientation.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int orientation = io_exif_orientation(bytes, size);
    if (orientation < 0 || orientation > 8)
        abort();
    return 0;
}
