#ifndef BM_CLI_RUN_RECORD_H
#define BM_CLI_RUN_RECORD_H

#include "cli/run/worker.h"

/* How a record starts, and what follows its inputs' and its outputs' names. None of these can stand
 * inside a JSON string. */
#define CLI_RECORD_START "{\"frame\": "
#define CLI_AFTER_INPUTS ", \"outputs\": "
#define CLI_AFTER_OUTPUTS ", \"width\": "

/* Appends the pair's number, inputs and outputs: all of its record before CLI_AFTER_OUTPUTS. */
void cli_append_record_start(const cli_run *run, const cli_pair *pair, io_text *json);

/* Appends the pair's line for --json, while the worker's context still holds its match. */
void cli_append_record(const cli_worker *worker, const cli_pair *pair, io_text *json);

#endif
