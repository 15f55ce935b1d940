#include "cli/run/listed_outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "io/path.h"
#include "io/png_result.h"

enum { BLOCK_SIZE = 1 << 15 };

/* Whether writing to `name` would replace a file that is not empty, and where that file is. */
static bool find_old_file(const char *name, char path[PATH_MAX])
{
    return *name && !io_is_stream(name) && io_future_path(name, path) && io_output_is_made(path);
}

static bool is_own_png(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    uint8_t start[IO_PNG_MARK_REACH];
    ssize_t size = read(file, start, sizeof start);
    close(file);
    return size > 0 && io_is_own_png_result(&(io_input){path, start, (size_t)size});
}

cli_exit cli_check_listed_outputs(const cli_arguments *arguments, const cli_inputs *inputs)
{
    for (int64_t i = 0; inputs->outputs_unconfirmed && i < inputs->listed_outputs.count; i++) {
        const io_path *output = &inputs->listed_outputs.items[i];
        char path[PATH_MAX];
        if (cli_format_of(output->name, &arguments->settings) == IO_PNG &&
            find_old_file(output->name, path) && !is_own_png(path))
            return cli_misuse("%s: line %" PRId64 ": %s is not a result of bmatch, and may be "
                              "ground truth; to keep it, head its column 'truth' and give -o; to "
                              "replace it, head the column 'output'",
                              cli_value(arguments, "list"), output->number, output->name);
    }
    return CLI_DONE;
}

/* A file that cannot be read counts as different. */
static bool have_same_bytes(int file, const char *path)
{
    int other = open(path, O_RDONLY | O_CLOEXEC);
    if (other < 0)
        return false;
    char block[BLOCK_SIZE], other_block[BLOCK_SIZE];
    ssize_t size = 1;
    bool same = true;
    for (off_t at = 0; same && size > 0; at += size) {
        size = pread(file, block, sizeof block, at);
        same = size >= 0 && pread(other, other_block, sizeof other_block, at) == size &&
               memcmp(block, other_block, (size_t)size) == 0;
    }
    close(other);
    return same;
}

static bool back_up(const char *name, const char *path, io_error *error)
{
    char backup[PATH_MAX + 1];
    snprintf(backup, sizeof backup, "%s~", path);
    /* A link never replaces a file, even when two runs race. FAT and exFAT have none. */
    if (link(path, backup) == 0 || (!io_exists(backup) && rename(path, backup) == 0))
        cli_note("warning: %s may be ground truth, so it is kept as %s; head the list's column "
                 "'output' to replace files without a copy",
                 name, backup);
    else if (io_exists(backup))
        cli_note("warning: %s is replaced, and the earlier %s stays", name, backup);
    else
        return io_fail_system(error, name, "keep the old file under a name with ~", errno);
    return true;
}

bool cli_back_up_listed_output(const cli_inputs *inputs, cli_pair *pair)
{
    for (int i = 0; inputs->outputs_unconfirmed && i < pair->target_count; i++) {
        const cli_target *target = &pair->targets[i];
        const char *name = io_string_of(&target->name);
        char path[PATH_MAX];
        if (target->output->template || !target->file || target->format == IO_PNG ||
            io_output_descriptor(target->file) < 0 || !find_old_file(name, path))
            continue;
        return io_flush_output(target->file, &pair->error) &&
               (have_same_bytes(io_output_descriptor(target->file), path) ||
                back_up(name, path, &pair->error));
    }
    return true;
}
