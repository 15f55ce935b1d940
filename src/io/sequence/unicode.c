#include "io/sequence/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "io/bytes.h"

enum { BYTE_ORDER_MARK = 0xfeff, LAST_CHARACTER = 0x10ffff };

static bool open_converter(const char *to, const char *from, iconv_t *converter)
{
    *converter = iconv_open(to, from);
    return (intptr_t)*converter != -1;
}

size_t io_utf8_length(const char *string)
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
    return io_get32(code, IO_BIG_ENDIAN) <= LAST_CHARACTER ? (size_t)(in - string) : 0;
}

bool io_is_utf8(const char *string)
{
    for (size_t length; *string; string += length)
        if (!(length = io_utf8_length(string)))
            return false;
    return true;
}

/* Half a surrogate pair becomes U+FFFD, and a character that the file's end cuts is dropped. */
static bool append_utf16(const uint8_t *bytes, size_t size, io_byte_order order, io_text *text)
{
    iconv_t converter;
    if (!open_converter("UTF-8", order == IO_BIG_ENDIAN ? "UTF-16BE" : "UTF-16LE", &converter))
        return false;
    size_t mark = io_get16(bytes, order) == BYTE_ORDER_MARK ? 2 : 0, left = size - mark;
    char *in = (char *)bytes + mark;
    for (int stop = 0; left >= 2 && stop != EINVAL;) {
        char piece[4096], *out = piece;
        size_t room = sizeof piece;
        stop = iconv(converter, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
        io_append(text, piece, sizeof piece - room);
        if (stop == EILSEQ) {
            io_append_string(text, "\xef\xbf\xbd");
            in += 2;
            left -= 2;
        }
    }
    iconv_close(converter);
    return true;
}

bool io_decode_text(const uint8_t *bytes, size_t size, io_text *text)
{
    /* Without a mark, the zero half of the first character gives UTF-16 away. */
    if (size >= 2 && (io_get16(bytes, IO_BIG_ENDIAN) == BYTE_ORDER_MARK || !bytes[0]))
        return append_utf16(bytes, size, IO_BIG_ENDIAN, text);
    if (size >= 2 && (io_get16(bytes, IO_LITTLE_ENDIAN) == BYTE_ORDER_MARK || !bytes[1]))
        return append_utf16(bytes, size, IO_LITTLE_ENDIAN, text);
    size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    io_append(text, bytes + mark, size - mark);
    return true;
}
