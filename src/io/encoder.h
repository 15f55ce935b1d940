/* What the output formats share: each asks for rows, in the bytes that it stores. */
#ifndef BM_IO_ENCODER_H
#define BM_IO_ENCODER_H

#include "base/plane.h"
#include "io/bytes.h"
#include "io/format.h"
#include "io/output.h"

typedef struct io_rows io_rows;
struct io_rows {
    /* Turns a row of the plane into io_encoded_size bytes. Called once for each row, and for a
     * PNG on several threads at once. */
    void (*encode)(const io_rows *rows, const void *source, uint8_t *encoded);
    const bmatch_plane *plane;
    int sample_size, channels; /* once encoded */
    void *state;               /* for `encode` */
};

static inline int io_row_samples(const io_rows *rows)
{
    return rows->plane->width * rows->channels;
}

static inline size_t io_encoded_size(const io_rows *rows)
{
    return (size_t)io_row_samples(rows) * (size_t)rows->sample_size;
}

static inline void io_encode_row(const io_rows *rows, int y, uint8_t *encoded)
{
    rows->encode(rows, BM_ROW(const char, rows->plane, y), encoded);
}

/* The keyword of the text chunk that says what a PNG holds. */
#define IO_PNG_KEYWORD "bmatch"

/* Grey or RGB, in bytes or big-endian 16-bit samples. `note` is the text chunk, or NULL. */
bool io_encode_png(io_output *output, const io_rows *rows, const char *note, io_error *error);
bool io_encode_pnm(io_output *output, const io_rows *rows, io_error *error);

/* Grey or RGB, in bytes. */
bool io_encode_jpeg(io_output *output, const io_rows *rows, io_error *error);

/* Little-endian samples. `type` is NumPy's: "<f4". */
bool io_encode_npy(io_output *output, const io_rows *rows, const char *type, io_error *error);
bool io_encode_pfm(io_output *output, const io_rows *rows, io_error *error);
bool io_encode_flo(io_output *output, const io_rows *rows, io_error *error);

typedef enum io_row_order { IO_TOP_DOWN, IO_BOTTOM_UP } io_row_order;

/* The rows with nothing between them. */
bool io_write_rows(io_output *output, const io_rows *rows, io_row_order order, io_error *error);

/* For a format that the content does not fit. Returns false. */
bool io_fail_format(const io_output *output, io_content content, io_error *error);

#endif
