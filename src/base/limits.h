/* The share of the machine that this process may use. */
#ifndef BM_BASE_LIMITS_H
#define BM_BASE_LIMITS_H

#include <stdint.h>

/* Bytes: the physical memory, or the cgroup's limit where that is less. */
uint64_t bm_memory_limit(void);

/* Lets the calling thread, and those that it starts, run on all of OpenMP's places. Only for
 * threads that are bmatch's own. */
void bm_unbind_thread(void);

/* The size of a team that the calling thread can start: `wanted`, unless a limit on processes or
 * on addresses leaves no room for so many. */
int bm_startable_threads(int wanted);

#endif
