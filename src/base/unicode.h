/* Text encodings, through iconv. */
#ifndef BM_BASE_UNICODE_H
#define BM_BASE_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes of the well-formed UTF-8 character at the start of a string, or 0. */
size_t bm_utf8_length(const char *string);

bool bm_is_utf8(const char *string);

/* What a file's text needs, with a zero byte behind it: two bytes of UTF-16 may become three. */
static inline size_t bm_room_for_text(size_t size) { return size + size / 2 + 1; }

/* Writes a file's text without its byte-order mark, and then a zero byte. UTF-16 becomes UTF-8;
 * other bytes stay. False for UTF-16 on a system whose iconv lacks it. */
bool bm_decode_text(const uint8_t *bytes, size_t size, char *text, size_t *length);

#define BM_NO_UTF16 "this system's iconv cannot read UTF-16; save the file as UTF-8"

#endif
