#include "io/sequence/unicode.h"

#include <string.h>

#include "io/bytes.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, BYTE_ORDER_MARK = 0xfeff };

/* Returns the length of a well-formed character, or 0. */
static size_t read_utf8(const char *string, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)string;
    *character = bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return bytes[0] < 0x80;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = (code & ~0x7ffU) == HIGH_SURROGATE;
    *character = code;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

size_t io_utf8_length(const char *string) { return read_utf8(string, &(uint32_t){0}); }

static void append_utf8(io_text *text, uint32_t code)
{
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (uint8_t)(0x80 | (code & 0x3f));
    bytes[0] = (uint8_t)(lead[length] | code);
    io_append(text, bytes, length);
}

static void decode_utf16(const uint8_t *bytes, size_t size, io_byte_order order, io_text *text)
{
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = io_get16(bytes + i, order);
        uint32_t next = i + 3 < size ? io_get16(bytes + i + 2, order) : 0;
        if ((code & ~0x3ffU) == HIGH_SURROGATE && (next & ~0x3ffU) == LOW_SURROGATE) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        if (code != BYTE_ORDER_MARK)
            append_utf8(text, code);
    }
}

void io_decode_text(const uint8_t *bytes, size_t size, io_text *text)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    /* Without a mark, the zero half of the first character gives UTF-16 away. */
    bool little_endian =
        size >= 2 && (io_get16(bytes, IO_LITTLE_ENDIAN) == BYTE_ORDER_MARK || !bytes[1]);
    bool big_endian = size >= 2 && (io_get16(bytes, IO_BIG_ENDIAN) == BYTE_ORDER_MARK || !bytes[0]);
    if (little_endian || big_endian) {
        decode_utf16(bytes, size, big_endian ? IO_BIG_ENDIAN : IO_LITTLE_ENDIAN, text);
        return;
    }
    size_t mark = size >= 3 && memcmp(bytes, utf8_mark, 3) == 0 ? 3 : 0;
    io_append(text, bytes + mark, size - mark);
}

/* It differs from Latin-1 in 0x80 to 0x9f only. */
static uint32_t from_windows_1252(uint8_t byte)
{
    static const uint16_t codes[32] = {
        0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? codes[byte - 0x80] : byte;
}

uint32_t io_next_character(const char **cursor)
{
    uint32_t code;
    size_t length = read_utf8(*cursor, &code);
    code = length ? code : from_windows_1252((uint8_t) * *cursor);
    *cursor += length ? length : 1;
    return code;
}

void io_decode_windows_path(const char *path, io_text *text)
{
    while (*path) {
        uint32_t code = io_next_character(&path);
        append_utf8(text, code == '\\' ? '/' : code);
    }
}
