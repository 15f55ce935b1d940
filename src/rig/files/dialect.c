/* What OpenCV writes and accepts as YAML or JSON, made into what a YAML parser takes. Lines keep
 * their numbers. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "rig/files/syntax.h"

/* "%YAML:1.0" is not YAML, and OpenCV before 3.2 follows it with no "---". Documents need no
 * markers here, since all their keys go into one list. Backticks come with pasted text. */
static void blank_directives(char *text)
{
    while (*text) {
        text += strspn(text, " \n");
        size_t length = strcspn(text, "\n");
        if (*text == '%' || *text == '`')
            memset(text, ' ', length);
        else if (strncmp(text, "---", 3) == 0 || strncmp(text, "...", 3) == 0)
            memset(text, ' ', strspn(text, "-."));
        text += length;
    }
}

/* Of a comment in either of C's styles; 0 if none starts here. */
static size_t comment_length(const char *text)
{
    if (strncmp(text, "//", 2) == 0)
        return strcspn(text, "\n");
    if (strncmp(text, "/*", 2) != 0)
        return 0;
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end + 2 - text) : strlen(text);
}

bool bm_calib_is_json(const char *text)
{
    for (size_t length; (length = strspn(text, " \n") + comment_length(text)) != 0;)
        text += length;
    return *text == '{';
}

static void blank_comments(char *text)
{
    for (bool quoted = false; *text; text++) {
        const size_t length = quoted ? 0 : comment_length(text);
        for (size_t i = 0; i < length; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
        if (*text == '"')
            quoted = !quoted;
        else if ((*text == '\\' && text[1]) ||
                 strncmp(text, "://", 3) == 0) /* an escape, or a bare URL */
            text++;
    }
}

/* OpenCV needs no space after a key's colon, and files that people edit often lack one. */
static void copy_with_spaced_keys(const char *text, char *copy)
{
    while (*text) {
        size_t key = strspn(text, " \n");
        while (isalnum((unsigned char)text[key]) || text[key] == '_' || text[key] == '.')
            key++;
        const size_t length = key + strcspn(text + key, "\n");
        for (size_t i = 0; i < length; i++) {
            *copy++ = text[i];
            if (i == key && text[i] == ':' &&
                !strchr("/\\", text[i + 1])) /* not a URL or a drive */
                *copy++ = ' ';
        }
        text += length;
    }
    *copy = '\0';
}

char *bm_calib_standard_yaml(const char *text)
{
    size_t size = strlen(text) + 1;
    for (const char *colon = text; (colon = strchr(colon, ':')) != NULL; colon++)
        size++;
    char *yaml = calloc(size, 1);
    if (!yaml)
        return NULL;
    copy_with_spaced_keys(text, yaml);
    blank_directives(yaml);
    if (bm_calib_is_json(yaml))
        blank_comments(yaml);
    return yaml;
}
