#include "cli/run/rigs.h"

#include <string.h>

#include "io/input.h"

/* Only the folder's name, as KITTI gives it, tells its grey pair from the colour one. */
static bool is_grey_folder(const char *path)
{
    for (const char *at = path; at && (at = strstr(at, "image_0")) != NULL; at++) {
        char next = at[strlen("image_") + strspn(at + strlen("image_"), "0")];
        if (next == '/' || next == '\0')
            return true;
    }
    return false;
}

static cli_exit load_files(bmatch_context *context, const cli_arguments *arguments, int choices,
                           bmatch_rig **rig)
{
    const char *paths[BMATCH_MAX_FILES];
    int count = 0, loaded = 0;
    for (int i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i].option.name, "calib") != 0)
            continue;
        if (count == BMATCH_MAX_FILES)
            return cli_misuse("a rig takes at most %d --calib files", BMATCH_MAX_FILES);
        paths[count++] = arguments->given[i].value;
    }
    io_input inputs[BMATCH_MAX_FILES];
    bmatch_file files[BMATCH_MAX_FILES];
    io_error error;
    for (; loaded < count &&
           io_load_input(paths[loaded], BMATCH_MAX_FILE_SIZE, &inputs[loaded], &error);
         loaded++)
        files[loaded] =
            (bmatch_file){inputs[loaded].name, inputs[loaded].bytes, inputs[loaded].size};
    cli_exit status = loaded < count ? cli_fail("%s", error.text) : CLI_DONE;
    if (!status && bmatch_rig_from_files(context, files, count, cli_value(arguments, "calib-unit"),
                                         choices, rig) != BMATCH_OK)
        status = cli_fail("%s", bmatch_message(context));
    while (loaded > 0)
        io_free_input(&inputs[--loaded]);
    return status;
}

static cli_exit take_numbers(bmatch_context *context, const cli_settings *settings,
                             bmatch_rig **rig)
{
    const bmatch_status status = bmatch_rig_from_focal(context, settings->focal, settings->baseline,
                                                       settings->doffs, NULL, rig);
    if (status == BMATCH_OK)
        return CLI_DONE;
    return status == BMATCH_ERROR_MEMORY ? cli_out_of_memory()
                                         : cli_misuse("%s", bmatch_message(context));
}

cli_exit cli_load_rig(const cli_arguments *arguments, const char *left_input, bmatch_rig **rig)
{
    const bool from_focal = cli_value(arguments, "focal");
    if (!from_focal && !cli_value(arguments, "calib"))
        return CLI_DONE;
    bmatch_context *context = bmatch_create();
    if (!context)
        return cli_out_of_memory();
    const int choices = (arguments->settings.swap ? BMATCH_SWAP_CAMERAS : 0) |
                        (is_grey_folder(left_input) ? BMATCH_KITTI_GREY : 0);
    const cli_exit status = from_focal ? take_numbers(context, &arguments->settings, rig)
                                       : load_files(context, arguments, choices, rig);
    bmatch_destroy(context);
    return status;
}
