#include "cli/run/tally.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "cli/progress.h"
#include "io/sequence/template.h"

/* What is wrong with a rig is said once: of its figures at its first pair, and of its rows at
 * the first pair that shows it. */
static void print_warnings(cli_tally *tally, const cli_pair *pair, const char *subject)
{
    const bmatch_geometry *rig = pair->figures.rig;
    for (cli_warning warning = {0}; cli_next_warning(pair, &warning);) {
        if (strcmp(warning.code, "calibration") != 0) {
            cli_note("warning: %s: %s", subject, warning.text);
        } else if (rig->warning && strcmp(warning.text, rig->warning) == 0) {
            if (tally->all.rig != rig)
                cli_note("warning: %s", warning.text);
        } else if (tally->doubted_rig != rig) {
            cli_note("warning: %s: %s", subject, warning.text);
            tally->doubted_rig = rig;
        }
    }
}

/* A lone pair has no use for a number, so its user may have meant a percent sign. */
static void note_percent_signs(const cli_pair *pair)
{
    for (int i = 0; i < pair->target_count; i++) {
        const cli_output *output = pair->targets[i].output;
        if (io_has_accidental_field(output->template + output->literal))
            cli_note("%s was written as %s, since %%d stands for the pair's number; for a percent "
                     "sign, write %%%%",
                     output->template, io_string_of(&pair->targets[i].name));
    }
}

static void print_verdict(const cli_run *run, const cli_pair *pair, const char *subject)
{
    const cli_verdict *verdict = &pair->verdict;
    char packed[CLI_DURATION_SIZE], naive[CLI_DURATION_SIZE];
    io_text line = {0};
    io_append_format(&line, "verify: %s: %" PRId64 " of %" PRId64 " %s", subject,
                     verdict->differences, verdict->compared, run->job->unit);
    if (verdict->dense_pixels)
        io_append_format(&line, " and %" PRId64 " pixels of dense output", verdict->dense_pixels);
    io_append_format(&line, " differ from the float path; packed %s, float %s",
                     cli_duration_text(pair->match_ms, packed),
                     cli_duration_text(verdict->float_ms, naive));
    if (!isnan(verdict->cost_ratio))
        io_append_format(&line,
                         "; total cost %.3f times the exhaustive search's within %.0f pixels",
                         verdict->cost_ratio, verdict->radius);
    (verdict->differences ? cli_error : cli_note)("%s", io_string_of(&line));
    io_free_text(&line);
}

static void count_success(cli_tally *tally, const cli_pair *pair)
{
    cli_figures before = tally->all, *all = &tally->all;
    *all = pair->figures;
    all->matched_share += before.matched_share;
    all->psnr += before.psnr;
    if (tally->done++) {
        all->range_min = fmin(all->range_min, before.range_min);
        all->range_max = fmax(all->range_max, before.range_max);
    }
}

static void count_failure(cli_tally *tally, const cli_run *run, const cli_pair *pair)
{
    const io_paths *rows = &run->inputs.listed_outputs;
    /* In a chain, a bad frame fails two pairs with the same words. */
    bool repeated = strcmp(pair->error.text, tally->last_error.text) == 0;
    if (pair->index < rows->count && !pair->fatal)
        cli_error("%s: line %" PRId64 ": %s", cli_value(run->arguments, "list"),
                  rows->items[pair->index].number, pair->error.text);
    else if (!repeated)
        cli_error("%s", pair->error.text);
    tally->last_error = pair->error;
    tally->failed++;
    if (pair->fatal)
        tally->fatal = pair->failure;
}

void cli_tally_pair(cli_tally *tally, const cli_run *run, const cli_pair *pair)
{
    io_text subject = {0};
    cli_describe_pair(pair, &subject);
    print_warnings(tally, pair, io_string_of(&subject));
    if (run->settings->verify && pair->matched)
        print_verdict(run, pair, io_string_of(&subject));
    io_free_text(&subject);
    tally->differing += pair->verdict.differences > 0;
    if (pair->failure)
        count_failure(tally, run, pair);
    else
        count_success(tally, pair);
    if (run->inputs.batch)
        cli_advance_progress(pair->index + 1 - run->selection.own.begin,
                             tally->done + tally->failed);
    else if (!pair->failure)
        note_percent_signs(pair);
}

static void describe_work(const cli_tally *tally, const cli_run *run, io_text *line)
{
    const cli_figures *all = &tally->all;
    char time[CLI_DURATION_SIZE];
    double elapsed = bm_now_ms() - tally->start_ms, pairs = (double)tally->done;
    io_append_format(line, "%dx%d, range %.0f:%.0f, ", all->width, all->height, all->range_min,
                     all->range_max);
    if (!isnan(all->matched_share))
        io_append_format(line, "%.1f%% matched, ", 100 * all->matched_share / pairs);
    if (!isnan(all->psnr))
        io_append_format(line, "PSNR %.1f dB, ", all->psnr / pairs);
    io_append_string(line, cli_duration_text(elapsed, time));
    if (run->inputs.batch)
        io_append_format(line, " (%.1f/s)", 1000 * pairs / elapsed);
    io_append_format(line, ", %s", all->backend);
    if (strcmp(all->backend, "cpu") == 0)
        io_append_format(line, " (%s, %d thread%s)", all->isa, run->threads,
                         run->threads == 1 ? "" : "s");
    if (all->rig)
        io_append_format(line, "; focal %.1f px, baseline %.4g m (%s %s)", all->rig->focal,
                         all->rig->baseline, all->rig->unit_assumed ? "unit assumed:" : "given in",
                         all->rig->unit);
}

static void print_summary(const cli_tally *tally, const cli_run *run, int64_t skipped)
{
    io_text line = {0};
    if (tally->done && run->inputs.batch)
        io_append_format(&line, "%" PRId64 " pair%s, ", tally->done, tally->done == 1 ? "" : "s");
    if (tally->done)
        describe_work(tally, run, &line);
    else
        io_append_string(&line, "nothing to do");
    if (skipped)
        io_append_format(&line, "; %" PRId64 " already done", skipped);
    if (tally->all.rig && tally->all.rig->note)
        cli_note("%s", tally->all.rig->note);
    cli_note("%s", io_string_of(&line));
    io_free_text(&line);
}

cli_exit cli_conclude(const cli_tally *tally, const cli_run *run, int64_t skipped)
{
    int64_t pairs = tally->done + tally->failed;
    bool all_asked_for = !run->settings->skip_existing && run->settings->shard.count == 1;
    if (pairs == 0 && all_asked_for)
        return cli_fail_without_pairs(run->settings, &run->inputs);
    if (cli_is_watched() && (tally->done || !tally->failed))
        print_summary(tally, run, skipped);
    if (run->inputs.batch && tally->fatal && tally->done)
        cli_error("stopped after %" PRId64 " pairs; once that is put right, --skip-existing does "
                  "the rest",
                  tally->done);
    else if (run->inputs.batch && tally->failed && !tally->fatal)
        cli_error("%" PRId64 " of %" PRId64 " pairs failed", tally->failed, pairs);
    if (tally->differing)
        return CLI_DIFFERENT;
    return tally->fatal ? tally->fatal : tally->failed ? CLI_FAILED : CLI_DONE;
}
