#include "cli/run/run.h"

#include <stdlib.h>
#include <string.h>

#include "cli/conflicts.h"
#include "cli/heap.h"
#include "cli/progress.h"
#include "cli/run/collisions.h"
#include "cli/run/listed_outputs.h"
#include "cli/run/pipeline.h"
#include "cli/run/rigs.h"

/* This also tries the library's options, before any input is touched. */
static cli_exit count_threads(cli_run *run)
{
    bmatch_context *context;
    cli_exit status = cli_create_context(run->arguments, &context);
    int given = status ? 0 : (int)strtol(bmatch_get_option(context, "threads"), NULL, 10);
    run->threads = given > 0 ? given : bmatch_default_threads();
    bmatch_destroy(context);
    return status;
}

static void choose_preview_scale(cli_run *run)
{
    bool stereo = run->arguments->job == BMATCH_STEREO;
    const char *given = cli_value(run->arguments, stereo ? "range" : "radius");
    if (!given || strcmp(given, "auto") == 0 || !run->inputs.batch) {
        run->scale.pending = cli_wants_output(&run->outputs, CLI_PREVIEW) ||
                             cli_wants_output(&run->outputs, CLI_GREY);
        return;
    }
    char *rest;
    float first = strtof(given, &rest), last = *rest ? strtof(rest + 1, NULL) : first;
    run->scale.disparity = (io_colour_scale){first, last > first ? last : first + 1};
    run->scale.grey = run->scale.disparity;
    run->scale.motion = first > 1 ? first : 1;
}

static const char *left_input(const cli_run *run)
{
    bool second = run->settings->swap && run->inputs.sequences[CLI_SECOND].kind;
    return io_frame_path(&run->inputs.sequences[second ? CLI_SECOND : CLI_FIRST], 0);
}

static cli_exit prepare(cli_run *run)
{
    const cli_arguments *arguments = run->arguments;
    cli_exit status = cli_open_inputs(arguments, run->threads,
                                      cli_any_name_takes_number(&run->outputs), &run->inputs);
    if (!status)
        status = cli_plan_listed_outputs(arguments, &run->inputs, &run->outputs);
    if (!status)
        status = cli_select_pairs(run->settings, &run->inputs, &run->selection);
    if (!status)
        status = cli_check_collisions(run);
    if (!status)
        status = cli_check_listed_outputs(arguments, &run->inputs);
    if (!status)
        status = cli_load_rig(arguments, left_input(run), &run->rig);
    choose_preview_scale(run);
    return status;
}

cli_exit cli_run_job(const cli_job *job, const cli_arguments *arguments)
{
    cli_run run = {.job = job, .arguments = arguments, .settings = &arguments->settings};
    cli_exit status = count_threads(&run);
    if (!status)
        status = cli_check_conflicts(arguments);
    if (!status)
        status = cli_plan_outputs(arguments, &run.outputs);
    if (status)
        return status;
    cli_start_progress();
    status = prepare(&run);
    if (!run.inputs.batch)
        cli_tune_heap_for_one_pair();
    if (!status)
        status = cli_run_pipeline(&run);
    cli_stop_progress();
    io_free_paths(&run.guarded);
    bmatch_release_rig(run.rig);
    cli_close_inputs(&run.inputs);
    return status;
}
