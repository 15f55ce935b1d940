/* The inside of a context, and how a pipeline reports through it. */
#ifndef BM_BASE_CONTEXT_H
#define BM_BASE_CONTEXT_H

#include <stdbool.h>

#include "base/geometry.h"
#include "base/memory.h"
#include "base/options.h"
#include "bmatch.h"

enum {
    BM_EXTRA_COUNT = BMATCH_RECTIFIED_RIGHT + 1,
    BM_FIGURE_COUNT = BMATCH_VERIFY_PIXELS + 1,
    BM_MAX_WARNINGS = 8,
    BM_TEXT_SIZE = 2048 /* a message may name several files */
};

enum bm_scratch {
    BM_SCRATCH_CONVERTED, /* the inputs as luma, and rectified */
    BM_SCRATCH_MAPS,      /* a GPU's copy of a rig's */
    BM_SCRATCH_INPUTS,    /* copies of the inputs */
    BM_SCRATCH_SURVEY,    /* a GPU's, which may run beside the match */
    BM_SCRATCH_MATCH,     /* the match; on the CPU, the survey before it */
    BM_SCRATCH_REFERENCE, /* the float path */
    BM_SCRATCH_COUNT
};

/* What the back end "auto" learns from a context's jobs on the CPU. */
typedef struct bm_cpu_history {
    double spent_ms;
    double last_estimate_ms; /* equal for jobs of one kind, size and number of threads */
    double least_ms;         /* of the jobs in a row that had this estimate */
} bm_cpu_history;

struct bmatch_context {
    bm_options options;                  /* as set */
    bm_options resolved;                 /* as the last match used them */
    bmatch_plane extras[BM_EXTRA_COUNT]; /* data is NULL where none is attached */
    bmatch_rig *rig;                     /* or NULL */
    void *stream;                        /* the caller's, or NULL */
    bm_buffer scratch[BM_SCRATCH_COUNT];

    struct bm_team *team; /* NULL until threads are first used */
    struct bm_gpu *gpu;   /* NULL until a GPU is first used */
    void (*release_gpu)(struct bm_gpu *gpu);
    bool gpu_unusable;            /* "auto" has tried the GPU and waits for another choice of it */
    int64_t expected_pairs;       /* those still to come; 0 where unknown */
    bool last_pair_was_untouched; /* by alignment; only a GPU's time depends on it */
    bm_cpu_history on_cpu;

    int last_job;                             /* the bmatch_job that `resolved` describes, or 0 */
    bmatch_plane last_extras[BM_EXTRA_COUNT]; /* as that job found them */
    double figures[BM_FIGURE_COUNT];
    struct {
        const char *code;
        char text[BM_TEXT_SIZE];
    } warnings[BM_MAX_WARNINGS];
    int warning_count;

    /* What the last motion job's dense flows started from, for the float path. */
    bm_vector camera_votes[2];     /* forward and backward */
    bmatch_plane backward_vectors; /* in BM_SCRATCH_INPUTS; no data without a backward flow */

    char message[BM_TEXT_SIZE];
    char text[BM_TEXT_SIZE]; /* the last other string handed out */
};

/* Leaves the message and returns `status`. */
__attribute__((format(printf, 3, 4))) bmatch_status
bm_fail(bmatch_context *context, bmatch_status status, const char *format, ...);

/* `code` must be a constant. */
__attribute__((format(printf, 3, 4))) void bm_warn(bmatch_context *context, const char *code,
                                                   const char *format, ...);

/* Fills in resolved.threads. */
void bm_resolve_threads(bmatch_context *context);

/* Clears the report, notes the attached planes, and copies the options to `resolved` with the
 * thread count filled in. */
void bm_begin_job(bmatch_context *context);

/* The attached plane, or NULL. */
const bmatch_plane *bm_extra(const bmatch_context *context, bmatch_extra extra);

/* Returns from the calling function unless `call` gives BMATCH_OK. */
#define BM_TRY(call)                                                                               \
    do {                                                                                           \
        bmatch_status tried_status = (call);                                                       \
        if (tried_status != BMATCH_OK)                                                             \
            return tried_status;                                                                   \
    } while (0)

#endif
