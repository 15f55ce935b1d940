/* A list of pairs, and one of images that hold both views. */
#include <stdlib.h>
#include <string.h>

#include "io/sequence/list.h"
#include "target.h"

static void check_list(const io_list *list, int inputs)
{
    const io_paths *columns = list->columns;
    for (int column = 0; column < IO_LIST_COLUMNS; column++)
        if (columns[column].count < 1 || columns[column].count != columns[0].count)
            abort();
    for (int column = 0; column < inputs; column++)
        for (int64_t row = 0; row < columns[column].count; row++)
            if (!*columns[column].items[row].name)
                abort();
    for (int64_t row = 1; row < columns[0].count; row++)
        if (columns[0].items[row].number <= columns[0].items[row - 1].number)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (int inputs = 1; inputs <= 2; inputs++) {
        io_list list = {0};
        io_error error = {0};
        if (io_decode_list(bytes, size, "name", inputs, &list, &error))
            check_list(&list, inputs);
        else if (strncmp(error.text, "name: ", 6) != 0)
            abort();
        io_free_list(&list);
    }
    return 0;
}
