#include "cli/run/warnings.h"

#include <inttypes.h>
#include <string.h>

static const char GPU_FALLBACK[] = "gpu-fallback";

void cli_note_warnings(cli_worker *worker, cli_pair *pair)
{
    const char *code;
    for (int i = 0; (code = bmatch_warning_code(worker->context, i)); i++) {
        const char *text = bmatch_warning_text(worker->context, i);
        if (strcmp(code, GPU_FALLBACK) == 0)
            io_append_string(&worker->gpu_warning, text);
        else
            cli_warn(pair, code, "%s", text);
    }
}

void cli_warn_of_gpu(const cli_worker *worker, cli_pair *pair)
{
    if (worker->gpu_warning.size && !pair->rehearsal &&
        !atomic_exchange(&worker->run->warned_of_gpu, true))
        cli_warn(pair, GPU_FALLBACK, "%s", io_string_of(&worker->gpu_warning));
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
