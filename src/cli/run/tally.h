/* What the user is told about each pair, and about the run as a whole. */
#ifndef BM_CLI_RUN_TALLY_H
#define BM_CLI_RUN_TALLY_H

#include "cli/run/run.h"

/* Start from {.start_ms = ...}. */
typedef struct cli_tally {
    double start_ms;
    int64_t done, failed, differing;
    cli_exit fatal;  /* what stopped the run */
    cli_figures all; /* the last pair's, but the widest range and the sums of share and PSNR */
    const bmatch_geometry *doubted_rig; /* the last whose rows were warned of */
    io_error last_error;
} cli_tally;

/* Prints the pair's warnings, verdict and failure, and counts it. */
void cli_tally_pair(cli_tally *tally, const cli_run *run, const cli_pair *pair);

/* Prints the closing lines and returns the run's exit status. */
cli_exit cli_conclude(const cli_tally *tally, const cli_run *run, int64_t skipped);

#endif
