/* The lines of a file that an earlier run wrote, however large it is. */
#ifndef BM_CLI_RUN_LINES_H
#define BM_CLI_RUN_LINES_H

#include <stdbool.h>
#include <sys/types.h>

/* Only so many bytes of a line are looked at: more than two paths take in JSON. */
enum { CLI_LINE_LIMIT = 64 << 10 };

/* Gets a line with its line feed, and may change it. Returns false when memory is short. */
typedef bool cli_line_visitor(char *line, void *context);

/* Visits the lines from `*offset` on, and moves it past the last line feed. A failure leaves
 * errno. */
bool cli_read_lines(int descriptor, off_t *offset, cli_line_visitor *visit, void *context);

#endif
