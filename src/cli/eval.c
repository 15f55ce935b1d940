#include <inttypes.h>
#include <math.h>

#include "base/plane.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/report.h"
#include "io/image.h"
#include "io/result.h"

static const struct {
    double pixels;
    const char *key, *label;
} thresholds[] = {{0.5, "bad_0_5", "bad 0.5"},
                  {1, "bad_1", "bad 1"},
                  {2, "bad_2", "bad 2"},
                  {4, "bad_4", "bad 4"}};

typedef struct score {
    int64_t scored, known; /* pixels with truth; those of them with a result */
    int64_t bad[BM_COUNT(thresholds)], outliers;
    double error_sum;
} score;

typedef struct eval_inputs {
    bmatch_plane result, truth;
    io_image mask;
} eval_inputs;

/* An unknown result has a NaN error, which is within no limit. Outliers are KITTI's. */
static void score_pixel(const float *result, const float *truth, bool flow, score *total)
{
    double x = truth[0], y = flow ? (double)truth[1] : 0;
    double dx = (double)result[0] - x, dy = flow ? (double)result[1] - y : 0;
    double size = sqrt(x * x + y * y), error = sqrt(dx * dx + dy * dy);
    if (!isfinite(size))
        return;
    total->scored++;
    for (int i = 0; i < BM_COUNT(thresholds); i++)
        total->bad[i] += !(error <= thresholds[i].pixels);
    total->outliers += !(error <= 3 || error <= 0.05 * size);
    if (isfinite(error)) {
        total->known++;
        total->error_sum += error;
    }
}

static score score_all(const eval_inputs *in)
{
    bool flow = in->truth.format == BMATCH_F32X2;
    score total = {0};
    for (int y = 0; y < in->truth.height; y++) {
        const float *result = BM_ROW(const float, &in->result, y);
        const float *truth = BM_ROW(const float, &in->truth, y);
        const uint8_t *mask = in->mask.luma.data ? BM_ROW(const uint8_t, &in->mask.luma, y) : NULL;
        for (int x = 0; x < in->truth.width; x++)
            if (!mask || mask[x] == UINT8_MAX)
                score_pixel(result + (x << flow), truth + (x << flow), flow, &total);
    }
    return total;
}

static void append_share(io_text *text, bool json, const char *key, const char *label,
                         int64_t count, const score *total)
{
    double percent = 100 * (double)count / (double)total->scored;
    if (json)
        cli_json_number(text, key, percent, 4);
    else
        io_append_format(text, "%-12s %10.2f %%\n", label, percent);
}

static void append_score(const score *total, bool flow, bool json, io_text *text)
{
    double mean = total->known ? total->error_sum / (double)total->known : (double)NAN;
    if (json) {
        cli_json_open(text, NULL, '{');
        cli_json_string(text, "kind", flow ? "flow" : "disparity");
        cli_json_integer(text, "pixels", total->scored);
    } else {
        io_append_format(text, "%-12s %10" PRId64 "\n", "pixels", total->scored);
    }
    append_share(text, json, "density", "density", total->known, total);
    for (int i = 0; i < BM_COUNT(thresholds); i++)
        append_share(text, json, thresholds[i].key, thresholds[i].label, total->bad[i], total);
    append_share(text, json, "outliers", "outliers", total->outliers, total);
    if (json) {
        cli_json_number(text, "mean_error", mean, 6);
        io_append_string(text, "}\n");
    } else {
        io_append_format(text, "%-12s %10.3f px%s\n", "mean error", mean,
                         flow ? " (end-point)" : "");
    }
}

static bool check_size(const bmatch_plane *plane, const char *name, const bmatch_plane *truth,
                       const char *truth_name, io_error *error)
{
    return (plane->width == truth->width && plane->height == truth->height) ||
           io_fail(error, NULL, "%s is %dx%d but %s is %dx%d; they must have the same size", name,
                   plane->width, plane->height, truth_name, truth->width, truth->height);
}

static const char *kind_of(const bmatch_plane *plane)
{
    return plane->format == BMATCH_F32X2 ? "a flow" : "a disparity map";
}

static bool read_inputs(const cli_arguments *arguments, eval_inputs *in, io_error *error)
{
    const char *result = arguments->operands[0], *truth = arguments->operands[1];
    const char *mask = cli_value(arguments, "mask");
    if (!io_read_result(result, &in->result, error) || !io_read_result(truth, &in->truth, error))
        return false;
    if (in->result.format != in->truth.format)
        return io_fail(error, NULL, "%s is %s but %s is %s; compare two of a kind", result,
                       kind_of(&in->result), truth, kind_of(&in->truth));
    return check_size(&in->result, result, &in->truth, truth, error) &&
           (!mask || (io_read_mask(mask, &in->mask, error) &&
                      check_size(&in->mask.luma, mask, &in->truth, truth, error)));
}

static cli_exit evaluate(const cli_arguments *arguments, eval_inputs *in)
{
    io_error error;
    if (!read_inputs(arguments, in, &error))
        return cli_fail("%s", error.text);
    score total = score_all(in);
    if (total.scored == 0)
        return cli_fail("%s: no pixel is known%s, so there is nothing to score",
                        arguments->operands[1], in->mask.luma.data ? " where the mask is 255" : "");
    io_text text = {0};
    append_score(&total, in->truth.format == BMATCH_F32X2, cli_value(arguments, "json"), &text);
    return cli_deliver_report(arguments, &text);
}

cli_exit cli_eval(const cli_arguments *arguments)
{
    if (arguments->operand_count != 2)
        return cli_misuse("eval takes two files, RESULT and TRUTH; see 'bmatch eval --help'");
    eval_inputs in = {0};
    cli_exit status = cli_check_report(arguments);
    if (!status)
        status = evaluate(arguments, &in);
    io_free_result(&in.result);
    io_free_result(&in.truth);
    io_free_image(&in.mask);
    return status;
}
