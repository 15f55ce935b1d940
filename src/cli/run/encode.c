#include "cli/run/encode.h"

#include "base/clock.h"
#include "cli/run/record.h"
#include "io/writers.h"

/* These formats are built in memory, as one file may take them from many pairs. */
static bool is_appendable(const cli_target *target)
{
    return target->output->kind == CLI_JSON || target->format == IO_CSV || target->format == IO_Y4M;
}

bool cli_open_targets(cli_pair *pair)
{
    for (cli_target *target = pair->targets; target < pair->targets + pair->target_count;
         target++) {
        io_clear_text(&target->header);
        io_clear_text(&target->body);
        if (target->name.failed)
            return io_fail_memory(&pair->error, pair->names[0]);
        if (target->file || (target->output->gathered && is_appendable(target)))
            continue;
        target->file = io_open_output(target->name.bytes, &pair->error);
        if (!target->file)
            return false;
    }
    return true;
}

static bool finish_target(cli_pair *pair, const cli_target *target)
{
    const io_text *header = &target->header, *body = &target->body;
    if (header->failed || body->failed || pair->warnings.failed)
        return io_fail_memory(&pair->error, target->name.bytes);
    if (!target->file)
        return true;
    return (!is_appendable(target) ||
            (io_write(target->file, io_string_of(header), header->size, &pair->error) &&
             io_write(target->file, io_string_of(body), body->size, &pair->error))) &&
           io_sync_output(target->file, &pair->error);
}

bool cli_encode_targets(cli_worker *worker, cli_pair *pair)
{
    cli_target *const end = pair->targets + pair->target_count;
    double start = bm_now_ms();
    for (cli_target *target = pair->targets; target < end; target++)
        if (target->output->kind != CLI_JSON && !worker->run->job->write(worker, pair, target))
            return false;
    pair->write_ms = bm_now_ms() - start;
    for (cli_target *target = pair->targets; target < end; target++) {
        if (target->output->kind == CLI_JSON)
            cli_append_record(worker, pair, &target->body);
        if (!finish_target(pair, target))
            return false;
    }
    return true;
}

bool cli_encode_grey(const cli_worker *worker, cli_pair *pair, cli_target *target,
                     const bmatch_plane *grey)
{
    if (target->format != IO_Y4M)
        return io_write_grey(target->file, target->format, grey, &pair->error);
    io_video_style style = cli_video_style(&worker->run->inputs);
    cli_output_kind kind = target->output->kind;
    style.full_range |= kind == CLI_GREY || kind == CLI_CONFIDENCE || kind == CLI_STATUS;
    io_encode_y4m_grey(grey, style, &target->header, &target->body);
    return true;
}

bool cli_encode_picture(const cli_worker *worker, cli_pair *pair, cli_target *target,
                        const io_picture *picture)
{
    if (target->format != IO_Y4M)
        return io_write_picture(target->file, target->format, picture, &pair->error);
    io_encode_y4m_picture(picture, cli_video_style(&worker->run->inputs), &target->header,
                          &target->body);
    return true;
}
