#include "cli/run/warnings.h"

#include <inttypes.h>

void cli_note_warnings(const bmatch_context *context, cli_pair *pair)
{
    const char *code;
    for (int i = 0; (code = bmatch_warning_code(context, i)); i++)
        cli_warn(pair, code, "%s", bmatch_warning_text(context, i));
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
