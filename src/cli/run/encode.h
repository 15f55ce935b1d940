/* Results into a pair's targets. These leave the reason for a failure in the pair. */
#ifndef BM_CLI_RUN_ENCODE_H
#define BM_CLI_RUN_ENCODE_H

#include "cli/run/worker.h"

/* Before the match, so that an output that cannot be written costs no work. Those that are kept
 * have their dry outputs from the feed. */
bool cli_open_targets(cli_pair *pair);

bool cli_encode_targets(cli_worker *worker, cli_pair *pair);

/* For the jobs: as an image file, or as a frame of Y4M. */
bool cli_encode_grey(const cli_worker *worker, cli_pair *pair, cli_target *target,
                     const bmatch_plane *grey);
bool cli_encode_picture(const cli_worker *worker, cli_pair *pair, cli_target *target,
                        const io_picture *picture);

#endif
