/* JSON on one line. A value gets the comma that it needs; `key` is NULL inside an array. */
#ifndef BM_CLI_JSON_H
#define BM_CLI_JSON_H

#include <stdint.h>

#include "io/sequence/text.h"

/* `bracket` is one of { [ } ]. */
void cli_json_open(io_text *json, const char *key, char bracket);
void cli_json_close(io_text *json, char bracket);

/* NULL is null. A byte that is not UTF-8 becomes U+FFFD. */
void cli_json_string(io_text *json, const char *key, const char *value);

/* Rounded, without trailing zeros. What is not finite is null. */
void cli_json_number(io_text *json, const char *key, double value, int decimals);

void cli_json_integer(io_text *json, const char *key, int64_t value);
void cli_json_bool(io_text *json, const char *key, bool value);

/* An array of two numbers. */
void cli_json_two(io_text *json, const char *key, double first, double second, int decimals);

#endif
