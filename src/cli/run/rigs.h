/* The calibration that the options give, and a rig for each size of image met so far. */
#ifndef BM_CLI_RUN_RIGS_H
#define BM_CLI_RUN_RIGS_H

#include <pthread.h>

#include "cli/arguments.h"
#include "rig/rig.h"

/* Start from CLI_NO_RIGS. */
typedef struct cli_rigs {
    camera_calibration *calibration; /* NULL without one */
    pthread_mutex_t lock;
    struct cli_sized_rig *prepared;
} cli_rigs;

#define CLI_NO_RIGS ((cli_rigs){.lock = PTHREAD_MUTEX_INITIALIZER})

cli_exit cli_load_calibration(const cli_arguments *arguments, const char *left_input,
                              cli_rigs *rigs);

/* For any thread. NULL on failure. `name` is the image's, for messages. */
const camera_rig *cli_rig_for(cli_rigs *rigs, int width, int height, const char *name,
                              io_error *error);

void cli_free_rigs(cli_rigs *rigs);

#endif
