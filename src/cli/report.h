/* What eval, bench and info print: a table, or JSON with --json. */
#ifndef BM_CLI_REPORT_H
#define BM_CLI_REPORT_H

#include "cli/arguments.h"
#include "io/sequence/text.h"

/* Refuses a --json file that is one of the command's inputs. */
cli_exit cli_check_report(const cli_arguments *arguments);

/* Writes the text to --json's file, or else to standard output, and frees it. */
cli_exit cli_deliver_report(const cli_arguments *arguments, io_text *text);

#endif
