/* Code that a CPU thread runs alone, and that the threads of a GPU's thread block run together on
 * shared memory. They share the turns of BM_EACH, and all run what lies outside it. What one turn
 * writes may be read elsewhere only after bm_team_wait. cuda/team.h defines these for the GPU. */
#ifndef BM_MOTION_TEAM_H
#define BM_MOTION_TEAM_H

#include "base/arithmetic.h"

#ifndef BM_TEAM
#define BM_TEAM BM_SHARED
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the index */
#define BM_EACH(index, count) for (int index = 0; (index) < (count); (index)++)
BM_TEAM void bm_team_wait(void) {}
#endif

#endif
