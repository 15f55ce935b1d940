/* The benchmark on the CPU. */
#ifndef BM_BENCH_CPU_BACKEND_H
#define BM_BENCH_CPU_BACKEND_H

#include "bench/session.h"

bmatch_status bm_bench_cpu(bm_session *session);

#endif
