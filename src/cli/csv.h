/* Block vectors as CSV. */
#ifndef BM_CLI_CSV_H
#define BM_CLI_CSV_H

#include "bmatch.h"
#include "io/sequence/text.h"

typedef struct cli_blocks {
    bmatch_plane vectors, costs; /* F32X2 and U32, a value per block */
    int side;
    int width, height; /* of the frame */
    int steps;         /* per pixel */
} cli_blocks;

const char *cli_csv_header(int style);

/* Blocks on frame A, whose number is `frame`, with their motion to B. */
void cli_append_plain_rows(const cli_blocks *blocks, int64_t frame, io_text *rows);

/* Blocks on frame B, whose number from 1 is `frame`, with their motion back to A. */
void cli_append_ffmpeg_rows(const cli_blocks *blocks, int64_t frame, io_text *rows);

#endif
