/* bmatch_motion and bmatch_verify_motion, as a caller sees them. */
#include <math.h>

#include "base/context.h"
#include "motion-calls.h"

static test_job shifted_scene(int format, int width, int height, enum fill fill, int dx, int dy)
{
    test_job job = new_job(format, format, width, height, 16);
    paint(&job.a, fill, 0, 0, 1, 0);
    paint(&job.b, fill, dx, dy, 1, 0);
    return job;
}

static void test_random_jobs_equal_the_float_path(void)
{
    for (int seed = 0; seed < 300; seed++) {
        uint64_t bits = (uint64_t)seed;
        test_job job = seed % 10 == 0   ? random_job(bits, 30, 20, 1024)
                       : seed % 10 == 1 ? random_job(bits, 100, 40, 18)
                       : seed % 10 == 3 ? random_job(bits, 330, 170, 2)
                                        : random_job(bits, 100, 70, 6);
        match(&job);
        CHECK(differences(&job) == 0, "job %d", seed);
        CHECK(figure(&job, BMATCH_VERIFY_COMPARED) == job.costs.width * job.costs.height, "job %d",
              seed);
        free_job(&job);
    }
}

static uint64_t hash_of_match(const test_job *job)
{
    match(job);
    return hash_match(job);
}

static void test_one_answer(void)
{
    for (int seed = 3; seed < 8; seed++) {
        test_job job = random_job((uint64_t)seed, 700, 500, 9);
        bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
        uint64_t expected = hash_of_match(&job);
        for (int isa = 0; bmatch_isa_name(isa); isa++) {
            set_text(job.context, "isa", bmatch_isa_name(isa));
            set_number(job.context, "threads", 2 + isa);
            CHECK(hash_of_match(&job) == expected, "job %d on %s", seed, bmatch_isa_name(isa));
        }
        free_job(&job);
    }
}

static void test_flow_leaves_the_blocks_alone(const char *search)
{
    test_job job = shifted_scene(BMATCH_U8, 90, 70, BLOTCHES, 7, 3);
    set_text(job.context, "search", search);
    match(&job);
    uint64_t alone = hash_plane(0, &job.vectors);
    bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
    match(&job);
    CHECK(hash_plane(0, &job.vectors) == alone, "%s", search);

    const bm_buffer scratch = job.context->scratch[BM_SCRATCH_MATCH];
    memset(scratch.data, 0xa5, scratch.size);
    match(&job);
    CHECK(job.context->scratch[BM_SCRATCH_MATCH].data == scratch.data, "%s allocated again",
          search);
    CHECK(hash_plane(0, &job.vectors) == alone, "%s", search);
    free_job(&job);
}

static void test_verify_notices(const char *search)
{
    static const float wrong_vectors[] = {1, 3.25F, 3.01F, 1e9F, NAN};
    test_job job = shifted_scene(BMATCH_U8, 48, 32, NOISE, 3, -2);
    set_text(job.context, "search", search);
    set_number(job.context, "radius", 4);
    match(&job);
    CHECK(differences(&job) == 0, "%s", search);
    CHECK(isnan(figure(&job, BMATCH_VERIFY_COST_RATIO)) == (strcmp(search, "full") == 0), "%s",
          search);
    CHECK(figure(&job, BMATCH_VERIFY_RADIUS) == 4, "%s", search);
    BM_ROW(uint32_t, &job.costs, 0)[0]++;
    CHECK(differences(&job) == 1, "%s with a wrong cost", search);
    for (int i = 0; i < BM_COUNT(wrong_vectors); i++) {
        BM_ROW(float, &job.vectors, 1)[2] = wrong_vectors[i];
        CHECK(differences(&job) == 2, "%s with dx = %g", search, (double)wrong_vectors[i]);
    }
    free_job(&job);
}

/* Of the cells of that size which stay in view, the share with another vector. */
static double share_wrong(const test_job *job, const bmatch_plane *vectors, int size, int dx,
                          int dy)
{
    int seen = 0;
    int wrong = 0;
    for (int y = bm_divide_up(bm_max(-dy, 0), size);
         (y + 1) * size + bm_max(dy, 0) <= job->a.height; y++) {
        for (int x = bm_divide_up(bm_max(-dx, 0), size);
             (x + 1) * size + bm_max(dx, 0) <= job->a.width; x++) {
            const float *v = BM_ROW(const float, vectors, y) + 2 * x;
            wrong += !(fabsf(v[0] - (float)dx) + fabsf(v[1] - (float)dy) < 0.25F);
            seen++;
        }
    }
    return (double)wrong / seen;
}

static void test_fast_search_follows(int dx, int dy, double gain, int offset)
{
    test_job job = shifted_scene(BMATCH_U8, 320, 200, BLOTCHES, 0, 0);
    paint(&job.b, BLOTCHES, dx, dy, gain, offset);
    bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
    match(&job);
    CHECK(share_wrong(&job, &job.vectors, 16, dx, dy) == 0, "(%d, %d), gain %g", dx, dy, gain);
    CHECK(share_wrong(&job, &job.flow, 1, dx, dy) < 0.01, "(%d, %d), gain %g", dx, dy, gain);
    CHECK(figure(&job, BMATCH_GLOBAL_DX) == dx && figure(&job, BMATCH_GLOBAL_DY) == dy, "(%d, %d)",
          dx, dy);
    CHECK(figure(&job, BMATCH_SCENE_CUT) == 0, "(%d, %d), gain %g", dx, dy, gain);
    free_job(&job);
}

static void test_figures(void)
{
    test_job job = shifted_scene(BMATCH_U8, 100, 70, BLOTCHES, 0, 0);
    match(&job);
    CHECK(isinf(figure(&job, BMATCH_PSNR)), "%g for one frame twice", figure(&job, BMATCH_PSNR));
    CHECK(hash_plane(0, &job.predicted) == hash_plane(0, &job.a), "one frame twice");
    CHECK(figure(&job, BMATCH_RANGE_MAX) == 48 && figure(&job, BMATCH_RANGE_MIN) == -48,
          "the radius");

    paint(&job.b, NOISE, 0, 0, 1, 0);
    match(&job);
    CHECK(figure(&job, BMATCH_SCENE_CUT) == 1, "unrelated frames");
    double squares = 0;
    for (int y = 0; y < job.a.height; y++)
        for (int x = 0; x < job.a.width; x++)
            squares +=
                pow(BM_ROW(uint8_t, &job.a, y)[x] - BM_ROW(uint8_t, &job.predicted, y)[x], 2);
    double psnr = 10 * log10(255.0 * 255 * job.a.width * job.a.height / squares);
    CHECK(fabs(figure(&job, BMATCH_PSNR) - psnr) < 1e-9, "%g, not %g", figure(&job, BMATCH_PSNR),
          psnr);
    free_job(&job);
}

static void test_deep_frames(double gain, int floor)
{
    test_job job = shifted_scene(BMATCH_U16, 80, 48, NOISE, 0, 0);
    paint(&job.a, NOISE, 0, 0, gain, floor);
    paint(&job.b, NOISE, 5, 0, gain, floor);
    match(&job);
    CHECK(share_wrong(&job, &job.vectors, 16, 5, 0) == 0, "gain %g", gain);
    job.a.width = job.predicted.width = 64;
    CHECK(hash_plane(0, &job.predicted) == hash_plane(0, &job.a), "gain %g lost bits", gain);
    free_job(&job);
}

static void test_refusals(void)
{
    test_job job = shifted_scene(BMATCH_U8, 40, 20, NOISE, 0, 0);
    check_refused(&job, try_verify(&job), "first");
    check_refused(&job, bmatch_motion(job.context, &job.a, NULL, &job.vectors), "frame B");
    check_refused(&job, bmatch_motion(job.context, &job.a, &job.b, NULL), "vectors");
    check_refused(&job, bmatch_motion(job.context, &job.a, &job.b, &job.flow), "3x2");
    job.b.height--;
    check_refused(&job, try_match(&job), "40x19");
    job.b.height++;
    for (bmatch_extra extra = BMATCH_BLOCK_COSTS; extra <= BMATCH_PREDICTED; extra++) {
        bmatch_attach(job.context, extra, &job.vectors);
        check_refused(&job, try_match(&job), "must be");
        bmatch_attach(job.context, extra, NULL);
    }
    match(&job);
    check_refused(&job, try_verify(&job), "block costs");
    free_job(&job);
}

int main(void)
{
    test_random_jobs_equal_the_float_path();
    test_one_answer();
    for (int i = 0; i < 2; i++) {
        test_flow_leaves_the_blocks_alone(i ? "full" : "fast");
        test_verify_notices(i ? "full" : "fast");
    }
    test_fast_search_follows(3, -2, 1, 0);
    test_fast_search_follows(-61, 17, 1, 0);
    test_fast_search_follows(5, 9, 1, 30);
    test_fast_search_follows(40, 0, 0.7, 0);
    test_figures();
    test_deep_frames(257, 0);
    test_deep_frames(4, 0);
    test_deep_frames(0.5, 40000);
    test_refusals();
    return checks_done();
}
