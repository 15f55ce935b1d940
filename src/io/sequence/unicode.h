/* Text encodings, as far as lists, calibrations and reports need them. */
#ifndef BM_IO_SEQUENCE_UNICODE_H
#define BM_IO_SEQUENCE_UNICODE_H

#include <stdint.h>

#include "io/sequence/text.h"

/* The bytes of the well-formed UTF-8 character at the start of a string, or 0. */
size_t io_utf8_length(const char *string);

/* Takes a character from a string: UTF-8 where that is well-formed, else Windows-1252. */
uint32_t io_next_character(const char **cursor);

/* Appends a file's text without its byte-order mark. UTF-16 becomes UTF-8; other bytes stay. */
void io_decode_text(const uint8_t *bytes, size_t size, io_text *text);

/* Appends a path from Windows: backslashes become slashes, and Windows-1252 becomes UTF-8. */
void io_decode_windows_path(const char *path, io_text *text);

#endif
