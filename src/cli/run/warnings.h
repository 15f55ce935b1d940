/* The warnings of a match. The library knows of no rig, but the program does: with one, rows that
 * lie apart mean that the rig is wrong, and so are the depths, however well the rows are mended. */
#ifndef BM_CLI_RUN_WARNINGS_H
#define BM_CLI_RUN_WARNINGS_H

#include "cli/run/pair.h"

#define CLI_SHORT_FOCAL_WARNING                                                                    \
    "--focal is in pixels, and is very short for these images; from millimetres, multiply it by "  \
    "the image's width in pixels over the sensor's in millimetres"

/* Gives the pair those of the context's last match. */
void cli_note_warnings(const cli_arguments *arguments, const bmatch_context *context,
                       cli_pair *pair);

/* Of the pixels that the target's PNG could not hold, if there are any. */
void cli_warn_of_strays(cli_pair *pair, const cli_target *target, int64_t strays);

#endif
