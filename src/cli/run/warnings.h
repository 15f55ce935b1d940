/* The warnings of a match. The library knows of no rig, but the program does: with one, rows that
 * lie apart mean that the rig is wrong, and so are the depths, however well the rows are mended. */
#ifndef BM_CLI_RUN_WARNINGS_H
#define BM_CLI_RUN_WARNINGS_H

#include "cli/run/pair.h"

/* Gives the pair those of the context's last match. */
void cli_note_warnings(const cli_arguments *arguments, const bmatch_context *context,
                       cli_pair *pair);

#endif
