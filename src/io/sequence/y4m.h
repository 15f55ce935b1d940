/* YUV4MPEG2: a line of tags, then frames of raw planes, each after a line that starts FRAME. */
#ifndef BM_IO_SEQUENCE_Y4M_H
#define BM_IO_SEQUENCE_Y4M_H

#include <stdio.h>

#include "io/image.h"
#include "io/picture.h"
#include "io/sequence/text.h"

#define IO_Y4M_MAGIC "YUV4MPEG2"

enum { IO_MAX_Y4M_LINE = 1 << 20 }; /* bytes of tags, for the stream or for a frame */

/* What a video passes on to the videos made from it. */
typedef struct io_video_style {
    int frames, seconds; /* the rate */
    bool full_range;     /* else black is 16 and white 235 */
} io_video_style;

#define IO_STILLS_STYLE ((io_video_style){25, 1, true})

typedef struct io_y4m_header {
    int width, height;
    int depth;            /* 8 to 16; over 8, samples are little-endian 16-bit words */
    int planes;           /* 1, 3, or 4 with alpha */
    int shift_x, shift_y; /* chroma has the luma's size >> shift, rounded up */
    io_video_style style;
} io_y4m_header;

typedef enum io_frame_outcome { IO_GOT_FRAME, IO_NO_MORE_FRAMES, IO_BAD_FRAME } io_frame_outcome;

typedef struct io_y4m_reader {
    FILE *file;       /* not owned */
    const char *name; /* for messages */
    io_y4m_header header;
    int64_t file_size; /* -1 for a pipe */
    int64_t next;      /* frames passed */
    uint8_t *chroma;
    uint16_t *widened; /* deep samples, scaled to 16 bits */
} io_y4m_reader;

bool io_read_y4m_header(FILE *file, const char *name, io_y4m_header *header, io_error *error);

/* Reads the header. Whatever the outcome, the reader must be closed. */
bool io_open_y4m(io_y4m_reader *reader, FILE *file, const char *name, io_error *error);

/* With `image` NULL, passes over the frame. */
io_frame_outcome io_read_y4m_frame(io_y4m_reader *reader, io_colour colour, io_image *image,
                                   io_error *error);

void io_close_y4m(io_y4m_reader *reader);

/* Each appends the stream's header to `header` and one frame to `frame`. */
void io_encode_y4m_grey(const bmatch_plane *grey, io_video_style style, io_text *header,
                        io_text *frame);

/* As 4:2:0, which every player and encoder takes. The picture's sides must be even. */
void io_encode_y4m_picture(const io_picture *picture, io_video_style style, io_text *header,
                           io_text *frame);

#endif
