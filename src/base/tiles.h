/* The tile loop: the one place with OpenMP. */
#ifndef BM_BASE_TILES_H
#define BM_BASE_TILES_H

#include <stdbool.h>

/* `worker` is below the thread count and differs between tiles that run at once: it picks the
 * tile's private buffer. A tile writes only its own outputs, so the order never shows. */
typedef void bm_tile_function(void *job, int tile, int worker);

/* Runs tiles 0 to count - 1 on at most `threads` threads and returns when all are done. */
void bm_run_tiles(int threads, int count, bm_tile_function *run, void *job);

/* Calls `lead` on this thread, with one team standing by for all the tile loops in it. A loop then
 * waits only for tiles, never for a thread that another process keeps off its core. With
 * `dismiss`, the threads end afterwards instead of spinning in wait for the next job. */
void bm_lead_team(int threads, bool dismiss, void (*lead)(void *job), void *job);

#endif
