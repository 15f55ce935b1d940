#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/unicode.h"

static void begin_value(io_text *json, const char *key)
{
    if (json->size && !strchr("{[\n", json->bytes[json->size - 1]))
        io_append_string(json, ", ");
    if (key)
        io_append_format(json, "\"%s\": ", key);
}

void cli_json_open(io_text *json, const char *key, char bracket)
{
    begin_value(json, key);
    io_append(json, &bracket, 1);
}

void cli_json_close(io_text *json, char bracket) { io_append(json, &bracket, 1); }

/* Some readers of lines also break at U+0085, U+2028 and U+2029. */
static const char *escape_of(const char *character, size_t length)
{
    static const char *const escapes[][2] = {{"\"", "\\\""},
                                             {"\\", "\\\\"},
                                             {"\n", "\\n"},
                                             {"\t", "\\t"},
                                             {"\xc2\x85", "\\u0085"},
                                             {"\xe2\x80\xa8", "\\u2028"},
                                             {"\xe2\x80\xa9", "\\u2029"}};
    for (size_t i = 0; length && i < sizeof escapes / sizeof *escapes; i++)
        if (strncmp(character, escapes[i][0], length) == 0)
            return escapes[i][1];
    return length ? NULL : "\\ufffd";
}

void cli_json_string(io_text *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (!value) {
        io_append_string(json, "null");
        return;
    }
    io_append_string(json, "\"");
    for (size_t length; *value; value += length ? length : 1) {
        length = bm_utf8_length(value);
        const char *escape = escape_of(value, length);
        if (escape)
            io_append_string(json, escape);
        else if ((unsigned char)*value < ' ')
            io_append_format(json, "\\u%04x", (unsigned)*value);
        else
            io_append(json, value, length);
    }
    io_append_string(json, "\"");
}

void cli_json_number(io_text *json, const char *key, double value, int decimals)
{
    if (!isfinite(value)) {
        cli_json_string(json, key, NULL);
        return;
    }
    double scale = pow(10, decimals);
    begin_value(json, key);
    io_append_format(json, "%.15g", round(value * scale) / scale + 0.0); /* + 0 turns -0 into 0 */
}

void cli_json_integer(io_text *json, const char *key, int64_t value)
{
    begin_value(json, key);
    io_append_format(json, "%" PRId64, value);
}

void cli_json_bool(io_text *json, const char *key, bool value)
{
    begin_value(json, key);
    io_append_string(json, value ? "true" : "false");
}

void cli_json_two(io_text *json, const char *key, double first, double second, int decimals)
{
    cli_json_open(json, key, '[');
    cli_json_number(json, NULL, first, decimals);
    cli_json_number(json, NULL, second, decimals);
    cli_json_close(json, ']');
}
