#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/plane.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "io/image.h"

enum { OWN_WIDTH = 960, OWN_HEIGHT = 540 };

typedef struct bench_table {
    const cli_arguments *arguments;
    bmatch_context *context;
    const bmatch_plane *image;
    double naive_ms; /* on the current back end */
    io_text json;
} bench_table;

static uint32_t noise_at(int x, int y)
{
    uint32_t hash = ((uint32_t)x * 0x9e3779b1U) ^ ((uint32_t)y * 0x85ebca77U);
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    return (hash ^ hash >> 13) * 0x297a2d39U >> 24;
}

/* Soft texture, so that near misses are close calls, as they are in photographs. */
static int texture_at(int x, int y)
{
    uint32_t sum = 0;
    for (int i = 0; i < 16; i++)
        sum += noise_at(x + i % 4, y + i / 4);
    return (int)(sum / 16);
}

/* The second image is the first, shifted more from top to bottom, with a sensor's noise. */
static bool make_pair(bmatch_job job, io_image images[2], io_error *error)
{
    for (int i = 0; i < 2; i++)
        if (!io_resize_image(&images[i], OWN_WIDTH, OWN_HEIGHT, BMATCH_U8, IO_LUMA_ONLY, NULL,
                             error))
            return false;
    for (int y = 0; y < OWN_HEIGHT; y++) {
        int dx = 2 + 12 * y / OWN_HEIGHT, dy = job == BMATCH_MOTION ? 3 : 0;
        for (int x = 0; x < OWN_WIDTH; x++) {
            int noisy = texture_at(x + dx, y + dy) + (int)(noise_at(y, -x) % 9) - 4;
            BM_ROW(uint8_t, &images[0].luma, y)[x] = (uint8_t)texture_at(x, y);
            BM_ROW(uint8_t, &images[1].luma, y)[x] = (uint8_t)bm_clamp(noisy, 0, UINT8_MAX);
        }
    }
    return true;
}

static bool get_pair(const cli_arguments *arguments, io_image images[2], io_error *error)
{
    if (arguments->operand_count == 0)
        return make_pair(arguments->job, images, error);
    for (int i = 0; i < 2; i++) {
        const char *path = arguments->operands[i];
        if (!io_read_image(path, IO_LUMA_ONLY, &images[i], error))
            return false;
        if (images[i].luma.format == BMATCH_F32)
            return io_fail(error, path, "holds floats; give bench images of 8 or 16 bits");
    }
    return true;
}

static const char *job_name(const bench_table *table)
{
    return cli_command_name(table->arguments->job == BMATCH_MOTION ? CLI_MOTION : CLI_STEREO);
}

static void print_heading(const bench_table *table)
{
    static const char *const shown[2][5] = {{"cost", "window", "range", "isa", "threads"},
                                            {"cost", "block", "radius", "isa", "threads"}};
    const char *const *names = shown[table->arguments->job == BMATCH_MOTION];
    printf("%s, %dx%d", job_name(table), table->image->width, table->image->height);
    for (int i = 0; i < BM_COUNT(shown[0]); i++)
        printf(", %s %s", names[i], bmatch_get_option(table->context, names[i]));
    printf("\n\n%-5s %-14s %-22s %9s %8s %7s %9s\n", "on", "form", "variant", "ms", "speed-up",
           "differ", "occupancy");
}

static void print_row(const bmatch_timing *timing, double speed_up)
{
    printf("%-5s %-14s %-22s %9.3f %7.1fx %6.2f%%", timing->backend, timing->form, timing->variant,
           timing->ms, speed_up, 100 * timing->differing_share);
    if (!isnan(timing->occupancy))
        printf(" %8.0f%%", 100 * timing->occupancy);
    putchar('\n');
    fflush(stdout);
}

static void append_record(bench_table *table, const bmatch_timing *timing, double speed_up)
{
    io_text *json = &table->json;
    cli_json_open(json, NULL, '{');
    cli_json_string(json, "job", job_name(table));
    cli_json_integer(json, "width", table->image->width);
    cli_json_integer(json, "height", table->image->height);
    cli_json_string(json, "backend", timing->backend);
    cli_json_string(json, "form", timing->form);
    cli_json_string(json, "variant", timing->variant);
    cli_json_number(json, "ms", timing->ms, 4);
    cli_json_number(json, "speed_up", speed_up, 3);
    cli_json_number(json, "differing_share", timing->differing_share, 8);
    cli_json_number(json, "occupancy", timing->occupancy, 4);
    io_append_string(json, "}\n");
}

static void report_timing(const bmatch_timing *timing, void *user)
{
    bench_table *table = user;
    bool first = isnan(table->naive_ms);
    if (strcmp(timing->form, "naive float") == 0)
        table->naive_ms = timing->ms;
    if (cli_value(table->arguments, "json")) {
        append_record(table, timing, table->naive_ms / timing->ms);
        return;
    }
    cli_hold_status(true);
    if (first)
        print_heading(table);
    print_row(timing, table->naive_ms / timing->ms);
    cli_hold_status(false);
}

static cli_exit time_forms(const cli_arguments *arguments, bmatch_context *context,
                           const io_image images[2])
{
    bench_table table = {arguments, context, &images[0].luma, .naive_ms = NAN};
    cli_start_progress();
    cli_set_activity("timing");
    bmatch_status status = bmatch_bench(context, arguments->job, &images[0].luma, &images[1].luma,
                                        report_timing, &table);
    cli_stop_progress();
    if (status == BMATCH_OK)
        return cli_value(arguments, "json") ? cli_deliver_report(arguments, &table.json)
                                            : cli_finish_printing();
    io_free_text(&table.json);
    cli_error("%s", bmatch_message(context));
    return cli_exit_for(status);
}

cli_exit cli_bench(const cli_arguments *arguments)
{
    if (arguments->operand_count != 0 && arguments->operand_count != 2)
        return cli_misuse("bench takes stereo or motion, and two images or none; see 'bmatch bench "
                          "--help'");
    bmatch_context *context;
    io_image images[2] = {0};
    io_error error;
    cli_exit status = cli_create_context(arguments, &context);
    if (!status)
        status = cli_check_report(arguments);
    if (!status)
        status = get_pair(arguments, images, &error) ? time_forms(arguments, context, images)
                                                     : cli_fail("%s", error.text);
    io_free_image(&images[0]);
    io_free_image(&images[1]);
    bmatch_destroy(context);
    return status;
}
