#ifndef BM_CLI_RUN_RECORD_H
#define BM_CLI_RUN_RECORD_H

#include "cli/run/worker.h"

/* Appends the pair's line for --json, while the worker's context still holds its match. */
void cli_append_record(const cli_worker *worker, const cli_pair *pair, io_text *json);

#endif
