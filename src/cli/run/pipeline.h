/* The threads of a run. The first pair gets all of them, which is the whole of a lone pair's run.
 * Then pairs run side by side, so that reading, matching and writing overlap. */
#ifndef BM_CLI_RUN_PIPELINE_H
#define BM_CLI_RUN_PIPELINE_H

#include "cli/run/run.h"

cli_exit cli_run_pipeline(cli_run *run);

#endif
