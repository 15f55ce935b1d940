/* Middlebury's .flo: "PIEH", width and height as 32-bit numbers, then the vectors. */
#include "io/encoder.h"
#include "io/result_formats.h"

enum { HEADER_SIZE = 12 };

bool io_encode_flo(io_output *output, const io_rows *rows, io_error *error)
{
    uint8_t header[HEADER_SIZE] = "PIEH";
    io_put32(header + 4, (uint32_t)rows->plane->width, IO_LITTLE_ENDIAN);
    io_put32(header + 8, (uint32_t)rows->plane->height, IO_LITTLE_ENDIAN);
    return io_write(output, header, sizeof header, error) &&
           io_write_rows(output, rows, IO_TOP_DOWN, error);
}

bool io_parse_flo(const io_input *input, io_float_array *array, io_error *error)
{
    if (input->size < HEADER_SIZE)
        return io_fail_truncated(error, input->name);
    *array = (io_float_array){.width = io_get32(input->bytes + 4, IO_LITTLE_ENDIAN),
                              .height = io_get32(input->bytes + 8, IO_LITTLE_ENDIAN),
                              .channels = 2,
                              .sample_size = 4,
                              .order = IO_LITTLE_ENDIAN,
                              .start = HEADER_SIZE};
    return true;
}
