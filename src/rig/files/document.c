#include "rig/files/document.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 1 << 16 };

/* Compares the letters and digits of `key` with those of `name`, up to a bar. */
static bool is_named(const char *key, const char *name)
{
    for (;; key++, name++) {
        while (*key && !isalnum((unsigned char)*key))
            key++;
        while (*name && *name != '|' && !isalnum((unsigned char)*name))
            name++;
        if (!*key)
            return !*name || *name == '|';
        if (tolower((unsigned char)*key) != tolower((unsigned char)*name))
            return false;
    }
}

static const char *next_name(const char *names)
{
    const char *bar = strchr(names, '|');
    return bar ? bar + 1 : NULL;
}

bool bm_calib_word_is(const calib_entry *entry, const char *names)
{
    while (names && !is_named(entry->word, names))
        names = next_name(names);
    return names != NULL;
}

void bm_calib_blame_file(calib_document *document, int file, const char *format, ...)
{
    if (document->failed)
        return;
    char names[BM_TEXT_SIZE / 2] = "", text[BM_TEXT_SIZE / 2];
    for (int i = 0; i < document->file_count; i++) {
        size_t used = strlen(names);
        if (file == i || file == CALIB_ANY_FILE)
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                     document->names[i]);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bm_fail(document->context, BMATCH_ERROR_ARGUMENT, "%s: %s", names, text);
    document->failed = true;
}

void bm_calib_blame(calib_document *document, const calib_entry *entry, const char *format, ...)
{
    char text[BM_TEXT_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (entry->line)
        bm_calib_blame_file(document, entry->file, "line %d: %s %s", entry->line, entry->key, text);
    else
        bm_calib_blame_file(document, entry->file, "%s %s", entry->key, text);
}

void bm_calib_fall_short(calib_document *document, bmatch_status shortage, const char *text)
{
    if (!document->failed)
        document->shortage = shortage;
    bm_calib_blame_file(document, document->file_count - 1, "%s", text);
}

void bm_calib_starve(calib_document *document)
{
    bm_calib_fall_short(document, BMATCH_ERROR_MEMORY, "out of memory");
}

bmatch_status bm_calib_outcome(const calib_document *document)
{
    return document->failed && !document->shortage ? BMATCH_ERROR_ARGUMENT : document->shortage;
}

void bm_calib_enter(calib_document *document, const char *key, size_t length)
{
    if (document->depth == CALIB_MAX_DEPTH) {
        bm_calib_blame_file(document, document->file_count - 1, "its keys are nested too deeply");
        return;
    }
    char name[CALIB_KEY_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name), key);
    document->continues = false;
    size_t used = strlen(document->path);
    document->path_lengths[document->depth++] = used;
    if (used && is_named(name, "data"))
        return;
    /* A key that is cut short is longer than any that is sought. */
    if (snprintf(document->path + used, CALIB_KEY_SIZE - used, "%s%s", used ? "." : "", name) < 0)
        document->path[used] = '\0';
}

void bm_calib_leave(calib_document *document)
{
    if (document->depth > 0)
        document->path[document->path_lengths[--document->depth]] = '\0';
    document->continues = false;
}

calib_entry *bm_calib_present_entry(calib_document *document, int line)
{
    if (document->continues)
        return &document->entries[document->count - 1];
    if (document->count == document->capacity) {
        int capacity = document->capacity ? 2 * document->capacity : 64;
        calib_entry *entries = capacity > MAX_ENTRIES
                                   ? NULL
                                   : realloc(document->entries, (size_t)capacity * sizeof *entries);
        if (!entries) {
            if (capacity > MAX_ENTRIES)
                bm_calib_blame_file(document, document->file_count - 1,
                                    "it has too many keys to hold");
            else
                bm_calib_starve(document);
            return NULL;
        }
        document->entries = entries;
        document->capacity = capacity;
    }
    calib_entry *entry = &document->entries[document->count++];
    *entry = (calib_entry){.file = document->file_count - 1, .line = line};
    memcpy(entry->key, document->path, sizeof entry->key);
    document->continues = true;
    return entry;
}

bool bm_calib_add_number(calib_entry *entry, double number)
{
    /* The bound also turns away NaN, and keeps every later product finite. */
    if (!(fabs(number) < 1e15))
        return false;
    if (entry->count++ < CALIB_MAX_NUMBERS)
        entry->numbers[entry->count - 1] = number;
    return true;
}

static void add_value(calib_entry *entry, const char *text, size_t length)
{
    char token[128], *end;
    snprintf(token, sizeof token, "%.*s", (int)(length < sizeof token ? length : sizeof token),
             text);
    double number = strtod(token, &end);
    if ((*end || length >= sizeof token || !bm_calib_add_number(entry, number)) && !entry->word[0])
        snprintf(entry->word, sizeof entry->word, "%.*s", (int)sizeof entry->word - 1, token);
}

void bm_calib_add_values(calib_document *document, const char *text, size_t length, int line)
{
    for (size_t start = 0, end = 0; end <= length; end++) {
        if (end < length && !strchr(" \t\n,;[]()\"'", text[end]))
            continue;
        if (end > start) {
            calib_entry *entry = bm_calib_present_entry(document, line);
            if (!entry || entry->count >= CALIB_MAX_COUNT)
                return;
            add_value(entry, text + start, end - start);
        }
        start = end + 1;
    }
}

static bool same_values(const calib_entry *a, const calib_entry *b)
{
    for (int i = 0; i < CALIB_MAX_NUMBERS; i++)
        if (a->numbers[i] != b->numbers[i])
            return false;
    return a->count == b->count && strcmp(a->word, b->word) == 0;
}

const calib_entry *bm_calib_find(calib_document *document, int file, const char *names)
{
    const calib_entry *found = NULL;
    for (; names && !found; names = next_name(names))
        for (int i = 0; i < document->count; i++) {
            const calib_entry *entry = &document->entries[i];
            if ((file != CALIB_ANY_FILE && entry->file != file) ||
                !is_named(entry->key + entry->parent_length, names))
                continue;
            if (!found)
                found = entry;
            else if (!same_values(found, entry))
                bm_calib_blame(document, entry, "has another value in line %d of %s; keep only one",
                               found->line, document->names[found->file]);
        }
    return found;
}

const calib_entry *bm_calib_require(calib_document *document, int file, const char *names)
{
    static const calib_entry empty;
    const calib_entry *entry = bm_calib_find(document, file, names);
    if (!entry)
        bm_calib_blame_file(document, file, "the key %.*s is missing or empty",
                            (int)strcspn(names, "|"), names);
    return entry ? entry : &empty;
}

const double *bm_calib_numbers(calib_document *document, const calib_entry *entry, int count)
{
    if (entry->bad_base64)
        bm_calib_blame(
            document, entry,
            "holds base64 that is damaged, or not finite numbers of OpenCV's types d, f or "
            "i; save the file without base64");
    else if (entry->word[0])
        bm_calib_blame(document, entry, "holds \"%s\", which is not a finite number", entry->word);
    else if (entry->count != count)
        bm_calib_blame(document, entry, "has %d number%s, but needs %d%s", entry->count,
                       entry->count == 1 ? "" : "s", count,
                       entry->count > count ? "; decimals take a point, not a comma" : "");
    return entry->numbers;
}
