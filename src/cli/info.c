#include <stdio.h>

#include "base/arithmetic.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/report.h"

/* A raw full search takes the fewest kernels, which a driver may have to compile first. */
static bmatch_status match_one_pixel(bmatch_context *context, const char *backend)
{
    uint8_t pixel = 0;
    float vector[2];
    bmatch_plane frame = {&pixel, 1, 1, 1, BMATCH_U8, BMATCH_HOST};
    bmatch_plane vectors = {vector, sizeof vector, 1, 1, BMATCH_F32X2, BMATCH_HOST};
    const char *const options[][2] = {{"backend", backend}, {"search", "full"}, {"raw", "on"}};
    bmatch_status status = BMATCH_OK;
    for (int i = 0; i < BM_COUNT(options) && !status; i++)
        status = bmatch_set_option(context, options[i][0], options[i][1]);
    return status ? status : bmatch_motion(context, &frame, &frame, &vectors);
}

/* Why a GPU that the driver lists cannot be used, or NULL if it can. Only a match tells. */
static const char *problem_of(bmatch_context *context, int gpu)
{
    char number[16];
    snprintf(number, sizeof number, "%d", gpu);
    bool works = bmatch_set_option(context, "device", number) == BMATCH_OK &&
                 match_one_pixel(context, "cuda") == BMATCH_OK;
    return works ? NULL : bmatch_message(context);
}

static void append_table(bmatch_context *context, io_text *text)
{
    io_append_format(text, "version           %s\ninstruction sets ", bmatch_version());
    for (int i = 0; bmatch_isa_name(i); i++)
        io_append_format(text, " %s", bmatch_isa_name(i));
    io_append_format(text, "\nin use            %s\nthreads           %d\n",
                     bmatch_get_option(context, "isa"), bmatch_default_threads());
    int count = 0;
    for (const char *gpu; (gpu = bmatch_describe_gpu(context, count)); count++) {
        io_append_format(text, "GPU %-13d %s\n", count, gpu);
        const char *problem = problem_of(context, count);
        if (problem)
            io_append_format(text, "  unusable        %s\n", problem);
    }
    if (count == 0)
        io_append_format(text, "GPU               none: %s\n", bmatch_message(context));
}

static void append_json(bmatch_context *context, io_text *json)
{
    cli_json_open(json, NULL, '{');
    cli_json_string(json, "version", bmatch_version());
    cli_json_open(json, "instruction_sets", '[');
    for (int i = 0; bmatch_isa_name(i); i++)
        cli_json_string(json, NULL, bmatch_isa_name(i));
    cli_json_close(json, ']');
    cli_json_string(json, "isa", bmatch_get_option(context, "isa"));
    cli_json_integer(json, "threads", bmatch_default_threads());
    cli_json_open(json, "gpus", '[');
    int count = 0;
    for (const char *gpu; (gpu = bmatch_describe_gpu(context, count)); count++)
        cli_json_string(json, NULL, gpu);
    cli_json_close(json, ']');
    cli_json_open(json, "gpu_problems", '[');
    if (count == 0)
        cli_json_string(json, NULL, bmatch_message(context));
    for (int i = 0; i < count; i++) {
        const char *problem = problem_of(context, i);
        if (problem)
            cli_json_string(json, NULL, problem);
    }
    io_append_string(json, "]}\n");
}

static cli_exit describe_machine(const cli_arguments *arguments, bmatch_context *context)
{
    /* The library resolves the instruction set, BMATCH_ISA included, only by matching. */
    bmatch_status status = match_one_pixel(context, "cpu");
    if (status != BMATCH_OK) {
        cli_error("%s", bmatch_message(context));
        return cli_exit_for(status);
    }
    io_text text = {0};
    (cli_value(arguments, "json") ? append_json : append_table)(context, &text);
    return cli_deliver_report(arguments, &text);
}

cli_exit cli_info(const cli_arguments *arguments)
{
    if (arguments->operand_count)
        return cli_misuse("info describes this machine, and takes no '%s'", arguments->operands[0]);
    bmatch_context *context;
    cli_exit status = cli_create_context(arguments, &context);
    if (!status)
        status = describe_machine(arguments, context);
    bmatch_destroy(context);
    return status;
}
