/* The pairs that the command line names. A lone pair is a batch of one. */
#ifndef BM_CLI_RUN_INPUTS_H
#define BM_CLI_RUN_INPUTS_H

#include "cli/arguments.h"
#include "io/sequence/sequence.h"

/* What a pair reads. With --split, and as a 3D photo, it has no second file. */
typedef enum cli_track {
    CLI_FIRST,
    CLI_SECOND,
    CLI_LEFT_MASK,
    CLI_RIGHT_MASK,
    CLI_TRACK_COUNT
} cli_track;

/* Start from {0}. Whatever the outcome of opening them, they must be closed. */
typedef struct cli_inputs {
    io_sequence sequences[CLI_TRACK_COUNT];
    io_paths listed_outputs;  /* by pair, from --list */
    bool outputs_unconfirmed; /* no header calls them "output" */
    bool batch;
    bool chained;    /* pair i is frames i and i + 1 of the first sequence */
    int64_t count;   /* pairs; -1 if only reading tells */
    bool open_ended; /* a video has not been counted */
} cli_inputs;

/* `decoder_threads` is for ffmpeg; 0 leaves it the choice. `numbered`: an output's name takes a
 * number. */
cli_exit cli_open_inputs(const cli_arguments *arguments, int decoder_threads, bool numbered,
                         cli_inputs *inputs);

/* Makes `count` known, unless all comes through pipes. This may decode whole videos. */
cli_exit cli_count_pairs(cli_inputs *inputs);

/* For videos made from these inputs. */
io_video_style cli_video_style(const cli_inputs *inputs);

void cli_close_inputs(cli_inputs *inputs);

#endif
