/* 3D photos, under each name that changes how they are read. */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/photo.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const names[] = {"a.mpo", "a.jps", "a.jpg"};
    io_image first = {0};
    io_photo photo = {0};
    for (int i = 0; i < BM_COUNT(names); i++) {
        io_input file = {names[i], bytes, size};
        io_error error = {0};
        if (!io_decode_photo(&file, IO_LUMA_ONLY, &first, &photo, &error)) {
            if (strncmp(error.text, names[i], strlen(names[i])) != 0)
                abort();
        } else if (!io_is_photo(&file) || photo.view_count < 2) {
            abort();
        }
    }
    io_free_image(&first);
    io_free_image(&photo.right);
    return 0;
}
