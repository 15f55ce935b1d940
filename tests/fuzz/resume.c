/* What an earlier run left: as a file that takes all pairs, and as a log. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "cli/run/coverage.h"
#include "target.h"

static void judge(const char *name)
{
    static const io_format formats[] = {IO_CSV, IO_Y4M, IO_NO_FORMAT};
    cli_settings settings = CLI_DEFAULT_SETTINGS;
    cli_run run = {.settings = &settings};
    for (int i = 0; i < BM_COUNT(formats); i++) {
        cli_output output = {.format = formats[i]};
        /* What has three pairs has the first two. */
        if (cli_covers_pairs(&run, &output, name, (cli_span){0, 3}) &&
            !cli_covers_pairs(&run, &output, name, (cli_span){0, 2}))
            abort();
    }
}

/* A log keeps its whole lines. */
static void resume_log(const char *name, int descriptor, const uint8_t *bytes, size_t size)
{
    cli_log log;
    io_error error;
    if (!cli_open_log(&log, name, true, &error) || !cli_close_log(&log, &error))
        abort();
    while (size > 0 && bytes[size - 1] != '\n')
        size--;
    if (lseek(descriptor, 0, SEEK_END) != (off_t)size)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char name[] = "resume-XXXXXX";
    int descriptor = mkstemp(name);
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size)
        abort();
    judge(name);
    resume_log(name, descriptor, bytes, size);
    close(descriptor);
    unlink(name);
    return 0;
}
