/* The word that a user probably meant. */
#ifndef BM_CLI_SUGGEST_H
#define BM_CLI_SUGGEST_H

#include "io/sequence/paths.h"

/* Start from {.typed = ...}. */
typedef struct cli_suggestion {
    io_slice typed;
    const char *best; /* NULL while nothing is near */
    int distance;
} cli_suggestion;

void cli_consider(cli_suggestion *suggestion, const char *word);

#endif
