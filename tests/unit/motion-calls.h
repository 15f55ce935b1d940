/* The library's calls on a test_job. */
#ifndef BM_TESTS_MOTION_CALLS_H
#define BM_TESTS_MOTION_CALLS_H

#include <math.h>

#include "motion-jobs.h"

static inline bmatch_status try_match(const test_job *job)
{
    return bmatch_motion(job->context, &job->a, &job->b, &job->vectors);
}

static inline bmatch_status try_verify(const test_job *job)
{
    return bmatch_verify_motion(job->context, &job->a, &job->b, &job->vectors);
}

static inline void match(const test_job *job)
{
    CHECK(try_match(job) == BMATCH_OK, "%s", bmatch_message(job->context));
}

static inline double figure(const test_job *job, bmatch_figure which)
{
    return bmatch_get_figure(job->context, which);
}

/* NaN if verifying fails. */
static inline double differences(const test_job *job)
{
    return try_verify(job) == BMATCH_OK ? figure(job, BMATCH_VERIFY_DIFFERENCES) : (double)NAN;
}

/* Of the job's planes, and of the figures of its last match. */
static inline uint64_t hash_match(const test_job *job)
{
    uint64_t hash = hash_plane(hash_plane(0, &job->vectors), &job->costs);
    for (bmatch_figure which = BMATCH_RANGE_MIN; which <= BMATCH_CAMERA_INLIERS; which++)
        hash = hash_bytes(hash, &(double){figure(job, which)}, sizeof(double));
    return hash_plane(hash_plane(hash, &job->flow), &job->predicted);
}

static inline void check_refused(const test_job *job, bmatch_status status, const char *words)
{
    const char *message = bmatch_message(job->context);
    CHECK(status == BMATCH_ERROR_ARGUMENT && strstr(message, words), "'%s' lacks '%s'", message,
          words);
}

#endif
