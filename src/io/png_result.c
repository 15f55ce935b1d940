/* A disparity map or a flow from a 16-bit PNG: KITTI's, unless its text chunk says otherwise. */
#include <math.h>
#include <stdio.h>

#include "base/plane.h"
#include "io/decoder.h"
#include "io/encoder.h"
#include "io/png_chunks.h"
#include "io/png_result.h"
#include "io/png_scale.h"
#include "io/result_formats.h"

enum { NOTE_SIZE = 256 };

typedef struct result_sink {
    io_sink sink;
    const char *name;
    io_png_scale scale;
    bmatch_plane *result;
    bool has_colours; /* blue is more than a flag */
} result_sink;

/* Empty where there is none. */
static void find_note(const io_input *input, char note[NOTE_SIZE])
{
    size_t key_size = sizeof IO_PNG_KEYWORD;
    note[0] = '\0';
    for (io_chunk chunk = {0}; io_next_chunk(input, &chunk);)
        if (io_chunk_is(&chunk, "tEXt") && chunk.size >= key_size &&
            memcmp(chunk.data, IO_PNG_KEYWORD, key_size) == 0)
            snprintf(note, NOTE_SIZE, "%.*s",
                     chunk.size < NOTE_SIZE ? (int)(chunk.size - key_size) : 0,
                     (const char *)chunk.data + key_size);
}

bool io_is_own_png_result(const io_input *input)
{
    char note[NOTE_SIZE];
    find_note(input, note);
    note[strcspn(note, " ")] = '\0';
    return strcmp(note, "disparity") == 0 || strcmp(note, "flow") == 0;
}

static bool read_note(const io_input *input, io_png_scale *scale, io_error *error)
{
    char note[NOTE_SIZE], content[16] = "", number[64], offset[64], text[NOTE_SIZE];
    find_note(input, note);
    int fields = sscanf(note, "%15s scale=%63s offset=%63s", content, number, offset);
    if (fields < 1 || strcmp(content, "flow") == 0)
        return true;
    if (strcmp(content, "depth") == 0)
        return io_fail(error, input->name,
                       "this is a depth map, not a disparity map; give the file that -o wrote");
    if (strcmp(content, "disparity") != 0)
        return io_fail_picture(error, input->name);
    if (fields == 3)
        snprintf(text, sizeof text, "%s:%s", number, offset);
    return (fields == 3 && io_parse_png_scale(text, scale)) ||
           io_fail(error, input->name, "its text chunk gives no valid scale; the file is damaged");
}

static bool begin_result(io_sink *sink, const io_raster *raster)
{
    const result_sink *self = (result_sink *)sink;
    if (raster->sample_size != 2)
        return io_fail_picture(sink->error, self->name);
    return io_allocate_result(self->result, raster->width, raster->height, raster->colour ? 2 : 1,
                              self->name, sink->error);
}

static void put_values(io_sink *sink, const io_raster *raster, int x, int y, int count,
                       const void *samples)
{
    result_sink *self = (result_sink *)sink;
    float *row = BM_ROW(float, self->result, y);
    const uint16_t *pixel = samples;
    for (int end = x + count; x < end; x++, pixel += raster->channels) {
        if (!raster->colour) {
            row[x] = pixel[0] ? (float)(pixel[0] / self->scale.scale + self->scale.offset) : NAN;
            continue;
        }
        self->has_colours |= pixel[2] > 1;
        for (int i = 0; i < 2; i++)
            row[2 * x + i] =
                pixel[2] ? (float)(pixel[i] / IO_FLOW_SCALE.scale + IO_FLOW_SCALE.offset) : NAN;
    }
}

bool io_decode_png_result(const io_input *input, bmatch_plane *result, io_error *error)
{
    result_sink self = {
        {begin_result, put_values, .error = error}, input->name, IO_KITTI_SCALE, result, false};
    return read_note(input, &self.scale, error) && io_decode_png(input, &self.sink) &&
           (!self.has_colours || io_fail_picture(error, input->name));
}
