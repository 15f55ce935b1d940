/* Allocations that fail on request. Link $(starving_sources) with $(starving_flags). */
#ifndef BM_TESTS_STARVE_H
#define BM_TESTS_STARVE_H

#include <stdbool.h>

/* Makes one allocation fail, after so many that succeed. A program starts with the number in the
 * variable STARVE_AFTER, and says on standard output when that one comes. */
void starve_after(long allocations);

/* Whether that failure has come. From here on, there is none. */
bool stop_starving(void);

#endif
