/* Sorts the words of the command line into options and operands, by GNU's conventions. Unlike
 * getopt_long it takes no abbreviations, which a later option could make ambiguous. */
#ifndef BM_CLI_WORDS_H
#define BM_CLI_WORDS_H

#include "cli/arguments.h"

/* Fills `operands` and `given`, and counts the operands that come before "--". */
cli_exit cli_read_words(int argc, char **argv, cli_arguments *arguments, int *before_dashes);

#endif
