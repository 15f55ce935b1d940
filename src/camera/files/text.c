/* Text as editors save it, and the syntax of Middlebury's and KITTI's files. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "camera/files/syntax.h"
#include "io/sequence/unicode.h"

enum { BYTE_ORDER_MARK = 0xfeff, END_OF_FILE_MARK = 0x1a, ZERO_WIDTH_SPACE = 0x200b };

/* Other alphabets occur only in comments and names; typeset signs come with pasted numbers. */
static char to_ascii(uint32_t code)
{
    if (code == '\f' || code == 0xa0 || code == 0x2009 || code == 0x202f)
        return ' ';
    if (code == 0x2212 || code == 0x2013)
        return '-';
    if (code == '\r' || code == '\n')
        return '\n';
    return (char)((code >= ' ' && code <= '~') || code == '\t' ? code : '_');
}

/* In place, as no character grows. */
static void reduce_to_ascii(char *text)
{
    uint32_t previous = 0;
    for (const char *next = text; *next;) {
        uint32_t code = io_next_character(&next);
        if (code != BYTE_ORDER_MARK && code != END_OF_FILE_MARK && code != ZERO_WIDTH_SPACE &&
            (code != '\n' || previous != '\r'))
            *text++ = to_ascii(code);
        previous = code;
    }
    *text = '\0';
}

/* That of the first key that is indented with spaces. */
static size_t indent_width(const char *text)
{
    while ((text = strchr(text, '\n')) != NULL) {
        size_t width = strspn(++text, " ");
        if (width >= 1 && width <= 8 && isalpha((unsigned char)text[width]))
            return width;
    }
    return 2;
}

/* YAML forbids indenting with tabs, but editors do it: a tab becomes one level of indentation. */
static char *expand_tabs(const char *text)
{
    const size_t width = indent_width(text);
    size_t size = 1;
    for (const char *at = text; *at; at++)
        size += *at == '\t' ? width : 1;
    char *expanded = calloc(size, 1);
    for (char *next = expanded; next && *text; text++) {
        size_t count = *text == '\t' ? width : 1;
        next = (char *)memset(next, *text == '\t' ? ' ' : *text, count) + count;
    }
    return expanded;
}

char *calib_clean_text(calib_document *document, const uint8_t *bytes, size_t size)
{
    io_text decoded = {0};
    io_decode_text(bytes, size, &decoded);
    const bool binary = strlen(io_string_of(&decoded)) != decoded.size;
    char *plain = io_take_string(&decoded);
    if (plain)
        reduce_to_ascii(plain);
    char *text = plain && !binary ? expand_tabs(plain) : NULL;
    free(plain);
    if (!text)
        calib_blame_file(document, document->file_count - 1, "%s",
                         binary ? "not a text file; save the calibration as text, YAML or XML"
                                : "out of memory");
    return text;
}

static size_t length_before_comment(const char *line)
{
    size_t length = 0;
    while (line[length] && !strchr("\n#%", line[length]) && strncmp(line + length, "//", 2) != 0)
        length++;
    return length;
}

/* A line that starts with a number goes on with the key above it; one that starts with any other
 * sign is a remark. */
static void parse_line(calib_document *document, const char *line, int number)
{
    line += strspn(line, " \"'");
    size_t length = length_before_comment(line), start = 0;
    if (isalpha((unsigned char)*line)) {
        while (isalnum((unsigned char)line[start]) || line[start] == '_')
            start++;
        calib_leave(document);
        calib_enter(document, line, start);
        start += strspn(line + start, " \"':=");
    } else if (!isdigit((unsigned char)line[strspn(line, "[ +-.")])) {
        return;
    }
    if (document->depth)
        calib_add_values(document, line + start, length - start, number);
}

void calib_parse_lines(calib_document *document, const char *text)
{
    for (int number = 1; *text && !document->failed; number++) {
        parse_line(document, text, number);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    calib_leave(document);
}
