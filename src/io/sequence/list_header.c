#include "io/sequence/list_header.h"

#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"

io_list_layout io_plain_list_layout(int inputs)
{
    return (io_list_layout){{0, inputs == 2 ? 1 : IO_NO_FIELD, inputs}, inputs + 1, false};
}

static bool mentions_any(const char *heading, const char *const *words)
{
    while (*words && !strcasestr(heading, *words))
        words++;
    return *words != NULL;
}

static bool is_given_data(const char *heading)
{
    return mentions_any(heading, (const char *const[]){"tru", "gt", "mask", "label", NULL});
}

static const char *const output_words[] = {"out", "result", "dest", "save", NULL};
static const char *const doubtful_words[] = {"disp", "flow", "target", NULL};

/* The heading that is the word, else the only one that holds it and names no other thing. */
static int find_view(const io_list_fields *headings, const char *word)
{
    int found = IO_NO_FIELD, count = 0;
    for (int i = 0; i < headings->count; i++) {
        const char *heading = headings->field[i];
        if (strcasecmp(heading, word) == 0)
            return i;
        if (strcasestr(heading, word) && !is_given_data(heading) &&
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
    int *output = &layout->fields[IO_LIST_OUTPUT];
    *output = find_output(headings, layout, output_words);
    if (*output == IO_NO_FIELD) {
        *output = find_output(headings, layout, doubtful_words);
        layout->output_in_doubt = *output != IO_NO_FIELD;
    }
    layout->most_fields = bm_max(headings->count, layout->most_fields);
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
    }
    if (headings->count > inputs)
        choose_output(headings, &found);
    bool has_output = found.fields[IO_LIST_OUTPUT] != IO_NO_FIELD;
    bool fits = headings->count == inputs + 1;
    /* "Right and left" is a title. */
    if (named && words && !(headings->count <= 3 && (has_output || left + right == 1)))
        return false;
    if (!named && !fits)
        return false;
    *layout = found;
    return true;
}
