#include "io/sequence/template.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct token {
    int field;     /* 0 for the plain character at its start */
    size_t length; /* in the template */
    int digits;    /* of a number, at least */
} token;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A width of two digits needs its zero, so that the %20 of a name from a URL stays plain. */
static token token_at(const char *text, bool braces)
{
    if (starts_with(text, "%%") || (braces && starts_with(text, "{{")))
        return (token){0, 2, 0};
    if (braces && starts_with(text, "{name}"))
        return (token){IO_NAME_FIELD, strlen("{name}"), 0};
    if (braces && starts_with(text, "{shard}"))
        return (token){IO_SHARD_FIELD, strlen("{shard}"), 0};
    if (text[0] == '%') {
        size_t width = strspn(text + 1, IO_DIGITS);
        if (text[1 + width] == 'd' && width <= (text[1] == '0' ? 3U : 1U))
            return (token){IO_NUMBER_FIELD, width + 2, (int)strtol(text + 1, NULL, 10)};
    }
    return (token){0, 1, 0};
}

int io_template_fields(const char *template)
{
    int fields = 0;
    for (token next; *template; template += next.length) {
        next = token_at(template, true);
        fields |= next.field;
    }
    return fields;
}

bool io_has_accidental_field(const char *template)
{
    for (token next; *template; template += next.length) {
        next = token_at(template, true);
        if (next.field == IO_NUMBER_FIELD && template[1] != '0' &&
            isalpha((unsigned char)template[next.length]))
            return true;
    }
    return false;
}

/* Without values, it stops at the first field. */
static void expand(const char *template, bool braces, const io_field_values *values, io_text *text)
{
    for (token next; *template; template += next.length) {
        next = token_at(template, braces);
        if (next.field == 0)
            io_append(text, template, 1);
        else if (!values)
            return;
        else if (next.field == IO_NUMBER_FIELD)
            io_append_format(text, "%0*" PRId64, next.digits, values->number);
        else if (next.field == IO_NAME_FIELD)
            io_append(text, values->name.start, values->name.length);
        else
            io_append_format(text, "%d", values->shard);
    }
}

void io_expand_template(const char *template, const io_field_values *values, io_text *text)
{
    expand(template, true, values, text);
}

void io_pattern_prefix(const char *pattern, io_text *text) { expand(pattern, false, NULL, text); }

void io_expand_pattern(const char *pattern, int64_t number, io_text *text)
{
    expand(pattern, false, &(io_field_values){.number = number}, text);
}
