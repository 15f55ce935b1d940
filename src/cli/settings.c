#include "cli/settings.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool parse_choice(const char *values, const char *text, int *choice)
{
    for (*choice = 1; *values; ++*choice) {
        size_t length = strcspn(values, "|");
        if (strlen(text) == length && strncmp(text, values, length) == 0)
            return true;
        values += length + (values[length] == '|');
    }
    return false;
}

static bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

/* Moves past the digits, if there are any. */
static bool take_count(const char **text, int64_t *count)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *count = strtoll(*text, &end, 10);
    *text = errno ? *text : end;
    return !errno;
}

/* Either end may be left out, and one number is both. */
static bool parse_frame_range(const char *text, cli_frame_range *range)
{
    *range = CLI_DEFAULT_SETTINGS.frames;
    if (take_count(&text, &range->first) && !*text) {
        range->last = range->first;
        return true;
    }
    if (*text++ != ':')
        return false;
    take_count(&text, &range->last);
    return !*text && range->first <= range->last;
}

static bool parse_shard(const char *text, cli_shard *shard)
{
    int64_t index, count;
    if (!take_count(&text, &index) || *text++ != '/' || !take_count(&text, &count) || *text ||
        index >= count || count > INT_MAX)
        return false;
    *shard = (cli_shard){(int)index, (int)count};
    return true;
}

const char *cli_parse_value(cli_value_kind kind, const char *values, const char *text, void *field)
{
    switch (kind) {
    case CLI_UNPARSED: break;
    case CLI_SWITCH: *(bool *)field = true; break;
    case CLI_CHOICE: return parse_choice(values, text, field) ? NULL : values;
    case CLI_NUMBER: return parse_number(text, field) ? NULL : "a number";
    case CLI_POSITIVE:
        return parse_number(text, field) && *(double *)field > 0 ? NULL : "a number above 0";
    case CLI_FORMAT:
        *(io_format *)field = io_format_of_extension(text);
        return *(io_format *)field ? NULL : "an extension such as png, pfm, npy, flo, csv or y4m";
    case CLI_PNG_SCALE:
        return io_parse_png_scale(text, field) ? NULL : "S or S:OFFSET, with S above 0";
    case CLI_FRAME_RANGE:
        return parse_frame_range(text, field) ? NULL : "FIRST:LAST, with 0 <= FIRST <= LAST";
    case CLI_SHARD: return parse_shard(text, field) ? NULL : "K/N, with K from 0 to N - 1";
    }
    return NULL;
}
