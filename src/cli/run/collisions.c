#include "cli/run/collisions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/path.h"

/* The names of a video's frames differ only in their numbers, so a sample shows a clash among
 * them. */
enum { VIDEO_SAMPLE = 128 };

typedef struct survey {
    const cli_arguments *arguments;
    const cli_inputs *inputs;
    const cli_outputs *outputs;
    /* Keys to compare. Their number is the pair's index * CLI_MAX_OUTPUTS + the output's. */
    io_paths places;   /* absolute, without links */
    io_paths existing; /* device and inode */
    io_paths *guarded; /* the same of the inputs; NULL unless they are a video */
    io_text name;
} survey;

enum { IDENTITY_SIZE = 48 };

static bool identify(const char *path, char identity[IDENTITY_SIZE])
{
    struct stat status;
    if (stat(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    snprintf(identity, IDENTITY_SIZE, "%jx:%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    return true;
}

static bool name_use(survey *all, int64_t use)
{
    return cli_name_output(&all->outputs->items[use % CLI_MAX_OUTPUTS], &all->arguments->settings,
                           all->inputs, use / CLI_MAX_OUTPUTS, &all->name);
}

static bool add_use(survey *all, int64_t use)
{
    if (!name_use(all, use) || all->name.failed)
        return !all->name.failed;
    /* A name that leads nowhere fails when it is written. */
    char absolute[PATH_MAX], identity[IDENTITY_SIZE];
    const char *place = io_future_path(all->name.bytes, absolute) ? absolute : all->name.bytes;
    return io_add_path(&all->places, strdup(place), use) &&
           (!identify(place, identity) || io_add_path(&all->existing, strdup(identity), use));
}

static bool add_uses(survey *all, cli_span pairs)
{
    if (all->inputs->sequences[CLI_FIRST].kind == IO_VIDEO) {
        int64_t length = pairs.end - pairs.begin;
        pairs.begin = pairs.begin < INT32_MAX ? pairs.begin : INT32_MAX;
        pairs.end = pairs.begin + (length < VIDEO_SAMPLE ? length : VIDEO_SAMPLE);
    }
    for (int i = 0; i < all->outputs->count; i++) {
        const cli_output *output = &all->outputs->items[i];
        int64_t end = output->gathered ? pairs.begin + !output->stream : pairs.end;
        for (int64_t index = pairs.begin; index < end; index++)
            if (!add_use(all, index * CLI_MAX_OUTPUTS + i))
                return false;
    }
    return true;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const io_path *)a)->name, ((const io_path *)b)->name);
}

static const io_path *find_key(const io_paths *sorted, char *key)
{
    return sorted->count ? bsearch(&(io_path){.name = key}, sorted->items, (size_t)sorted->count,
                                   sizeof *sorted->items, by_key)
                         : NULL;
}

static cli_exit refuse_clash(survey *all, int64_t use, int64_t other_use)
{
    const io_sequence *first = &all->inputs->sequences[CLI_FIRST];
    const cli_output *output = &all->outputs->items[use % CLI_MAX_OUTPUTS];
    const cli_output *other = &all->outputs->items[other_use % CLI_MAX_OUTPUTS];
    name_use(all, use);
    const char *name = io_string_of(&all->name);
    if (output != other)
        return cli_misuse("%s: two outputs, --%s and --%s, would collide in this file; give each "
                          "its own name",
                          name, output->option, other->option);
    if (io_frames_share_file(first))
        return cli_misuse("%s: all frames of %s would collide in this file; put %%04d in its name",
                          name, first->name);
    return cli_misuse("%s: the results of %s and %s would collide in this file; %s", name,
                      io_frame_path(first, use / CLI_MAX_OUTPUTS),
                      io_frame_path(first, other_use / CLI_MAX_OUTPUTS),
                      !output->template                    ? "correct the list"
                      : strstr(output->template, "{name}") ? "put %04d in its name"
                                                           : "put %04d or {name} in its name");
}

static cli_exit check_input(survey *all, const char *path)
{
    char identity[IDENTITY_SIZE];
    if ((!all->existing.count && !all->guarded) || !identify(path, identity))
        return CLI_DONE;
    if (all->guarded && !io_add_path(all->guarded, strdup(identity), 0))
        return cli_out_of_memory();
    const io_path *found = find_key(&all->existing, identity);
    if (!found)
        return CLI_DONE;
    name_use(all, found->number);
    return cli_misuse("%s: this output is also the input %s; give it another name",
                      io_string_of(&all->name), path);
}

static cli_exit check_inputs(survey *all)
{
    cli_exit status = CLI_DONE;
    for (int track = 0; track < CLI_TRACK_COUNT; track++) {
        const io_paths *paths = &all->inputs->sequences[track].paths;
        for (int64_t i = 0; !status && i < paths->count; i++)
            status = check_input(all, paths->items[i].name);
    }
    for (int i = 0; !status && i < all->arguments->given_count; i++) {
        const cli_given *given = &all->arguments->given[i];
        if (!given->option.output && strcmp(given->option.values, "FILE") == 0)
            status = check_input(all, given->value);
    }
    return status;
}

/* This run has listed its frames already, but a resumed one or a shard would list the new too. */
static void warn_of_new_frames(survey *all, const io_sequence *sequence)
{
    char folder[PATH_MAX];
    if (sequence->kind != IO_FILES || !realpath(sequence->name, folder))
        return;
    size_t length = strlen(folder);
    for (int64_t i = 0; i < all->places.count; i++) {
        const char *place = all->places.items[i].name;
        if (io_folder_length(place) == length + 1 && strncmp(place, folder, length) == 0 &&
            *io_base_name(place) != '.' && io_has_image_extension(place) &&
            name_use(all, all->places.items[i].number)) {
            cli_note("warning: %s: a later run on %s will take this output for a frame; write to "
                     "another folder",
                     io_string_of(&all->name), sequence->name);
            return;
        }
    }
}

bool cli_spare_inputs(const cli_run *run, const char *name, io_error *error)
{
    char place[PATH_MAX], identity[IDENTITY_SIZE];
    return !run->guarded.count || io_is_stream(name) || !io_future_path(name, place) ||
           !identify(place, identity) || !find_key(&run->guarded, identity) ||
           io_fail(error, name, "this output is also an input; give it another name");
}

cli_exit cli_check_collisions(cli_run *run)
{
    bool video = run->inputs.sequences[CLI_FIRST].kind == IO_VIDEO;
    survey all = {run->arguments, &run->inputs, &run->outputs,
                  .guarded = video ? &run->guarded : NULL};
    cli_exit status = add_uses(&all, run->selection.all_shards) ? CLI_DONE : cli_out_of_memory();
    io_sort_paths(&all.places, by_key);
    io_sort_paths(&all.existing, by_key);
    for (int64_t i = 1; !status && i < all.places.count; i++)
        if (by_key(&all.places.items[i - 1], &all.places.items[i]) == 0)
            status = refuse_clash(&all, all.places.items[i - 1].number, all.places.items[i].number);
    if (!status)
        status = check_inputs(&all);
    io_sort_paths(&run->guarded, by_key);
    for (int track = 0; !status && track < CLI_TRACK_COUNT; track++)
        warn_of_new_frames(&all, &run->inputs.sequences[track]);
    io_free_paths(&all.places);
    io_free_paths(&all.existing);
    io_free_text(&all.name);
    return status;
}
