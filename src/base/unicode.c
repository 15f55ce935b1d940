#include "base/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { LAST_PLANE = 0x10 /* of 65536 characters each */ };

static bool open_converter(const char *to, const char *from, iconv_t *converter)
{
    *converter = iconv_open(to, from);
    return (intptr_t)*converter != -1;
}

size_t bm_utf8_length(const char *string)
{
    if ((unsigned char)*string < 0x80)
        return 1;
    /* glibc has UCS-4 built in, while UTF-32 is a module that small systems leave out. */
    iconv_t converter;
    if (!open_converter("UCS-4BE", "UTF-8", &converter))
        return 0;
    uint8_t code[4] = {0};
    char *in = (char *)string, *out = (char *)code;
    size_t left = strnlen(string, 4), room = sizeof code;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    return code[0] == 0 && code[1] <= LAST_PLANE ? (size_t)(in - string) : 0;
}

bool bm_is_utf8(const char *string)
{
    for (size_t length; *string; string += length)
        if (!(length = bm_utf8_length(string)))
            return false;
    return true;
}

/* Half a surrogate pair becomes U+FFFD, and a character that the file's end cuts is dropped. */
static bool decode_utf16(const uint8_t *bytes, size_t size, const char *encoding, char **out)
{
    iconv_t converter;
    if (!open_converter("UTF-8", encoding, &converter))
        return false;
    char *in = (char *)bytes;
    for (size_t room = bm_room_for_text(size);
         iconv(converter, &in, &size, out, &room) == (size_t)-1 && errno == EILSEQ && size >= 2;) {
        *out = stpcpy(*out, "\xef\xbf\xbd");
        room -= 3;
        in += 2;
        size -= 2;
    }
    iconv_close(converter);
    return true;
}

static size_t length_of_mark(const uint8_t *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

bool bm_decode_text(const uint8_t *bytes, size_t size, char *text, size_t *length)
{
    const size_t big = length_of_mark(bytes, size, "\xfe\xff");
    const size_t little = length_of_mark(bytes, size, "\xff\xfe");
    const size_t mark = big + little + length_of_mark(bytes, size, "\xef\xbb\xbf");
    char *end = text;
    bool decoded = true;
    /* Without a mark, the zero half of the first character gives UTF-16 away. */
    if (big || (size >= 2 && !bytes[0]))
        decoded = decode_utf16(bytes + mark, size - mark, "UTF-16BE", &end);
    else if (little || (size >= 2 && !bytes[1]))
        decoded = decode_utf16(bytes + mark, size - mark, "UTF-16LE", &end);
    else if (size > mark)
        end = (char *)memcpy(text, bytes + mark, size - mark) + (size - mark);
    *end = '\0';
    *length = (size_t)(end - text);
    return decoded;
}
