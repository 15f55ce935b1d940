/* OpenCV's FileStorage::BASE64. Decoded, it is a header of 24 bytes, which holds the elements' type
 * padded with spaces ("1d", "2f", "i"), and then the elements, little-endian. */
#include <string.h>

#include "rig/files/syntax.h"

enum { HEADER_SIZE = 24, MAX_SIZE = HEADER_SIZE + CALIB_MAX_COUNT * sizeof(double) };

/* Stops at the padding, or when `bytes` is full. Returns their count, or 0 for a foreign digit. */
static size_t decode(const char *text, size_t length, uint8_t bytes[MAX_SIZE])
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    unsigned bits = 0, bit_count = 0;
    for (size_t i = 0; i < length && text[i] != '=' && size < MAX_SIZE; i++) {
        if (text[i] == ' ' || text[i] == '\n')
            continue;
        const char *digit = strchr(digits, text[i]);
        if (!digit)
            return 0;
        bits = (bits & 0xff) << 6 | (unsigned)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return size;
}

/* 'd', 'f' or 'i'; 0 for any other type, and for a mixture. */
static char element_type(const uint8_t *bytes)
{
    char header[HEADER_SIZE + 1] = "";
    memcpy(header, bytes, HEADER_SIZE);
    const char *type = header + strspn(header, "0123456789");
    if (strspn(type, "dfi") != 1 || type[1] != ' ')
        return '\0';
    return *type;
}

static double element_at(const uint8_t *bytes, char type)
{
    union {
        uint64_t bits;
        double real;
    } wide = {0};
    for (int i = type == 'd' ? 7 : 3; i >= 0; i--)
        wide.bits = wide.bits << 8 | bytes[i];
    const union {
        uint32_t bits;
        float real;
        int32_t whole;
    } narrow = {(uint32_t)wide.bits};
    return type == 'd' ? wide.real : type == 'f' ? (double)narrow.real : (double)narrow.whole;
}

void bm_calib_add_base64(calib_document *document, const char *text, size_t length, int line)
{
    calib_entry *entry = bm_calib_present_entry(document, line);
    if (!entry)
        return;
    uint8_t bytes[MAX_SIZE] = {0};
    const size_t size = decode(text, length, bytes);
    const char type = element_type(bytes);
    const size_t step = type == 'd' ? 8 : 4;
    if (!type || size < HEADER_SIZE || (size - HEADER_SIZE) % step) {
        entry->bad_base64 = true;
        return;
    }
    for (size_t at = HEADER_SIZE; at < size; at += step)
        if (!bm_calib_add_number(entry, element_at(bytes + at, type)))
            entry->bad_base64 = true;
}
