#ifndef BM_CLI_RUN_VIEWS_H
#define BM_CLI_RUN_VIEWS_H

#include "cli/run/worker.h"

/* Makes the worker's views from a pair's frames: split, swapped and masked as the options say, and
 * with floats scaled. Gives the pair its rig's geometry. A failure leaves its reason in the pair.
 */
bool cli_prepare_views(cli_worker *worker, cli_pair *pair);

#endif
