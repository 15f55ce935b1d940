#ifndef BM_CLI_HEAP_H
#define BM_CLI_HEAP_H

/* For a run of one pair, before its threads start. Its page faults would take as long as its match,
 * so each step is made to reuse the pages of the last, and to get huge ones. */
void cli_tune_heap_for_one_pair(void);

#endif
