/* Text as editors save it, and the syntax of Middlebury's and KITTI's files. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "rig/files/syntax.h"

/* Typeset signs come with pasted numbers. */
static const char *const plain_forms[][2] = {
    {"\r\n", "\n"},        /* the line end of Windows */
    {"\r", "\n"},          /* that of old Macs */
    {"\f", " "},           /* form feed */
    {"\x1a", ""},          /* the end-of-file mark of DOS */
    {"\xc2\xa0", " "},     /* no-break space */
    {"\xa0", " "},         /* the same in an 8-bit file, where it must not hide a key */
    {"\xe2\x80\x89", " "}, /* thin space */
    {"\xe2\x80\xaf", " "}, /* narrow no-break space */
    {"\xe2\x80\x8b", ""},  /* zero-width space */
    {"\xef\xbb\xbf", ""},  /* byte-order mark */
    {"\xe2\x88\x92", "-"}, /* minus sign */
    {"\xe2\x80\x93", "-"}, /* en dash */
    {"\x96", "-"},         /* the same in an 8-bit file */
};

/* Takes a character, and gives its ASCII or 0. Other alphabets occur only in comments and names. */
static char take_as_ascii(const char **cursor)
{
    const char *text = *cursor;
    if ((*text >= ' ' && *text <= '~') || *text == '\t' || *text == '\n')
        return *(*cursor)++;
    for (size_t i = 0; i < sizeof plain_forms / sizeof *plain_forms; i++) {
        size_t length = strlen(plain_forms[i][0]);
        if (strncmp(text, plain_forms[i][0], length) == 0) {
            *cursor += length;
            return *plain_forms[i][1];
        }
    }
    size_t length = bm_utf8_length(text);
    *cursor += length ? length : 1;
    return '_';
}

/* In place, as no character grows. */
static void reduce_to_ascii(char *text)
{
    for (const char *next = text; *next;) {
        char plain = take_as_ascii(&next);
        if (plain)
            *text++ = plain;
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

char *bm_calib_clean_text(calib_document *document, const uint8_t *bytes, size_t size)
{
    const int file = document->file_count - 1;
    char *plain = malloc(bm_room_for_text(size)), *text = NULL;
    size_t length = 0;
    if (plain && !bm_decode_text(bytes, size, plain, &length)) {
        bm_calib_fall_short(document, BMATCH_ERROR_UNAVAILABLE, BM_NO_UTF16);
    } else if (plain && strlen(plain) != length) {
        bm_calib_blame_file(document, file,
                            "not a text file; save the calibration as text, YAML or XML");
    } else if (plain) {
        reduce_to_ascii(plain);
        document->tab_indented = strstr(plain, "\n\t");
        text = expand_tabs(plain);
    }
    free(plain);
    if (!text)
        bm_calib_starve(document); /* unless there is a complaint already */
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
        bm_calib_leave(document);
        bm_calib_enter(document, line, start);
        start += strspn(line + start, " \"':=");
    } else if (!isdigit((unsigned char)line[strspn(line, "[ +-.")])) {
        return;
    }
    if (document->depth)
        bm_calib_add_values(document, line + start, length - start, number);
}

void bm_calib_parse_lines(calib_document *document, const char *text)
{
    for (int number = 1; *text && !document->failed; number++) {
        parse_line(document, text, number);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    bm_calib_leave(document);
}
