/* The tile loop, and the OpenMP team that helps with it. */
#ifndef BM_BASE_TILES_H
#define BM_BASE_TILES_H

#include "bmatch.h"

/* `worker` is below the thread count and differs between tiles that run at once: it picks the
 * tile's private buffer. A tile writes only its own outputs, so the order never shows. */
typedef void bm_tile_function(void *job, int tile, int worker);

/* Runs tiles 0 to count - 1 on at most `threads` threads and returns when all are done. Outside
 * bm_lead_team, the calling thread runs them alone. */
void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job);

/* Calls `lead` on this thread, with the context's team standing by for all the tile loops in it. A
 * loop then waits only for tiles, never for a thread that another process keeps off its core. The
 * team starts at its first loop, and sleeps between jobs. */
bmatch_status bm_lead_team(bmatch_context *context,
                           bmatch_status (*lead)(bmatch_context *context, void *job), void *job);

/* Ends the context's threads. */
void bm_dismiss_team(bmatch_context *context);

#endif
