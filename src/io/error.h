/* How everything in io reports a failure: it returns false (or NULL) and leaves a message that
 * names the file, the cause and the way out. Nothing here prints or exits, and any function may run
 * in several threads at once on different objects. */
#ifndef BM_IO_ERROR_H
#define BM_IO_ERROR_H

#include <stdbool.h>

enum { IO_ERROR_SIZE = 2048 };

typedef struct io_error {
    int number; /* errno where the system refused, else 0 */
    char text[IO_ERROR_SIZE];
} io_error;

/* Leaves "NAME: ...", or the bare message where `name` is NULL. */
__attribute__((format(printf, 3, 4))) void io_set_error(io_error *error, const char *name,
                                                        const char *format, ...);

/* The same as an expression that is false: return io_fail(error, path, "is empty"). */
#define io_fail(...) (io_set_error(__VA_ARGS__), false)

/* Leaves "NAME: cannot ACTION: " and the system's text for `number`. */
void io_set_system_error(io_error *error, const char *name, const char *action, int number);

static inline bool io_fail_system(io_error *error, const char *name, const char *action, int number)
{
    io_set_system_error(error, name, action, number);
    return false;
}

static inline bool io_fail_memory(io_error *error, const char *name)
{
    return io_fail(error, name, "out of memory");
}

static inline bool io_fail_truncated(io_error *error, const char *name)
{
    return io_fail(error, name, "the file is truncated; copy or save it again");
}

#endif
