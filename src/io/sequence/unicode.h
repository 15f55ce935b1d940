/* Text encodings, through iconv. */
#ifndef BM_IO_SEQUENCE_UNICODE_H
#define BM_IO_SEQUENCE_UNICODE_H

#include <stdint.h>

#include "io/sequence/text.h"

/* The bytes of the well-formed UTF-8 character at the start of a string, or 0. */
size_t io_utf8_length(const char *string);

bool io_is_utf8(const char *string);

/* Appends a file's text without its byte-order mark. UTF-16 becomes UTF-8; other bytes stay.
 * False for UTF-16 on a system whose iconv lacks it. */
bool io_decode_text(const uint8_t *bytes, size_t size, io_text *text);

#define IO_NO_UTF16 "this system's iconv cannot read UTF-16; save the file as UTF-8"

#endif
