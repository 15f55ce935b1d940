#include "cli/message.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "io/sequence/text.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool quiet, status_held;
static atomic_bool status_shown;

void cli_be_quiet(void) { quiet = true; }

bool cli_is_watched(void) { return !quiet && isatty(STDERR_FILENO); }

void cli_erase_status(void)
{
    static const char erase[] = "\r\033[K";
    if (atomic_exchange(&status_shown, false) && write(STDERR_FILENO, erase, sizeof erase - 1) < 0)
        return; /* there is nowhere to report it */
}

static void append_escaped(io_text *line, const char *text)
{
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == 0x7f)
            io_append_format(line, "\\x%02x", byte);
        else
            io_append(line, text, 1);
    }
}

/* In one write, so that the lines of several processes do not mix. */
__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list values)
{
    io_text text = {0}, line = {0};
    io_append_values(&text, format, values);
    io_append_string(&line, "bmatch: ");
    append_escaped(&line, io_string_of(&text));
    io_append_string(&line, "\n");
    pthread_mutex_lock(&lock);
    cli_erase_status();
    fputs(text.failed || line.failed ? "bmatch: out of memory\n" : line.bytes, stderr);
    pthread_mutex_unlock(&lock);
    io_free_text(&text);
    io_free_text(&line);
}

void cli_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
}

void cli_note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!quiet)
        print_line(format, values);
    va_end(values);
}

/* A line that wrapped could not be drawn over. Returns 0 where none should be drawn. */
static int status_width(void)
{
    enum { PREFIX_AND_CURSOR = 9, USUAL_COLUMNS = 80 };
    const char *terminal = getenv("TERM");
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if ((terminal && strcmp(terminal, "dumb") == 0) || (foreground > 0 && foreground != getpgrp()))
        return 0;
    struct winsize size = {0};
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (known ? size.ws_col : USUAL_COLUMNS) - PREFIX_AND_CURSOR;
}

void cli_show_status(const char *text)
{
    int width = text ? status_width() : 0;
    pthread_mutex_lock(&lock);
    if (width > 0 && !status_held) {
        status_shown = true;
        fprintf(stderr, "\rbmatch: %.*s\033[K", width, text);
    } else {
        cli_erase_status();
    }
    pthread_mutex_unlock(&lock);
}

void cli_hold_status(bool held)
{
    pthread_mutex_lock(&lock);
    status_held = held;
    cli_erase_status();
    pthread_mutex_unlock(&lock);
}

cli_exit cli_finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return CLI_DONE;
    return cli_fail("standard output: cannot write: %s", strerror(errno));
}
