/* A file that takes all pairs is written even if some failed. A hidden mark beside it then keeps
 * --skip-existing from taking it for finished. The mark is an empty file: anything else of its
 * name is someone else's, and is left alone. */
#ifndef BM_CLI_RUN_GAPS_H
#define BM_CLI_RUN_GAPS_H

#include <stdbool.h>

#include "io/error.h"

bool cli_has_gaps(const char *name);

/* Sets the mark, or removes it. */
bool cli_mark_gaps(const char *name, bool gaps, io_error *error);

#endif
