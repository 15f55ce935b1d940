#include "io/sequence/list_header.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const output_words[] = {"output", "outputs", NULL};
static const char *const likely_output_words[] = {"out",  "result", "results", "destination",
                                                  "dest", "save",   NULL};
static const char *const doubtful_words[] = {"disp",  "disparity", "disparities", "flow",
                                             "flows", "target",    "targets",     NULL};
static const char *const given_data_words[] = {
    "truth", "groundtruth", "true", "gt", "expected", "mask", "masks", "label", "labels", NULL};

/* These are often joined to a word without a sign: "outfile", "imgleft". */
static const char *const nouns[] = {"file", "filename", "name", "path", "image", "img", "frame",
                                    "view", "camera",   "cam",  "eye",  "map",   NULL};

io_list_layout io_plain_list_layout(int inputs)
{
    return (io_list_layout){{0, inputs == 2 ? 1 : IO_NO_FIELD, inputs}, inputs + 1, IO_UNCONFIRMED};
}

static bool is_one_of(io_slice word, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == word.length && strncasecmp(word.start, *words, word.length) == 0)
            return true;
    return false;
}

static bool is_form_of(io_slice word, const char *const *words)
{
    for (size_t cut = 1; cut < word.length; cut++) {
        io_slice head = {word.start, cut}, tail = {word.start + cut, word.length - cut};
        if ((is_one_of(head, words) && is_one_of(tail, nouns)) ||
            (is_one_of(head, nouns) && is_one_of(tail, words)))
            return true;
    }
    return is_one_of(word, words);
}

/* A word is a run of letters, which a capital may break: "leftImage", "GTFlow". */
static size_t word_length(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    size_t length = 0;
    while (isalpha(at[length]) &&
           !(length && isupper(at[length]) && (islower(at[length - 1]) || islower(at[length + 1]))))
        length++;
    return length;
}

static bool mentions_any(const char *heading, const char *const *words)
{
    while (*heading) {
        io_slice word = {heading, word_length(heading)};
        if (is_form_of(word, words))
            return true;
        heading += word.length ? word.length : 1;
    }
    return false;
}

bool io_is_heading_word(const char *word)
{
    io_slice whole = {word, strlen(word)};
    return is_one_of(whole, nouns) || is_one_of(whole, WORDS("left", "right"));
}

static bool is_given_data(const char *heading) { return mentions_any(heading, given_data_words); }

/* The heading that is the word, else the only one that holds it and names no other thing. */
static int find_view(const io_list_fields *headings, const char *word)
{
    int found = IO_NO_FIELD, count = 0;
    for (int i = 0; i < headings->count; i++) {
        const char *heading = headings->field[i];
        if (strcasecmp(heading, word) == 0)
            return i;
        if (mentions_any(heading, WORDS(word)) && !is_given_data(heading) &&
            !mentions_any(heading, doubtful_words)) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : IO_NO_FIELD;
}

static int find_output(const io_list_fields *headings, const io_list_layout *layout,
                       const char *const *words)
{
    for (int i = 0; i < headings->count; i++)
        if (i != layout->fields[IO_LIST_FIRST] && i != layout->fields[IO_LIST_SECOND] &&
            mentions_any(headings->field[i], words) && !is_given_data(headings->field[i]))
            return i;
    return IO_NO_FIELD;
}

/* Only a heading that says so makes a column the output: "a,b,truth" must not cost anyone their
 * ground truth. */
static void choose_output(const io_list_fields *headings, io_list_layout *layout)
{
    static const struct {
        const char *const *words;
        io_output_heading heading;
    } kinds[] = {{output_words, IO_CONFIRMED},
                 {likely_output_words, IO_UNCONFIRMED},
                 {doubtful_words, IO_IN_DOUBT}};
    int *output = &layout->fields[IO_LIST_OUTPUT];
    *output = IO_NO_FIELD;
    for (int i = 0; *output == IO_NO_FIELD && i < BM_COUNT(kinds); i++) {
        *output = find_output(headings, layout, kinds[i].words);
        layout->output_heading = kinds[i].heading;
    }
    layout->most_fields = bm_max(headings->count, layout->most_fields);
}

/* Inputs that no heading names are the first columns, apart from one headed just "output". */
static void pass_over_output(const io_list_fields *headings, int inputs, io_list_layout *layout)
{
    for (int i = 0, field = 0; i < inputs; i++, field++) {
        field += strcasecmp(headings->field[field], "output") == 0;
        layout->fields[i] = field;
    }
}

static bool has_given_data(const io_list_fields *headings)
{
    for (int i = 0; i < headings->count; i++)
        if (is_given_data(headings->field[i]))
            return true;
    return false;
}

bool io_read_list_header(const io_list_fields *headings, int inputs, bool words,
                         io_list_layout *layout)
{
    int left = find_view(headings, "left"), right = find_view(headings, "right");
    bool named = inputs == 2 && left != IO_NO_FIELD && right != IO_NO_FIELD && left != right;
    io_list_layout found = io_plain_list_layout(inputs);
    if (named) {
        found.fields[IO_LIST_FIRST] = left;
        found.fields[IO_LIST_SECOND] = right;
    } else if (!words && headings->count > inputs) {
        pass_over_output(headings, inputs, &found);
    }
    if (headings->count > inputs)
        choose_output(headings, &found);
    bool has_output = found.fields[IO_LIST_OUTPUT] != IO_NO_FIELD;
    bool fits = headings->count == inputs + 1 ||
                (!words && headings->count > inputs && (has_output || has_given_data(headings)));
    /* "Right and left" is a title. */
    if (named && words && !(headings->count <= 3 && (has_output || left + right == 1)))
        return false;
    if (!named && !fits)
        return false;
    *layout = found;
    return true;
}
