#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>

#include "base/arithmetic.h"
#include "cli/message.h"
#include "io/output.h"

static void end_by_signal(int number)
{
    io_remove_temporary_files();
    cli_erase_status();
    signal(number, SIG_DFL);
    raise(number);
}

void cli_handle_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (int i = 0; i < BM_COUNT(fatal); i++) {
        /* What nohup or a shell ignores stays ignored, but work for a closed pipe is wasted. */
        struct sigaction old;
        if (fatal[i] == SIGPIPE ||
            (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN))
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* ignored, it would hide how ffmpeg ended */
}
