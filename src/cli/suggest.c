#include "cli/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/arithmetic.h"

enum { MAX_WORD = 32 };

/* Letters to insert, delete, replace or swap with the next. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int table[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            table[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            int replaced = table[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            table[i][j] = bm_min(replaced, bm_min(table[i - 1][j], table[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                table[i][j] = bm_min(table[i][j], table[i - 2][j - 2] + 1);
        }
    }
    return table[a_length][b_length];
}

void cli_consider(cli_suggestion *suggestion, const char *word)
{
    io_slice typed = suggestion->typed;
    if (typed.length > MAX_WORD || strlen(word) > MAX_WORD)
        return;
    int typed_length = (int)typed.length, word_length = (int)strlen(word);
    int distance = edit_distance(typed.start, typed_length, word, word_length);
    /* An abbreviation, or a longer form such as "blocksize", is near at any distance. */
    int shared = bm_min(typed_length, word_length);
    bool same_start = shared >= 3 && strncmp(typed.start, word, (size_t)shared) == 0;
    bool near = same_start || distance <= bm_max(typed_length, word_length) / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
