/* NumPy's .npy: a magic string, a version, the header's length, and a header that is a Python dict:
 * {'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), } */
#include <stdio.h>
#include <stdlib.h>

#include "io/encoder.h"
#include "io/result_formats.h"

/* The length has 16 bits in version 1, and 32 in versions 2 and 3. */
enum { VERSION_AT = 6, LENGTH_AT = 8, WRITTEN_HEADER_SIZE = 128, MAX_HEADER_LENGTH = 4096 };

bool io_encode_npy(io_output *output, const io_rows *rows, const char *type, io_error *error)
{
    /* NumPy pads to a multiple of 64 bytes, and the dict is always longer than one of those. */
    enum { DICT_AT = LENGTH_AT + 2, DICT_LENGTH = WRITTEN_HEADER_SIZE - DICT_AT };
    char dict[DICT_LENGTH];
    snprintf(dict, sizeof dict, "{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d%s), }",
             type, rows->plane->height, rows->plane->width, rows->channels == 2 ? ", 2" : "");
    char header[WRITTEN_HEADER_SIZE + 1] = "\x93NUMPY\1";
    io_put16((uint8_t *)header + LENGTH_AT, DICT_LENGTH, IO_LITTLE_ENDIAN);
    snprintf(header + DICT_AT, DICT_LENGTH + 1, "%-*s\n", DICT_LENGTH - 1, dict);
    return io_write(output, header, WRITTEN_HEADER_SIZE, error) &&
           io_write_rows(output, rows, IO_TOP_DOWN, error);
}

static const char *skip(const char *text, const char *characters)
{
    return text + strspn(text, characters);
}

/* The text from the key's value on, without an opening quote; empty where the key is missing. */
static const char *value_of(const char *dict, const char *key)
{
    const char *found = strstr(dict, key);
    return found ? skip(found + strlen(key), "'\": \t\n") : "";
}

static bool parse_type(const char *type, io_float_array *array)
{
    if ((type[0] != '<' && type[0] != '>') || type[1] != 'f' ||
        (type[2] != '2' && type[2] != '4' && type[2] != '8'))
        return false;
    array->order = type[0] == '<' ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    array->sample_size = type[2] - '0';
    return true;
}

/* Python 2 wrote an L after each number. */
static bool parse_shape(const char *shape, io_float_array *array)
{
    long long sizes[3] = {0, 0, 1};
    int count = 0;
    if (*shape++ != '(')
        return false;
    for (char *end; count < 3 && *(shape = skip(shape, " ")) != ')'; shape = skip(end, "L ,")) {
        sizes[count++] = strtoll(shape, &end, 10);
        if (end == shape)
            return false;
    }
    if (*shape != ')' || count < 2 || (sizes[2] != 1 && sizes[2] != 2))
        return false;
    array->height = sizes[0];
    array->width = sizes[1];
    array->channels = (int)sizes[2];
    return true;
}

static bool parse_dict(const char *dict, io_float_array *array, const char *name, io_error *error)
{
    const char *order = value_of(dict, "fortran_order");
    array->column_major = strncmp(order, "True", 4) == 0;
    if (!array->column_major && strncmp(order, "False", 5) != 0)
        return io_fail(error, name, "the array's header is damaged; save it again with numpy.save");
    if (!parse_type(value_of(dict, "descr"), array))
        return io_fail(error, name,
                       "the array does not hold floats; save it, in pixels, as numpy.float32");
    return parse_shape(value_of(dict, "shape"), array) ||
           io_fail(error, name, "the array's shape must be (H, W), or (H, W, 2) for a flow");
}

bool io_parse_npy(const io_input *input, io_float_array *array, io_error *error)
{
    if (input->size < LENGTH_AT + 4)
        return io_fail_truncated(error, input->name);
    int version = input->bytes[VERSION_AT];
    size_t dict_at = LENGTH_AT + (version == 1 ? 2 : 4);
    size_t length = version == 1 ? io_get16(input->bytes + LENGTH_AT, IO_LITTLE_ENDIAN)
                                 : io_get32(input->bytes + LENGTH_AT, IO_LITTLE_ENDIAN);
    if (version < 1 || version > 3 || length > MAX_HEADER_LENGTH)
        return io_fail(error, input->name,
                       "not a plain array of format 1 to 3; save it again with numpy.save");
    if (length > input->size - dict_at)
        return io_fail_truncated(error, input->name);
    char dict[MAX_HEADER_LENGTH + 1];
    memcpy(dict, input->bytes + dict_at, length);
    dict[length] = '\0';
    *array = (io_float_array){.start = dict_at + length};
    return parse_dict(dict, array, input->name, error);
}
