#include "io/sequence/list_fields.h"

#include <string.h>

#include "base/arithmetic.h"

typedef struct splitter {
    const char *next, *end;
    char separator;
    char *out;
} splitter;

static bool stands_at(const splitter *line, const char *place, const char *wanted)
{
    size_t length = strlen(wanted);
    return (size_t)(line->end - place) >= length && memcmp(place, wanted, length) == 0;
}

/* The bytes of the blank at `place`, or 0. Pasted text brings the invisible ones. */
static size_t blank_at(const splitter *line, const char *place)
{
    static const char *const blanks[] = {" ",   "\t", "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf",
                                         "\x1a"};
    if (stands_at(line, place, "\t") && line->separator == '\t')
        return 0;
    for (int i = 0; i < BM_COUNT(blanks); i++)
        if (stands_at(line, place, blanks[i]))
            return strlen(blanks[i]);
    return 0;
}

static const char *past_blanks(const splitter *line, const char *place)
{
    for (size_t length; (length = blank_at(line, place));)
        place += length;
    return place;
}

/* Within a line, "take #2.png" is a name where other signs than blanks part the fields. */
static bool comment_at(const splitter *line, const char *place)
{
    return stands_at(line, place, "# ") || (place + 1 == line->end && *place == '#') ||
           (line->separator == ' ' && stands_at(line, place, "#"));
}

static bool field_ends_at(const splitter *line, const char *place)
{
    const char *after = past_blanks(line, place);
    if (after == line->end || *after == line->separator)
        return true;
    return after > place && (line->separator == ' ' || comment_at(line, after));
}

/* Fails, and takes nothing, unless a closing quote ends the field. A doubled quote is one. */
static bool take_quoted(splitter *line, const char *opening, const char *closing)
{
    if (!stands_at(line, line->next, opening))
        return false;
    char *out = line->out;
    for (const char *place = line->next + strlen(opening); place < line->end; *out++ = *place++) {
        if (!stands_at(line, place, closing))
            continue;
        const char *after = place + strlen(closing);
        if (stands_at(line, after, closing)) {
            place = after;
        } else if (field_ends_at(line, after)) {
            line->next = after;
            line->out = out;
            return true;
        }
    }
    return false;
}

static void take_field(splitter *line)
{
    bool quoted = take_quoted(line, "\"", "\"") || take_quoted(line, "'", "'") ||
                  take_quoted(line, "\xe2\x80\x9c", "\xe2\x80\x9d");
    while (!quoted && !field_ends_at(line, line->next)) {
        /* As a shell writes a space in a name. */
        line->next += line->separator == ' ' && stands_at(line, line->next, "\\ ");
        *line->out++ = *line->next++;
    }
    *line->out++ = '\0';
    line->next = past_blanks(line, line->next);
    if (line->next < line->end && *line->next == line->separator)
        line->next = past_blanks(line, line->next + 1);
}

/* The quote that ends the field which `opening` begins, or NULL if the next one ends no field. */
static const char *closing_quote(const char *opening)
{
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && (!quote[1] || strchr(IO_LIST_SEPARATORS "\r\n", quote[1])) ? quote : NULL;
}

size_t io_list_line_length(const char *text)
{
    splitter line = {.end = text + strcspn(text, "\r\n"), .separator = ' '};
    const char *start = past_blanks(&line, text), *at = start;
    for (; *at && *at != '\r' && *at != '\n'; at++) {
        if (at > start && !strchr(IO_LIST_SEPARATORS, at[-1]))
            continue;
        if (*at == '#' && (at == start || at[-1] == ' ' || at[-1] == '\t' || at[1] == ' '))
            break; /* a quote in a comment opens nothing */
        const char *closing = *at == '"' ? closing_quote(at) : NULL;
        at = closing ? closing : at;
    }
    return (size_t)(at - text) + strcspn(at, "\r\n");
}

void io_split_list_line(io_slice text, char separator, io_list_fields *fields)
{
    splitter line = {text.start, text.start + text.length, separator, fields->storage};
    line.next = past_blanks(&line, line.next);
    if (stands_at(&line, line.next, "#"))
        line.next = line.end;
    fields->count = 0;
    for (int i = 0; i < IO_MAX_LIST_FIELDS; i++) {
        fields->field[i] = "";
        if (line.next == line.end || comment_at(&line, line.next))
            continue;
        fields->field[i] = line.out;
        take_field(&line);
        if (*fields->field[i])
            fields->count = i + 1;
    }
}
