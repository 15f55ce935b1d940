#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"
#include "cli/commands.h"
#include "cli/signals.h"

/* If a standard descriptor were closed, an output file would take its number and its messages. */
static void occupy_standard_descriptors(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && errno == EBADF)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static cli_exit print_version(void)
{
    printf("bmatch %s\n", bmatch_version());
    return cli_finish_printing();
}

static cli_exit run_command(const cli_arguments *arguments)
{
    if (cli_value(arguments, "help"))
        return cli_help(arguments);
    if (cli_value(arguments, "version"))
        return print_version();
    if (cli_value(arguments, "quiet"))
        cli_be_quiet();
    switch (arguments->command) {
    case CLI_MOTION: return cli_motion(arguments);
    case CLI_EVAL: return cli_eval(arguments);
    case CLI_BENCH: return cli_bench(arguments);
    case CLI_INFO: return cli_info(arguments);
    default: return cli_stereo(arguments);
    }
}

int main(int argc, char **argv)
{
    occupy_standard_descriptors();
    bm_unbind_thread();
    cli_handle_signals();
    cli_arguments arguments;
    cli_exit status = cli_parse_arguments(argc, argv, &arguments);
    if (!status)
        status = run_command(&arguments);
    cli_free_arguments(&arguments);
    return (int)status;
}
