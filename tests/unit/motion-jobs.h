/* Seeded motion jobs. */
#ifndef BM_TESTS_MOTION_JOBS_H
#define BM_TESTS_MOTION_JOBS_H

#include "scenes.h"

typedef struct test_job {
    bmatch_context *context;
    bmatch_plane a, b, vectors, costs, flow, predicted;
} test_job;

/* With the block costs and the predicted frame attached. */
static inline test_job new_job(int format_a, int format_b, int width, int height, int block)
{
    int columns = bm_divide_up(width, block);
    int rows = bm_divide_up(height, block);
    test_job job = {bmatch_create(),
                    new_plane(format_a, width, height),
                    new_plane(format_b, width, height),
                    new_plane(BMATCH_F32X2, columns, rows),
                    new_plane(BMATCH_U32, columns, rows),
                    new_plane(BMATCH_F32X2, width, height),
                    new_plane(format_a, width, height)};
    if (!job.context)
        abort();
    set_text(job.context, "backend", "cpu");
    set_number(job.context, "threads", 1);
    set_number(job.context, "block", block);
    bmatch_attach(job.context, BMATCH_BLOCK_COSTS, &job.costs);
    bmatch_attach(job.context, BMATCH_PREDICTED, &job.predicted);
    return job;
}

static inline void free_job(test_job *job)
{
    bmatch_plane *planes[] = {&job->a,     &job->b,    &job->vectors,
                              &job->costs, &job->flow, &job->predicted};
    for (size_t i = 0; i < sizeof planes / sizeof(bmatch_plane *); i++)
        free(planes[i]->data);
    bmatch_destroy(job->context);
}

static inline void paint_randomly(const test_job *job, uint64_t *state)
{
    static const int deep_gains[] = {1, 4, 16, 257};
    const enum fill fill = (enum fill)random_between(state, 0, FILL_COUNT - 1);
    const int deep_gain = deep_gains[random_between(state, 0, 3)];
    const int deep_floor = deep_gain < 16 ? 30000 * random_between(state, 0, 1) : 0;
    for (int frame = 0; frame < 2; frame++) {
        const bmatch_plane *plane = frame ? &job->b : &job->a;
        const bool deep = plane->format == BMATCH_U16;
        const int dx = random_between(state, -4, 4);
        const int dy = random_between(state, -4, 4);
        double gain = fill == OPPOSITE                            ? frame
                      : frame && random_between(state, 0, 2) == 0 ? 0.8
                                                                  : 1;
        paint(plane, fill, dx, dy, deep ? gain * deep_gain : gain, deep ? deep_floor : 0);
    }
    for (int i = random_between(state, 0, 1) * job->b.width * job->b.height / 16; i > 0; i--) {
        int x = random_between(state, 0, job->b.width - 1);
        put_sample(&job->b, x, random_between(state, 0, job->b.height - 1), deep_floor + i % 256);
    }
}

static inline void set_any(const test_job *job, uint64_t *state, const char *name,
                           const char *const *values, int count)
{
    set_text(job->context, name, values[random_between(state, 0, count - 1)]);
}

/* Any options on frames of at most that size. */
static inline test_job random_job(uint64_t seed, int most_width, int most_height, int most_radius)
{
    static const int usual_blocks[] = {4, 8, 16, 16, 16, 32, 64};
    uint64_t state = seed * 0x9e3779b97f4a7c15U;
    int format_a = random_between(&state, 0, 3) ? BMATCH_U8 : BMATCH_U16;
    int format_b = random_between(&state, 0, 7) ? format_a : BMATCH_U8 + BMATCH_U16 - format_a;
    int width = random_between(&state, 1, seed % 8 == 1 ? 5 : most_width);
    int height = random_between(&state, 1, seed % 8 == 2 ? 5 : most_height);
    int block =
        seed % 3 ? usual_blocks[random_between(&state, 0, 6)] : random_between(&state, 4, 64);
    test_job job = new_job(format_a, format_b, width, height, block);
    paint_randomly(&job, &state);
    set_any(&job, &state, "search", (const char *[]){"fast", "full"}, 2);
    set_any(&job, &state, "cost", (const char *[]){"sad", "ssd"}, 2);
    set_any(&job, &state, "prefilter", (const char *[]){"none", "none", "sobel", "texture"}, 4);
    set_any(&job, &state, "subpixel", (const char *[]){"1", "2", "4", "8"}, 4);
    set_any(&job, &state, "raw", (const char *[]){"off", "off", "off", "on"}, 4);
    set_number(job.context, "radius", random_between(&state, 0, most_radius));
    return job;
}

#endif
