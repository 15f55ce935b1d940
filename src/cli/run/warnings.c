#include "cli/run/warnings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A sound calibration leaves less than this between the views' rows, even in the corners. */
#define MOST_ROWS_APART 2.0

/* In image widths. It gives a view of 152 degrees, which is more than rectified images have. */
#define SHORTEST_FOCAL 0.125

/* The library's warnings about rows. */
typedef struct row_warnings {
    bool not_rectified, unrelated;
} row_warnings;

/* A warning's text is a finding, a semicolon, and advice. */
static void warn_with_advice(cli_pair *pair, const char *code, const char *text, const char *advice)
{
    cli_warn(pair, code, "%.*s; %s", (int)strcspn(text, ";"), text, advice);
}

static row_warnings pass_on(const bmatch_context *context, bool calibrated, cli_pair *pair)
{
    row_warnings rows = {false, false};
    const char *code;
    for (int i = 0; (code = bmatch_warning_code(context, i)); i++) {
        const char *text = bmatch_warning_text(context, i);
        bool not_rectified = strcmp(code, "not-rectified") == 0;
        bool unrelated = strcmp(code, "unrelated") == 0;
        if (calibrated && not_rectified)
            warn_with_advice(pair, code, text, "check that the calibration is these images' own");
        else if (calibrated && unrelated)
            warn_with_advice(pair, code, text,
                             "check that they show one scene, and that the calibration is theirs");
        else
            cli_warn(pair, code, "%s", text);
        rows.not_rectified |= not_rectified;
        rows.unrelated |= unrelated;
    }
    return rows;
}

static const char *likely_causes(const camera_figures *rig, bool calibrated)
{
    if (rig->rectifies)
        return "check whether R is transposed (as MATLAB exports it), K is of binned images but "
               "the size is the full sensor's, the images are rectified already, they were resized "
               "and the calibration has no size, or a camera has moved";
    return calibrated ? "the calibration is for rectified images: give those, or for raw ones a "
                        "calibration with the lenses' distortion, R and T"
                      : "--focal and --baseline are for rectified images: give those, or for raw "
                        "ones their calibration file instead";
}

static void check_rig(const bmatch_context *context, row_warnings rows, bool calibrated,
                      cli_pair *pair)
{
    const camera_figures *rig = pair->figures.rig;
    const char *causes = likely_causes(rig, calibrated);
    double apart = bmatch_get_figure(context, BMATCH_ROWS_APART);
    if (rows.not_rectified || (rows.unrelated && rig->rectifies))
        cli_warn(pair, "calibration",
                 "the rig does not bring the views' rows together, so depths may be far off; %s",
                 causes);
    else if (apart > MOST_ROWS_APART)
        cli_warn(pair, "calibration",
                 "the rig leaves the views' rows %.1f pixels apart, so depths may be far off; %s",
                 apart, causes);
}

void cli_note_warnings(const cli_arguments *arguments, const bmatch_context *context,
                       cli_pair *pair)
{
    bool calibrated = cli_value(arguments, "calib");
    row_warnings rows = pass_on(context, calibrated, pair);
    if (pair->figures.rig)
        check_rig(context, rows, calibrated, pair);
    double focal = arguments->settings.focal;
    if (focal > 0 && focal < SHORTEST_FOCAL * pair->figures.width)
        cli_warn(pair, "calibration", CLI_SHORT_FOCAL_WARNING);
}

void cli_warn_of_strays(cli_pair *pair, const cli_target *target, int64_t strays)
{
    if (strays)
        cli_warn(pair, "png-scale",
                 "%" PRId64 " %s not fit KITTI's encoding, and %s unknown in %s; .npy holds any "
                 "value",
                 strays, strays == 1 ? "pixel does" : "pixels do", strays == 1 ? "is" : "are",
                 io_output_name(target->file));
}
