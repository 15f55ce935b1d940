/* PFM, NPY, FLO and a PNG's text chunk. */
#include <stdlib.h>
#include <string.h>

#include "io/result.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    bmatch_plane result;
    io_error error = {0};
    bool read = io_decode_result(bytes, size, "name", &result, &error);
    if (read != (result.data != NULL) || (!read && strncmp(error.text, "name: ", 6) != 0))
        abort();
    io_free_result(&result);
    return 0;
}
