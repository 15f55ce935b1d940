/* The motion kernels in plain C against the definition. tests/checkasm holds the others to those.
 */
#include "motion-jobs.h"
#include "motion/cpu/backend.h"
#include "motion/rules.h"

enum { JOBS = 160 };

static int byte_at(const bmatch_plane *plane, int x, int y, int byte)
{
    x = bm_clamp(x, 0, plane->width - 1) * bm_pixel_size(plane->format);
    return BM_ROW(const uint8_t, plane, bm_clamp(y, 0, plane->height - 1))[x + byte];
}

static int shrunk(const bmatch_plane *finer, int x, int y)
{
    static const int weights[4] = {1, 3, 3, 1};
    int sum = 32;
    for (int i = 0; i < 16; i++)
        sum += weights[i % 4] * weights[i / 4] *
               byte_at(finer, 2 * x - 1 + i % 4, 2 * y - 1 + i / 4, 0);
    return sum / 64;
}

static bool texture_is_right(const bm_motion_level *level, int x, int y)
{
    bool right = true;
    for (int byte = 0; byte < 4; byte++) {
        bm_vector offset = bm_texture_offset(byte);
        int other = byte_at(level->luma, x + offset.x, y + offset.y, 0);
        right &= byte_at(level->texture, x, y, byte) ==
                 bm_texture_byte(byte_at(level->luma, x, y, 0), other);
    }
    return right;
}

static bool flow_is_right(const bm_motion_job *job, int x, int y)
{
    const float *found = BM_ROW(const float, &job->flow, y) + 2 * x;
    const bm_vector block = bm_block_vector(job, x, y);
    return found[0] * BM_PIXEL == (float)block.x && found[1] * BM_PIXEL == (float)block.y;
}

/* The stages left out are checked against the float path, or are the shared rules themselves. */
static bool pixel_is_right(const bm_motion_job *job, const bm_motion_step *step, int x, int y)
{
    const bm_motion_level *level = &job->levels[step->level];
    switch (step->stage) {
    case BM_MOTION_PYRAMID: return byte_at(level->luma, x, y, 0) == shrunk(level[-1].luma, x, y);
    case BM_MOTION_TEXTURE: return texture_is_right(level, x, y);
    case BM_MOTION_PREDICT:
        return job->predicted.format != BMATCH_U8 ||
               byte_at(&job->predicted, x, y, 0) ==
                   bm_predict_sample(job, x, y, bm_block_vector(job, x, y));
    case BM_MOTION_RAW_FLOW: return flow_is_right(job, x, y);
    default: return true;
    }
}

static void check_definition(const bm_motion_job *job, const bm_motion_step *step)
{
    const bmatch_plane *luma = job->levels[step->level].luma;
    int wrong = 0;
    for (int y = 0; y < luma->height; y++)
        for (int x = 0; x < luma->width; x++)
            wrong += !pixel_is_right(job, step, x, y);
    CHECK(wrong == 0, "stage %d, %d pixels of %dx%d", step->stage, wrong, luma->width,
          luma->height);
}

static void check_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    bm_cpu_motion_backend.run(backend, job, step);
    check_definition(job, step);
}

static void check_job(const test_job *test)
{
    const bm_motion_backend checking = {bm_cpu_motion_backend.sample_range, check_step};
    bm_motion_job job;
    bm_cpu_motion cpu = {.job = &job, .isa = BM_ISA_C, .threads = 1};
    bm_buffer buffer = {0};
    bm_begin_job(test->context);
    bm_plan_motion(test->context, &job, &test->a, &test->b, &test->vectors, test->context->extras);
    if (bm_lay_out(test->context, &buffer, bm_lay_out_cpu_motion, &cpu) != BMATCH_OK)
        abort();
    memset(buffer.data, 0xaa, buffer.size); /* reading what no step wrote will show */
    bm_run_motion(&job, &checking, &cpu);
    bm_release(&buffer);
}

int main(void)
{
    for (int seed = 0; seed < JOBS; seed++) {
        test_job job = seed % 16 ? random_job((uint64_t)seed, 150, 70, 20)
                                 : random_job((uint64_t)seed, 70, 30, 300);
        if (seed % 5 < 3)
            bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
        check_job(&job);
        free_job(&job);
    }
    return checks_done();
}
