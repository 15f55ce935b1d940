/* A list's third field names an output, but data sets put their ground truth there. Unless a header
 * says "output", what is already in such a file must not be lost. */
#ifndef BM_CLI_RUN_LISTED_OUTPUTS_H
#define BM_CLI_RUN_LISTED_OUTPUTS_H

#include "cli/run/pair.h"

/* Before any work: refuses a list that names a PNG which is not a result of bmatch. */
cli_exit cli_check_listed_outputs(const cli_arguments *arguments, const cli_inputs *inputs);

/* Before the pair's commit. Other formats do not tell who wrote them, so a file that would change
 * is kept as NAME~, unless that exists. A failure leaves its reason in the pair. */
bool cli_back_up_listed_output(const cli_inputs *inputs, cli_pair *pair);

#endif
