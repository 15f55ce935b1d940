/* A run of stereo or motion, for a lone pair and a batch alike.
 *
 *     feed      takes the next pair that needs work, and reads its frames if they are a video's
 *     worker    decodes, matches and encodes it; several do so at once, each with a context
 *     delivery  gives the files their names, and prints and streams the rest, in order
 *
 * The pipeline drives the three, and a job says what matching and encoding mean. */
#ifndef BM_CLI_RUN_RUN_H
#define BM_CLI_RUN_RUN_H

#include <stdatomic.h>

#include "cli/run/log.h"
#include "cli/run/pair.h"
#include "cli/run/selection.h"
#include "io/preview.h"

typedef struct cli_worker cli_worker;

/* On failure, `match` and `write` return false and leave the reason in the pair's error. */
typedef struct cli_job {
    const char *input_keys[2]; /* for JSON */
    const char *unit;          /* what --verify compares */
    bool (*match)(cli_worker *worker, cli_pair *pair);
    bool (*write)(cli_worker *worker, cli_pair *pair, cli_target *target);
    void (*describe)(const cli_worker *worker, const cli_pair *pair, io_text *json);
} cli_job;

/* One scale for all previews, and one for all grey pictures: from --range or --radius, or else from
 * the inputs' first good pair, whether or not this process writes that pair. So shards and resumed
 * runs agree. */
typedef struct cli_preview_scale {
    bool pending; /* only while a single thread works */
    io_colour_scale disparity, grey;
    float motion;
} cli_preview_scale;

typedef struct cli_run {
    const cli_job *job;
    const cli_arguments *arguments;
    const cli_settings *settings;
    int threads;
    cli_inputs inputs;
    cli_selection selection;
    cli_outputs outputs;
    bool kept[CLI_MAX_OUTPUTS];    /* gathered outputs that --skip-existing leaves alone */
    cli_log logs[CLI_MAX_OUTPUTS]; /* by output */
    io_paths guarded;              /* see cli_check_collisions */
    bmatch_rig *rig;               /* or NULL */
    cli_preview_scale scale;
    atomic_bool warned_of_gpu;
} cli_run;

cli_exit cli_run_job(const cli_job *job, const cli_arguments *arguments);

#endif
