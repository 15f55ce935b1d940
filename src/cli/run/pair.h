/* One pair on its way: taken from the feed, worked on by one thread, and delivered in order. */
#ifndef BM_CLI_RUN_PAIR_H
#define BM_CLI_RUN_PAIR_H

#include "cli/run/frames.h"
#include "cli/run/outputs.h"
#include "io/output.h"

/* What one output gets from the pair. */
typedef struct cli_target {
    const cli_output *output;
    io_format format;
    io_text name;
    io_output *file;      /* until it is delivered */
    io_text header, body; /* instead, for CSV, Y4M and JSON; a file has one header */
} cli_target;

enum { CLI_WORD_SIZE = 16 };

/* For the summary line. */
typedef struct cli_figures {
    int width, height;
    double range_min, range_max, matched_share, psnr;
    char backend[CLI_WORD_SIZE], isa[CLI_WORD_SIZE];
    const bmatch_geometry *rig;
} cli_figures;

typedef struct cli_verdict {
    int64_t compared;     /* in the job's unit */
    int64_t dense_pixels; /* of motion's dense outputs, compared beside the blocks */
    int64_t differences;  /* among both */
    double float_ms;
    double cost_ratio; /* NaN unless the search was fast */
    double radius;     /* of the exhaustive search in that ratio */
} cli_verdict;

/* Start from {0}. The next pair reuses its memory. */
typedef struct cli_pair {
    int64_t index, number;
    const char *names[2]; /* of the two images; the same for a video or with --split */
    bool from_video;
    bool rehearsal; /* matched only to choose the preview's scale */
    cli_frame *frames[CLI_TRACK_COUNT];
    cli_target targets[CLI_MAX_OUTPUTS];
    int target_count;

    bool matched;
    cli_figures figures;
    cli_verdict verdict;
    double read_ms, match_ms, write_ms;
    io_text warnings; /* code and text in turn, each with its zero byte */

    cli_exit failure;
    bool fatal; /* every later pair would fail alike */
    io_error error;
} cli_pair;

void cli_begin_pair(cli_pair *pair, int64_t index);

bool cli_pair_wants(const cli_pair *pair, cli_output_kind kind);

/* "a.png and b.png", or "clip.mp4, frame 7". */
void cli_describe_pair(const cli_pair *pair, io_text *text);

__attribute__((format(printf, 3, 4))) void cli_warn(cli_pair *pair, const char *code,
                                                    const char *format, ...);

typedef struct cli_warning {
    const char *code, *text;
} cli_warning;

/* Start from {0}. Returns false past the last. */
bool cli_next_warning(const cli_pair *pair, cli_warning *warning);

/* Marks the pair as failed, for the reason in its `error`. A full disk is fatal. Returns false. */
bool cli_fail_pair(cli_pair *pair);

void cli_discard_files(cli_pair *pair);
void cli_free_pair(cli_pair *pair);

#endif
