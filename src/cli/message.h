/* Everything that goes to standard error. Any thread may call these. */
#ifndef BM_CLI_MESSAGE_H
#define BM_CLI_MESSAGE_H

#include <stdbool.h>

typedef enum cli_exit {
    CLI_DONE = 0,
    CLI_FAILED = 1,
    CLI_BAD_USAGE = 2,
    CLI_DIFFERENT = 3 /* --verify */
} cli_exit;

/* Leaves only errors. Call it before any thread starts. */
void cli_be_quiet(void);

/* Whether a person is watching, and wants progress and a summary. */
bool cli_is_watched(void);

/* Each prints one line that starts "bmatch: ". Control characters in names are shown escaped. */
__attribute__((format(printf, 1, 2))) void cli_error(const char *format, ...);
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);

/* An error as an expression with its exit status: return cli_fail("%s", error.text). */
#define cli_fail(...) (cli_error(__VA_ARGS__), (cli_exit)CLI_FAILED)
#define cli_misuse(...) (cli_error(__VA_ARGS__), (cli_exit)CLI_BAD_USAGE)
#define cli_out_of_memory() cli_fail("out of memory")

/* Draws the line that later ones replace; NULL removes it. */
void cli_show_status(const char *text);

/* Keeps the status line away while standard output may write to the same terminal. */
void cli_hold_status(bool held);

/* Async-signal-safe. */
void cli_erase_status(void);

/* Ends a command that printed to standard output: a failed write becomes a failure. */
cli_exit cli_finish_printing(void);

#endif
