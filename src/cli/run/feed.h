/* Hands out the pairs that need work, in order. One thread at a time may take from it. */
#ifndef BM_CLI_RUN_FEED_H
#define BM_CLI_RUN_FEED_H

#include "cli/run/run.h"

typedef struct cli_feed {
    cli_run *run;
    io_colour colour;
    int64_t next, end;
    int64_t skipped; /* their outputs exist */
    cli_frame_pool pool;
    cli_frame *previous[CLI_TRACK_COUNT]; /* the next pair may need them again */
} cli_feed;

void cli_open_feed(cli_feed *feed, cli_run *run);

/* Gives the pair its targets and frames, or a failure. Returns false when none is left. */
bool cli_take_pair(cli_feed *feed, cli_pair *pair);

/* For any thread. */
void cli_release_frames(cli_feed *feed, cli_frame *frames[CLI_TRACK_COUNT]);

void cli_close_feed(cli_feed *feed);

#endif
