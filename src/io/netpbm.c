#include "io/netpbm.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REAL_LENGTH = 63, END = -1 };

static int peek(const io_scanner *scanner)
{
    return io_bytes_left(scanner) > 0 ? scanner->input->bytes[scanner->position] : END;
}

static bool is_blank(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool ends_word(int c) { return c == END || c == '#' || is_blank(c); }

/* Stops at the end of the comment's line. */
static void skip_comment(io_scanner *scanner)
{
    if (peek(scanner) == '#')
        while (peek(scanner) != END && peek(scanner) != '\n' && peek(scanner) != '\r')
            scanner->position++;
}

static bool fail_not_a_number(const io_scanner *scanner, const char *what)
{
    return io_fail(scanner->error, scanner->input->name,
                   "%s is not a valid number (at byte %zu); the file is damaged", what,
                   scanner->position);
}

bool io_skip_blanks(io_scanner *scanner)
{
    for (skip_comment(scanner); is_blank(peek(scanner)); skip_comment(scanner))
        scanner->position++;
    return peek(scanner) != END || io_fail_truncated(scanner->error, scanner->input->name);
}

bool io_scan_number(io_scanner *scanner, const char *what, int64_t *number)
{
    if (!io_skip_blanks(scanner))
        return false;
    for (*number = 0; !ends_word(peek(scanner)); scanner->position++) {
        int digit = peek(scanner) - '0';
        if (digit < 0 || digit > 9 || *number > UINT32_MAX)
            return fail_not_a_number(scanner, what);
        *number = *number * 10 + digit;
    }
    return true;
}

bool io_scan_real(io_scanner *scanner, const char *what, double *number)
{
    if (!io_skip_blanks(scanner))
        return false;
    char word[MAX_REAL_LENGTH + 1] = "";
    size_t length = 0;
    for (; length < MAX_REAL_LENGTH && !ends_word(peek(scanner)); scanner->position++)
        word[length++] = (char)peek(scanner);
    char *end;
    *number = strtod(word, &end);
    return (end == word + length && ends_word(peek(scanner))) || fail_not_a_number(scanner, what);
}

bool io_end_header(io_scanner *scanner, uint64_t size)
{
    skip_comment(scanner);
    const uint8_t *bytes = scanner->input->bytes, *end = bytes + scanner->position;
    /* A header in CRLF lines ends with both; in any other, that LF would be the first pixel. */
    bool crlf = io_bytes_left(scanner) >= 2 && end[0] == '\r' && end[1] == '\n';
    if (crlf && !memmem(bytes, scanner->position, "\r\n", 2))
        crlf = io_bytes_left(scanner) == size + 2;
    size_t blanks = crlf ? 2 : 1;
    if (io_bytes_left(scanner) < size + blanks)
        return io_fail_truncated(scanner->error, scanner->input->name);
    scanner->position += blanks;
    return true;
}
