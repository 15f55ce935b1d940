/* What one thread needs to decode, match and encode pairs. Its memory serves pair after pair. */
#ifndef BM_CLI_RUN_WORKER_H
#define BM_CLI_RUN_WORKER_H

#include "cli/cloud.h"
#include "cli/run/run.h"
#include "io/floats.h"

/* A plane that owns its pixels. */
typedef struct cli_canvas {
    bmatch_plane plane;
    size_t capacity;
} cli_canvas;

/* A pair as the library takes it. `images` and `masks` own nothing. */
typedef struct cli_views {
    io_image images[2];
    const bmatch_plane *masks[2]; /* or NULL */
    io_text split_colours[2];
    io_scaled scaled[2];
} cli_views;

enum { CLI_CANVAS_COUNT = 10 };

/* Start from {0}. Whatever the outcome of starting it, it must be freed. */
struct cli_worker {
    cli_run *run;
    bmatch_context *context;
    int threads;
    cli_views views;
    cli_canvas canvases[CLI_CANVAS_COUNT]; /* each job has its own names for them */
    io_picture picture;
    cli_cloud cloud;
    io_text gpu_warning; /* why its context fell back to the CPU */
};

/* May be called again, to change the worker's share of the threads and of the pairs to come. */
cli_exit cli_start_worker(cli_worker *worker, cli_run *run, int threads, int64_t pairs);

/* All but the delivery. A failure is left in the pair. */
void cli_work_on(cli_worker *worker, cli_pair *pair);

void cli_free_worker(cli_worker *worker);

/* ---- For the jobs. These leave the reason for a failure in the pair. ---- */

/* Gives a canvas undefined pixels of this shape, and returns its plane or NULL. */
const bmatch_plane *cli_prepare_canvas(cli_worker *worker, cli_pair *pair, int canvas, int format,
                                       int width, int height);

/* Attaches a canvas of that shape to the context where it is `wanted`, and detaches it if not. */
bool cli_attach_canvas(cli_worker *worker, cli_pair *pair, bmatch_extra extra, bool wanted,
                       int canvas, bmatch_plane shape);

bool cli_check_status(const cli_worker *worker, cli_pair *pair, bmatch_status status);

typedef bmatch_status cli_matcher(bmatch_context *context, const bmatch_plane *first,
                                  const bmatch_plane *second, const bmatch_plane *result);

/* Matches, takes note of figures and warnings, and with --verify runs the float path too. */
bool cli_match(cli_worker *worker, cli_pair *pair, cli_matcher *match, cli_matcher *verify,
               const bmatch_plane *const planes[3]);

#endif
