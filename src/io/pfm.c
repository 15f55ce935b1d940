/* PFM: "Pf" (or "PF" for three channels), the size, and a scale whose sign gives the byte order. */
#include <stdio.h>

#include "io/decoder.h"
#include "io/encoder.h"
#include "io/netpbm.h"
#include "io/result_formats.h"

bool io_encode_pfm(io_output *output, const io_rows *rows, io_error *error)
{
    char header[64];
    snprintf(header, sizeof header, "Pf\n%d %d\n-1.0\n", rows->plane->width, rows->plane->height);
    return io_write(output, header, strlen(header), error) &&
           io_write_rows(output, rows, IO_BOTTOM_UP, error);
}

bool io_parse_pfm(const io_input *input, io_float_array *array, io_error *error)
{
    io_scanner scanner = io_scan_header(input, error);
    *array = (io_float_array){
        .channels = input->bytes[1] == 'F' ? 3 : 1, .sample_size = 4, .bottom_up = true};
    double scale;
    if (!io_scan_number(&scanner, "the width", &array->width) ||
        !io_scan_number(&scanner, "the height", &array->height) ||
        !io_scan_real(&scanner, "the scale", &scale) ||
        !io_check_size(array->width, array->height, input->name, error) ||
        !io_end_header(&scanner, (uint64_t)(array->width * array->height * array->channels * 4)))
        return false;
    /* The scale's size means nothing: Middlebury's files say -0.003922 and hold plain pixels. */
    array->order = scale < 0 ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    array->start = scanner.position;
    return scale < 0 || scale > 0 ||
           io_fail(error, input->name, "the scale gives no byte order; it should be -1.0 or 1.0");
}
