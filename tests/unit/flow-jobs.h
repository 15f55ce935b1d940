/* Seeded motion jobs with the dense outputs. */
#ifndef BM_TESTS_FLOW_JOBS_H
#define BM_TESTS_FLOW_JOBS_H

#include <math.h>

#include "base/geometry.h"
#include "motion-jobs.h"

typedef struct dense_job {
    test_job job;
    bmatch_plane status, backward;
} dense_job;

/* Takes the job over, and attaches its flow, a status and a backward flow. */
static inline dense_job with_dense_outputs(test_job job)
{
    const dense_job dense = {job, new_plane(BMATCH_U8, job.a.width, job.a.height),
                             new_plane(BMATCH_F32X2, job.a.width, job.a.height)};
    bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
    bmatch_attach(job.context, BMATCH_FLOW_STATUS, &dense.status);
    bmatch_attach(job.context, BMATCH_BACKWARD_FLOW, &dense.backward);
    return dense;
}

static inline void free_dense_job(dense_job *dense)
{
    free(dense->status.data);
    free(dense->backward.data);
    free_job(&dense->job);
}

/* Detail at every scale, under a blank sky. */
static inline int landscape_at(double x, double y, int horizon)
{
    const int column = (int)floor(x), row = (int)floor(y);
    return row < horizon
               ? 200
               : scene_at(BLOTCHES, column, row) * 3 / 4 + noise_at(column >> 5, row >> 5) / 3;
}

/* Between the frames, a landscape shifts, turns and zooms, and an object crosses it. */
static inline void paint_moving_scene(const test_job *job, uint64_t *state)
{
    const int width = job->a.width, height = job->a.height;
    const int pace = random_between(state, 0, 4),
              horizon = random_between(state, -height, height / 2);
    const double zoom = random_between(state, -100, 100) * pace / 1000.0;
    const double roll = random_between(state, -50, 50) * pace / 1000.0;
    bm_vector shifts[2]; /* of the landscape and of the object */
    for (int i = 0; i < 2; i++) {
        shifts[i].x = random_between(state, -width / 6, width / 6);
        shifts[i].y = random_between(state, -height / 6, height / 6);
    }
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane *plane = frame ? &job->b : &job->a;
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                const int u = x - width / 2, v = y - height / 2;
                const bm_vector on = {u - frame * shifts[1].x, v - frame * shifts[1].y};
                const int luma =
                    bm_abs(on.x) < width / 6 && bm_abs(on.y) < height / 5
                        ? landscape_at(on.x + 900, on.y + height, 0)
                        : landscape_at(x + frame * (zoom * u - roll * v - shifts[0].x),
                                       y + frame * (zoom * v + roll * u - shifts[0].y), horizon);
                put_sample(plane, x, y,
                           (luma + random_between(state, 0, 2)) *
                               (plane->format == BMATCH_U16 ? 16 : 1));
            }
        }
    }
}

/* Any options but "raw", on frames of at most that size. The full search keeps a short radius. */
static inline dense_job random_dense_job(uint64_t seed, int most_width, int most_height)
{
    static const int radii[] = {0, 1, 2, 7, 33, -1, -1, -1, 100, 300, 1023, 1024};
    uint64_t state = (seed + 1) * 0xd1342543de82ef95U;
    const test_job job = random_job(seed, most_width, most_height, 3);
    set_text(job.context, "raw", "off");
    set_any(&job, &state, "detail", (const char *[]){"fine", "coarse"}, 2);
    if (random_between(&state, 0, 4)) {
        set_text(job.context, "search", "fast");
        set_number(job.context, "radius", radii[random_between(&state, 0, BM_COUNT(radii) - 1)]);
    }
    if (random_between(&state, 0, 2))
        paint_moving_scene(&job, &state);
    return with_dense_outputs(job);
}

/* What earlier jobs may have left in scratch memory: noise, or words near the ends of their range.
 */
static inline void poison(const bm_buffer *memory, uint64_t seed)
{
    static const uint32_t words[] = {0x7fffffff, 0x80000000, 0x7fff7fff, 0x80008000, 0xffffffff};
    uint64_t state = seed;
    for (size_t i = 0; i < memory->size / sizeof *words; i++)
        ((uint32_t *)memory->data)[i] = seed % 3 == 0   ? random_bits(&state)
                                        : seed % 3 == 1 ? words[random_between(&state, 0, 4)]
                                                        : words[seed % 5];
}

#endif
