/* One run of bmatch_bench: what its parts for the CPU and for the GPU share. */
#ifndef BM_BENCH_SESSION_H
#define BM_BENCH_SESSION_H

#include "base/context.h"
#include "bench/job.h"

/* How a plane holds pixels. */
enum bm_elements {
    BM_FLOATS,
    BM_HALVES,
    BM_HALF_PAIRS, /* the two from each pixel on, over 16 so that short sums cannot overflow */
    BM_BYTE_WORDS  /* the four from each pixel on */
};

typedef struct bm_session {
    bmatch_context *context;
    const bmatch_plane *images[2];
    bm_bench_job job; /* in host memory */
    int pad_x, pad_y;
    bmatch_plane expected; /* the winners of this back end's naive form */
    bmatch_plane result;   /* of the library's own call */
    bmatch_timing_callback *report;
    void *user;
} bm_session;

/* Makes job.frames hold the images, and sets the winners to a value that no search gives. */
void bm_prepare_frames(bm_session *session, int elements);

/* Does the work once and returns its time, or a negative number after an error. */
typedef double bm_timed_function(void *work);

/* The median of as many runs as fit in a moment; negative after an error. */
double bm_median_ms(bm_timed_function *run, void *work);

/* Compares job.winners with the naive form's, and reports. */
void bm_report_timing(bm_session *session, int backend, int form, const char *variant, double ms,
                      double occupancy);

/* Times bmatch_stereo or bmatch_motion on the same job, which writes `result`. */
bmatch_status bm_time_library(bm_session *session, int backend, const bmatch_plane images[2],
                              const bmatch_plane *result, double *ms);

/* Reports that time, with the winners taken from session->result. */
void bm_report_library(bm_session *session, int backend, double ms);

#endif
