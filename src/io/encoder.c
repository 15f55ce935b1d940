#include "io/encoder.h"

#include <stdio.h>
#include <stdlib.h>

bool io_write_rows(io_output *output, const io_rows *rows, io_row_order order, io_error *error)
{
    int height = rows->plane->height;
    uint8_t *row = malloc(io_encoded_size(rows));
    bool written = row || io_fail_memory(error, io_output_name(output));
    for (int y = 0; written && y < height; y++) {
        io_encode_row(rows, order == IO_TOP_DOWN ? y : height - 1 - y, row);
        written = io_write(output, row, io_encoded_size(rows), error);
    }
    free(row);
    return written;
}

bool io_encode_pnm(io_output *output, const io_rows *rows, io_error *error)
{
    char header[64];
    snprintf(header, sizeof header, "P%d\n%d %d\n%d\n", rows->channels == 1 ? 5 : 6,
             rows->plane->width, rows->plane->height, rows->sample_size == 1 ? 255 : 65535);
    return io_write(output, header, strlen(header), error) &&
           io_write_rows(output, rows, IO_TOP_DOWN, error);
}

bool io_fail_format(const io_output *output, io_content content, io_error *error)
{
    return io_fail(error, io_output_name(output), "this output must be %s",
                   io_extensions_for(content));
}
