/* The progress line. It appears only on a terminal, and only once the work has taken a while. */
#ifndef BM_CLI_PROGRESS_H
#define BM_CLI_PROGRESS_H

#include <stdint.h>

void cli_start_progress(void);

/* What to show until pairs are counted. `activity` must last. */
void cli_set_activity(const char *activity);

/* Starts counting pairs. `total` is 0 where it is unknown. */
void cli_count_progress(int64_t total);

/* `passed` pairs are behind us, of which `worked` were not skipped. */
void cli_advance_progress(int64_t passed, int64_t worked);

void cli_stop_progress(void);

enum { CLI_DURATION_SIZE = 32 };

/* "84 ms", "2.5 s", "3:07" or "1:03:07". Returns `text`. */
const char *cli_duration_text(double ms, char text[CLI_DURATION_SIZE]);

#endif
