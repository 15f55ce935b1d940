#include "io/sequence/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(io_text *text, size_t more)
{
    if (text->bytes && more < text->capacity - text->size)
        return true;
    if (more > SIZE_MAX / 4 || text->size > SIZE_MAX / 4)
        return false;
    size_t capacity = 2 * text->size + more + 64;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes)
        return false;
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

char *io_extend_text(io_text *text, size_t size)
{
    text->failed = text->failed || !make_room(text, size);
    if (text->failed)
        return NULL;
    text->size += size;
    text->bytes[text->size] = '\0';
    return text->bytes + text->size - size;
}

void io_append(io_text *text, const void *bytes, size_t size)
{
    char *end = io_extend_text(text, size);
    if (end && size)
        memcpy(end, bytes, size);
}

void io_append_string(io_text *text, const char *string)
{
    io_append(text, string, strlen(string));
}

void io_append_values(io_text *text, const char *format, va_list values)
{
    char *piece;
    int length = vasprintf(&piece, format, values);
    if (length < 0) {
        text->failed = true;
        return;
    }
    io_append(text, piece, (size_t)length);
    free(piece);
}

void io_append_format(io_text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    io_append_values(text, format, values);
    va_end(values);
}

void io_cut_text(io_text *text, size_t size)
{
    if (size < text->size) {
        text->size = size;
        text->bytes[size] = '\0';
    }
}

void io_clear_text(io_text *text)
{
    io_cut_text(text, 0);
    text->failed = false;
}

char *io_take_string(io_text *text)
{
    char *string = io_extend_text(text, 0) ? text->bytes : NULL;
    if (string)
        text->bytes = NULL;
    io_free_text(text);
    return string;
}

void io_free_text(io_text *text)
{
    free(text->bytes);
    *text = (io_text){0};
}
