#include "cli/csv.h"

#include <math.h>
#include <string.h>

#include "base/plane.h"
#include "cli/settings.h"

/* Numbers are formatted here because printf would take as long as the search. */
enum { MAX_ROW = 192 };

typedef struct block {
    int x, y, width, height;
    float dx, dy;
    uint32_t cost;
} block;

typedef char *row_formatter(char *out, const block *at, int64_t frame, int steps);

const char *cli_csv_header(int style)
{
    if (style == CLI_FFMPEG_CSV)
        return "framenum,source,blockw,blockh,srcx,srcy,dstx,dsty,flags,motion_x,motion_y,"
               "motion_scale\n";
    return "frame,x,y,w,h,dx,dy,cost\n";
}

static char *put_digits(char *out, uint64_t value)
{
    char digits[20];
    int count = 0;
    do {
        digits[count++] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    while (count)
        *out++ = digits[--count];
    return out;
}

/* Each of these ends its field with a comma. */
static char *put_integer(char *out, int64_t value)
{
    if (value < 0)
        *out++ = '-';
    out = put_digits(out, (uint64_t)(value < 0 ? -value : value));
    *out++ = ',';
    return out;
}

/* Exact, as vectors are multiples of an eighth. */
static char *put_fraction(char *out, float value)
{
    if (value < 0)
        *out++ = '-';
    uint32_t thousandths = (uint32_t)(fabs((double)value) * 1000);
    out = put_digits(out, thousandths / 1000);
    if (thousandths % 1000)
        *out++ = '.';
    for (uint32_t rest = thousandths % 1000; rest; rest = rest % 100 * 10)
        *out++ = (char)('0' + rest / 100);
    *out++ = ',';
    return out;
}

static char *put_plain_row(char *out, const block *at, int64_t frame, int steps)
{
    (void)steps;
    const int64_t fields[] = {frame, at->x, at->y, at->width, at->height};
    for (int i = 0; i < BM_COUNT(fields); i++)
        out = put_integer(out, fields[i]);
    out = put_fraction(out, at->dx);
    out = put_fraction(out, at->dy);
    return put_integer(out, at->cost);
}

/* As in FFmpeg, the source position drops the motion's fraction, toward zero. */
static char *put_ffmpeg_row(char *out, const block *at, int64_t frame, int steps)
{
    enum { FRAME_BEFORE = -1 };
    static const char no_flags[] = {'0', 'x', '0', ','};
    int x = at->x + at->width / 2, y = at->y + at->height / 2;
    const int64_t fields[] = {frame,           FRAME_BEFORE,    at->width, at->height,
                              x + (int)at->dx, y + (int)at->dy, x,         y};
    for (int i = 0; i < BM_COUNT(fields); i++)
        out = put_integer(out, fields[i]);
    memcpy(out, no_flags, sizeof no_flags);
    out = put_integer(out + sizeof no_flags, (int)(at->dx * (float)steps));
    out = put_integer(out, (int)(at->dy * (float)steps));
    return put_integer(out, steps);
}

static block block_at(const cli_blocks *blocks, int column, int row)
{
    const float *vector = BM_ROW(const float, &blocks->vectors, row) + 2 * column;
    int x = column * blocks->side, y = row * blocks->side;
    return (block){.x = x,
                   .y = y,
                   .width = bm_min(blocks->side, blocks->width - x),
                   .height = bm_min(blocks->side, blocks->height - y),
                   .dx = vector[0],
                   .dy = vector[1],
                   .cost = BM_ROW(const uint32_t, &blocks->costs, row)[column]};
}

static void append_rows(const cli_blocks *blocks, int64_t frame, row_formatter *put_row,
                        io_text *rows)
{
    for (int row = 0; row < blocks->vectors.height; row++) {
        char *out = io_extend_text(rows, (size_t)blocks->vectors.width * MAX_ROW);
        if (!out)
            return;
        for (int column = 0; column < blocks->vectors.width; column++) {
            block at = block_at(blocks, column, row);
            if (isnan(at.dx)) /* it has no data */
                continue;
            out = put_row(out, &at, frame, blocks->steps);
            out[-1] = '\n';
        }
        io_cut_text(rows, (size_t)(out - rows->bytes));
    }
}

void cli_append_plain_rows(const cli_blocks *blocks, int64_t frame, io_text *rows)
{
    append_rows(blocks, frame, put_plain_row, rows);
}

void cli_append_ffmpeg_rows(const cli_blocks *blocks, int64_t frame, io_text *rows)
{
    append_rows(blocks, frame, put_ffmpeg_row, rows);
}
