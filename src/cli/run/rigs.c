#include "cli/run/rigs.h"

#include <stdlib.h>
#include <string.h>

#include "io/input.h"

typedef struct cli_sized_rig {
    int width, height;
    camera_rig *rig;
    struct cli_sized_rig *next;
} cli_sized_rig;

/* `files` comes with the names alone. */
static camera_calibration *load_files(camera_files files, io_error *error)
{
    io_input inputs[CAMERA_MAX_FILES];
    int loaded = 0;
    for (; loaded < files.count; loaded++) {
        camera_file *file = &files.list[loaded];
        if (!io_load_input(file->name, CAMERA_MAX_FILE_SIZE, &inputs[loaded], error))
            break;
        *file = (camera_file){inputs[loaded].name, inputs[loaded].bytes, inputs[loaded].size};
    }
    camera_calibration *calibration = loaded == files.count ? camera_parse(&files, error) : NULL;
    while (loaded > 0)
        io_free_input(&inputs[--loaded]);
    return calibration;
}

cli_exit cli_load_calibration(const cli_arguments *arguments, const char *left_input,
                              cli_rigs *rigs)
{
    const cli_settings *settings = &arguments->settings;
    io_error error;
    if (cli_value(arguments, "focal")) {
        rigs->calibration =
            camera_from_numbers(settings->focal, settings->baseline, settings->doffs, &error);
        return rigs->calibration ? CLI_DONE : cli_misuse("%s", error.text);
    }
    camera_files files = {.unit = cli_value(arguments, "calib-unit"),
                          .left_input = left_input,
                          .swap = settings->swap};
    for (int i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i].option.name, "calib") != 0)
            continue;
        if (files.count == CAMERA_MAX_FILES)
            return cli_misuse("a rig takes at most %d --calib files", CAMERA_MAX_FILES);
        files.list[files.count++].name = arguments->given[i].value;
    }
    if (files.count == 0)
        return CLI_DONE;
    rigs->calibration = load_files(files, &error);
    return rigs->calibration ? CLI_DONE : cli_fail("%s", error.text);
}

static const camera_rig *find_or_prepare(cli_rigs *rigs, int width, int height, const char *name,
                                         io_error *error)
{
    for (const cli_sized_rig *known = rigs->prepared; known; known = known->next)
        if (known->width == width && known->height == height)
            return known->rig;
    cli_sized_rig *added = malloc(sizeof *added);
    if (!added) {
        io_fail_memory(error, name);
        return NULL;
    }
    camera_rig *rig = camera_prepare(rigs->calibration, width, height, name, error);
    if (!rig) {
        free(added);
        return NULL;
    }
    *added = (cli_sized_rig){width, height, rig, rigs->prepared};
    rigs->prepared = added;
    return rig;
}

const camera_rig *cli_rig_for(cli_rigs *rigs, int width, int height, const char *name,
                              io_error *error)
{
    pthread_mutex_lock(&rigs->lock);
    const camera_rig *rig = find_or_prepare(rigs, width, height, name, error);
    pthread_mutex_unlock(&rigs->lock);
    return rig;
}

void cli_free_rigs(cli_rigs *rigs)
{
    for (cli_sized_rig *next; rigs->prepared; rigs->prepared = next) {
        next = rigs->prepared->next;
        camera_free_rig(rigs->prepared->rig);
        free(rigs->prepared);
    }
    camera_free_calibration(rigs->calibration);
}
