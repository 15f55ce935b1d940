#ifndef BM_CLI_SIGNALS_H
#define BM_CLI_SIGNALS_H

/* From here on, an interrupt or a closed pipe removes unfinished outputs and then ends the process
 * by that signal, without a word. A limit on file size becomes an ordinary write error. */
void cli_handle_signals(void);

#endif
