#include "io/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A longer name is cut, so that the cause always fits. */
enum { MAX_NAME_SHOWN = IO_ERROR_SIZE / 2 };

void io_set_error(io_error *error, const char *name, const char *format, ...)
{
    size_t used = 0;
    if (name)
        used = (size_t)snprintf(error->text, sizeof error->text, "%.*s: ", MAX_NAME_SHOWN, name);
    va_list values;
    va_start(values, format);
    vsnprintf(error->text + used, sizeof error->text - used, format, values);
    va_end(values);
    error->number = 0;
}

void io_set_system_error(io_error *error, const char *name, const char *action, int number)
{
    char buffer[256] = "";
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
    const char *cause = strerror_r(number, buffer, sizeof buffer);
#else
    const char *cause = strerror_r(number, buffer, sizeof buffer) == 0 ? buffer : "unknown error";
#endif
    io_set_error(error, name, "cannot %s: %s", action, cause);
    error->number = number;
}
