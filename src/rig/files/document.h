/* Calibration files of any syntax as one flat list of keys and values.
 *
 * The first complaint is kept and later ones are dropped, and a value that cannot be read comes
 * back harmless. So a format's reader goes straight through, and its caller checks once. */
#ifndef BM_RIG_FILES_DOCUMENT_H
#define BM_RIG_FILES_DOCUMENT_H

#include <stddef.h>

#include "base/context.h"

enum { CALIB_ANY_FILE = -1, CALIB_MAX_NUMBERS = 16, CALIB_KEY_SIZE = 96, CALIB_MAX_DEPTH = 12 };

/* Some files carry whole remap tables, which nothing here reads: a key's numbers end here. */
enum { CALIB_MAX_COUNT = 160 };

typedef struct calib_entry {
    char key[CALIB_KEY_SIZE]; /* as written; nested keys are joined by dots */
    size_t parent_length;     /* of the start of the key that a search skips */
    int file, line;           /* line 0 for numbers that no file holds */
    int count;                /* of finite numbers; only the first CALIB_MAX_NUMBERS are kept */
    double numbers[CALIB_MAX_NUMBERS];
    char word[32]; /* the first thing that is not such a number, or "" */
    bool bad_base64;
} calib_entry;

typedef struct calib_document {
    const char *names[BMATCH_MAX_FILES];
    int file_count; /* entries are added to the last */
    calib_entry *entries;
    int count, capacity;
    char path[CALIB_KEY_SIZE]; /* of the key being read */
    size_t path_lengths[CALIB_MAX_DEPTH];
    int depth;
    bool continues;    /* the present key has an entry already: the last one */
    bool tab_indented; /* the last file was, before its tabs became spaces */
    bool failed;
    bmatch_status shortage;  /* where the failure is the machine's or the build's, not the file's */
    bmatch_context *context; /* for the message */
} calib_document;

/* ---- Building ---- */

/* Starts a key inside the present one. A matrix's "data" counts as the matrix itself. */
void bm_calib_enter(calib_document *document, const char *key, size_t length);
void bm_calib_leave(calib_document *document);

/* The present key's entry, which is made if need be. NULL after a complaint. */
calib_entry *bm_calib_present_entry(calib_document *document, int line);

/* False, and nothing is added, for a number that is not finite or is absurdly large. */
bool bm_calib_add_number(calib_entry *entry, double number);

/* Adds numbers or words to the present key. Brackets, quotes, commas and semicolons separate. */
void bm_calib_add_values(calib_document *document, const char *text, size_t length, int line);

/* ---- Reading ---- */

/* `names` are alternatives: "P_rect_02|P2". Case and punctuation do not count. NULL if none is
 * there. A key that is there twice, with different values, is a fault. */
const calib_entry *bm_calib_find(calib_document *document, int file, const char *names);

/* The same, but its absence is a fault, and the result is then an empty entry. */
const calib_entry *bm_calib_require(calib_document *document, int file, const char *names);

/* Whether the entry's word is one of `names`. */
bool bm_calib_word_is(const calib_entry *entry, const char *names);

/* The entry's numbers, which must be exactly `count`. */
const double *bm_calib_numbers(calib_document *document, const calib_entry *entry, int count);

/* "FILE: line N: KEY ..." */
__attribute__((format(printf, 3, 4))) void
bm_calib_blame(calib_document *document, const calib_entry *entry, const char *format, ...);

/* "FILE: ...", naming every file for CALIB_ANY_FILE. */
__attribute__((format(printf, 3, 4))) void bm_calib_blame_file(calib_document *document, int file,
                                                               const char *format, ...);

/* Blames the last file for what is lacking here: memory, or a parser. */
void bm_calib_fall_short(calib_document *document, bmatch_status shortage, const char *text);
void bm_calib_starve(calib_document *document);

bmatch_status bm_calib_outcome(const calib_document *document);

#endif
