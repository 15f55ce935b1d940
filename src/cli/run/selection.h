/* Which pairs --frames and --shard leave to this process. */
#ifndef BM_CLI_RUN_SELECTION_H
#define BM_CLI_RUN_SELECTION_H

#include "cli/run/inputs.h"

#define CLI_NO_END INT64_MAX

/* Indices of pairs, up to but not including `end`. */
typedef struct cli_span {
    int64_t begin, end;
} cli_span;

typedef struct cli_selection {
    cli_span all_shards, own;
} cli_selection;

cli_exit cli_select_pairs(const cli_settings *settings, cli_inputs *inputs,
                          cli_selection *selection);

/* Reports that the inputs hold none of the pairs that were asked for. */
cli_exit cli_fail_without_pairs(const cli_settings *settings, const cli_inputs *inputs);

#endif
