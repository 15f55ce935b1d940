/* Bytes that grow. A failed allocation is remembered, so that callers check once, at the end. */
#ifndef BM_IO_SEQUENCE_TEXT_H
#define BM_IO_SEQUENCE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. A zero byte follows the contents. */
typedef struct io_text {
    char *bytes;
    size_t size, capacity;
    bool failed;
} io_text;

/* Adds `size` undefined bytes and returns the first, or NULL. */
char *io_extend_text(io_text *text, size_t size);

void io_append(io_text *text, const void *bytes, size_t size);
void io_append_string(io_text *text, const char *string);
__attribute__((format(printf, 2, 3))) void io_append_format(io_text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void io_append_values(io_text *text, const char *format,
                                                            va_list values);

/* Keeps the first `size` bytes, and the memory. */
void io_cut_text(io_text *text, size_t size);

/* Also forgets a failure. */
void io_clear_text(io_text *text);

/* Never NULL. */
static inline const char *io_string_of(const io_text *text)
{
    return text->bytes ? text->bytes : "";
}

/* Hands the string over for the caller to free; NULL after a failure. Leaves {0}. */
char *io_take_string(io_text *text);

/* Leaves {0}. */
void io_free_text(io_text *text);

#endif
