#include "io/result.h"

#include <math.h>
#include <stdlib.h>

#include "base/half.h"
#include "base/plane.h"
#include "io/decoder.h"
#include "io/result_formats.h"
#include "io/signature.h"

/* FLO's rule, which serves for all: anything larger, or not a number, is unknown. */
#define MAX_KNOWN 1e9

bool io_allocate_result(bmatch_plane *result, int64_t width, int64_t height, int channels,
                        const char *name, io_error *error)
{
    int format = channels == 1 ? BMATCH_F32 : BMATCH_F32X2;
    ptrdiff_t stride = (ptrdiff_t)width * bm_pixel_size(format);
    *result = (bmatch_plane){calloc((size_t)height, (size_t)stride),
                             stride,
                             (int)width,
                             (int)height,
                             format,
                             BMATCH_HOST};
    return result->data || io_fail_memory(error, name);
}

void io_free_result(bmatch_plane *result)
{
    free(result->data);
    *result = (bmatch_plane){0};
}

static double sample_at(const io_input *input, const io_float_array *array, int x, int y,
                        int channel)
{
    int64_t row = array->bottom_up ? array->height - 1 - y : y;
    int64_t index = array->column_major ? (channel * array->width + x) * array->height + row
                                        : (row * array->width + x) * array->channels + channel;
    const uint8_t *bytes = input->bytes + array->start + index * array->sample_size;
    return array->sample_size == 2   ? bm_float_from_half(io_get16(bytes, array->order))
           : array->sample_size == 4 ? io_get_float(bytes, array->order)
                                     : io_get_double(bytes, array->order);
}

/* False for a colour: a flow's third channel is 0. */
static bool copy_pixel(const io_input *input, const io_float_array *array, int x, int y,
                       const bmatch_plane *result)
{
    double values[3] = {0};
    for (int channel = 0; channel < array->channels; channel++)
        values[channel] = sample_at(input, array, x, y, channel);
    bool known = fabs(values[0]) <= MAX_KNOWN && fabs(values[1]) <= MAX_KNOWN;
    int components = result->format == BMATCH_F32 ? 1 : 2;
    for (int i = 0; i < components; i++)
        BM_ROW(float, result, y)[x * components + i] = known ? (float)values[i] : NAN;
    return !known || values[2] == 0;
}

static bool copy_array(const io_input *input, const io_float_array *array, bmatch_plane *result,
                       io_error *error)
{
    if (!io_check_size(array->width, array->height, input->name, error))
        return false;
    int64_t size = array->width * array->height * array->channels * array->sample_size;
    if ((uint64_t)size > input->size - array->start)
        return io_fail_truncated(error, input->name);
    if (!io_allocate_result(result, array->width, array->height, array->channels, input->name,
                            error))
        return false;
    for (int y = 0; y < result->height; y++)
        for (int x = 0; x < result->width; x++)
            if (!copy_pixel(input, array, x, y, result))
                return io_fail_picture(error, input->name);
    return true;
}

static bool decode(const io_input *input, bmatch_plane *result, io_error *error)
{
    io_signature signature = io_identify(input->bytes, input->size);
    io_float_array array;
    switch (signature.kind) {
    case IO_KIND_PNG: return io_decode_png_result(input, result, error);
    case IO_KIND_PFM:
        return io_parse_pfm(input, &array, error) && copy_array(input, &array, result, error);
    case IO_KIND_FLO:
        return io_parse_flo(input, &array, error) && copy_array(input, &array, result, error);
    case IO_KIND_NPY:
        return io_parse_npy(input, &array, error) && copy_array(input, &array, result, error);
    case IO_KIND_VIDEO:
    case IO_KIND_JPEG:
    case IO_KIND_PNM: return io_fail_picture(error, input->name);
    default:
        return io_fail(error, input->name,
                       "%s; a disparity map or a flow is a 16-bit PNG, PFM, NPY or FLO file",
                       signature.description ? signature.description
                       : input->size > 0     ? "an unknown format"
                                             : "the file is empty");
    }
}

bool io_decode_result(const void *bytes, size_t size, const char *name, bmatch_plane *result,
                      io_error *error)
{
    *result = (bmatch_plane){0};
    if (decode(&(io_input){name, bytes, size}, result, error))
        return true;
    io_free_result(result);
    return false;
}

bool io_read_result(const char *path, bmatch_plane *result, io_error *error)
{
    io_input input;
    *result = (bmatch_plane){0};
    bool read = io_load_input(path, IO_MAX_FILE_SIZE, &input, error) &&
                io_decode_result(input.bytes, input.size, input.name, result, error);
    io_free_input(&input);
    return read;
}
