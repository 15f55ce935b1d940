/* File names with fields: %d or %04d, {name} and {shard}. %% and {{ stand for one such sign, and
 * any other % or brace for itself. */
#ifndef BM_IO_SEQUENCE_TEMPLATE_H
#define BM_IO_SEQUENCE_TEMPLATE_H

#include "io/sequence/paths.h"
#include "io/sequence/text.h"

enum { IO_NUMBER_FIELD = 1, IO_NAME_FIELD = 2, IO_SHARD_FIELD = 4 };

typedef struct io_field_values {
    int64_t number;
    io_slice name;
    int shard;
} io_field_values;

/* The IO_..._FIELD bits of those that occur. */
int io_template_fields(const char *template);

/* Whether a number field runs on into a word, as in "50%done". */
bool io_has_accidental_field(const char *template);

/* Appends the name to `text`. */
void io_expand_template(const char *template, const io_field_values *values, io_text *text);

/* Appends what comes before the first number field of an input pattern. Braces are plain here. */
void io_pattern_prefix(const char *pattern, io_text *text);

/* Appends the name that an input pattern gives a number. */
void io_expand_pattern(const char *pattern, int64_t number, io_text *text);

#endif
