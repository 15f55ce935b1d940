#include "cli/options.h"

#include <string.h>

#include "base/arithmetic.h"
#include "bmatch.h"

enum { JOBS = CLI_STEREO | CLI_MOTION, REPORTS = CLI_EVAL | CLI_BENCH | CLI_INFO };

#define SETS(value_kind, member) .kind = (value_kind), .field = offsetof(cli_settings, member)

/* clang-format off */
static const cli_option table[] = {
    {"output", "FILE", CLI_STEREO, CLI_ON_OUTPUTS,
     "the disparity map, as .png, .pfm or .npy; repeatable; - is standard output",
     .letter = 'o', .output = CLI_RESULT},
    {"output", "FILE", CLI_MOTION, CLI_ON_OUTPUTS,
     "a vector per block as .csv, or per pixel as .flo, .npy or .png; repeatable; - is standard "
     "output", .letter = 'o', .output = CLI_RESULT},
    {"format", "EXT", JOBS, CLI_ON_OUTPUTS,
     "the format of an output without an extension, such as -", SETS(CLI_FORMAT, format)},
    {"preview", "FILE", JOBS, CLI_ON_OUTPUTS,
     "a colour picture with a legend, as .png, .jpg or .y4m", .output = CLI_PREVIEW},
    {"grey", "FILE", CLI_STEREO, CLI_ON_OUTPUTS,
     "an 8-bit picture for editors, as .png, .jpg, .pgm or .y4m: near is white, unknown is black",
     .output = CLI_GREY},
    {"preview-style", "arrows|wheel", CLI_MOTION, CLI_ON_OUTPUTS,
     "block vectors over the frame (default), or the dense field in colours",
     SETS(CLI_CHOICE, preview_style)},
    {"backward", "FILE", CLI_MOTION, CLI_ON_OUTPUTS,
     "the dense flow from B to A, as .flo, .npy or .png", .output = CLI_BACKWARD},
    {"status", "FILE", CLI_MOTION, CLI_ON_OUTPUTS,
     "an 8-bit map for the dense flow: 0 matched, 1 hidden in B, 2 leaves the frame, 3 ambiguous",
     .output = CLI_STATUS},
    {"predicted", "FILE", CLI_MOTION, CLI_ON_OUTPUTS,
     "A rebuilt from B by the vectors", .output = CLI_PREDICTED},
    {"csv-style", "plain|ffmpeg", CLI_MOTION, CLI_ON_OUTPUTS,
     "blocks on A (default), or FFmpeg's columns with blocks on B", SETS(CLI_CHOICE, csv_style)},
    {"confidence", "FILE", CLI_STEREO, CLI_ON_OUTPUTS,
     "an 8-bit map of how sure each pixel is", .output = CLI_CONFIDENCE},
    {"status", "FILE", CLI_STEREO, CLI_ON_OUTPUTS,
     "an 8-bit map of why a pixel was rejected or filled", .output = CLI_STATUS},
    {"png-scale", "S[:OFFSET]", CLI_STEREO, CLI_ON_OUTPUTS,
     "store d in a PNG as (d - OFFSET) * S (default 256, as KITTI)",
     SETS(CLI_PNG_SCALE, png_scale)},
    {"half", "", JOBS, CLI_ON_OUTPUTS, "write .npy as float16", SETS(CLI_SWITCH, half)},
    {"json", "[=FILE]", JOBS, CLI_ON_OUTPUTS,
     "a line of JSON per pair, on standard output unless FILE is given", .output = CLI_JSON},
    {"json", "[=FILE]", REPORTS, CLI_ON_OUTPUTS,
     "JSON instead of a table, on standard output unless FILE is given", .output = CLI_JSON},
    {"verify", "", JOBS, CLI_ON_OUTPUTS,
     "also run the float path; report differences and both times", SETS(CLI_SWITCH, verify)},

    {"mask", "FILE", CLI_STEREO, CLI_ON_INPUTS,
     .help = "pixels of the left view that are 0 here take no part"},
    {"mask", "FILE", CLI_EVAL, CLI_ON_INPUTS, .help = "score only the pixels that are 255 here"},
    {"right-mask", "FILE", CLI_STEREO, CLI_ON_INPUTS, .help = "the same for the right view"},
    {"split", "sbs|tb", CLI_STEREO, CLI_ON_INPUTS,
     "one input holds both views: side by side, or top and bottom", SETS(CLI_CHOICE, split)},
    {"swap", "", CLI_STEREO, CLI_ON_INPUTS, "the right view comes first", SETS(CLI_SWITCH, swap)},

    {"calib", "FILE", CLI_STEREO, CLI_ON_RIG,
     .help = "Middlebury, KITTI, OpenCV, ROS or EuRoC calibration; repeatable, left camera first"},
    {"calib-unit", "m|cm|mm", CLI_STEREO, CLI_ON_RIG,
     "the unit of the calibration's lengths", SETS(CLI_CHOICE, calib_unit)},
    {"focal", "PX", CLI_STEREO, CLI_ON_RIG,
     "the focal length of a rectified rig without a file", SETS(CLI_POSITIVE, focal)},
    {"baseline", "METRES", CLI_STEREO, CLI_ON_RIG,
     "the distance between its cameras", SETS(CLI_NUMBER, baseline)},
    {"doffs", "PX", CLI_STEREO, CLI_ON_RIG,
     "its offset: Z = focal * baseline / (d + doffs) (default 0)", SETS(CLI_NUMBER, doffs)},
    {"depth", "FILE", CLI_STEREO, CLI_ON_RIG,
     "depth: millimetres in .png, metres in .pfm or .npy", .output = CLI_DEPTH},
    {"cloud", "FILE.ply", CLI_STEREO, CLI_ON_RIG,
     "a coloured point cloud in metres", .output = CLI_CLOUD},
    {"rectified-left", "FILE", CLI_STEREO, CLI_ON_RIG,
     "the left view as it was matched", .output = CLI_RECTIFIED_LEFT},
    {"rectified-right", "FILE", CLI_STEREO, CLI_ON_RIG,
     "the right view as it was matched", .output = CLI_RECTIFIED_RIGHT},

    {"list", "FILE", JOBS, CLI_ON_BATCHES,
     .help = "a pair per line, with an optional third field for its output"},
    {"frames", "FIRST:LAST", JOBS, CLI_ON_BATCHES,
     "only these pairs, inclusive, in the outputs' numbering", SETS(CLI_FRAME_RANGE, frames)},
    {"shard", "K/N", JOBS, CLI_ON_BATCHES,
     "only part K, from 0, of N contiguous parts", SETS(CLI_SHARD, shard)},
    {"skip-existing", "", JOBS, CLI_ON_BATCHES,
     "keep the outputs that exist, and make the rest", SETS(CLI_SWITCH, skip_existing)},

    {"quiet", "", JOBS | REPORTS, CLI_ON_PROGRAM, "errors only", .letter = 'q'},
    {"help", "", JOBS | REPORTS, CLI_ON_PROGRAM, "show this help", .letter = 'h'},
    {"version", "", JOBS | REPORTS, CLI_ON_PROGRAM, .help = "show the version"},
};
/* clang-format on */

static int count_library_options(bmatch_job job)
{
    int count = 0;
    while (bmatch_describe_option(job, count, BMATCH_OPTION_NAME))
        count++;
    return count;
}

static bool get_library_option(bmatch_job job, int index, cli_option *option)
{
    const char *name = bmatch_describe_option(job, index, BMATCH_OPTION_NAME);
    if (!name)
        return false;
    *option = (cli_option){.name = name,
                           .values = bmatch_describe_option(job, index, BMATCH_OPTION_VALUES),
                           .commands = job == BMATCH_STEREO ? CLI_STEREO : CLI_MOTION,
                           .topic = strcmp(name, "depth-range") == 0 ? CLI_ON_RIG : CLI_ON_MATCHING,
                           .help = bmatch_describe_option(job, index, BMATCH_OPTION_HELP),
                           .letter = strcmp(name, "threads") == 0 ? 'j' : '\0',
                           .of_library = true};
    return true;
}

bool cli_get_option(int index, cli_option *option)
{
    if (index < BM_COUNT(table)) {
        *option = table[index];
        return true;
    }
    index -= BM_COUNT(table);
    return get_library_option(BMATCH_STEREO, index, option) ||
           get_library_option(BMATCH_MOTION, index - count_library_options(BMATCH_STEREO), option);
}
