/* The dense outputs of bmatch_motion and their float path, as a caller sees them. */
#include "base/context.h"
#include "flow-jobs.h"
#include "motion-calls.h"

static const bmatch_extra extras[] = {BMATCH_FLOW, BMATCH_FLOW_STATUS, BMATCH_BACKWARD_FLOW};
enum { FLOW, STATUS, BACKWARD, OUTPUTS };

static const bmatch_plane *output(const dense_job *dense, int index)
{
    return index == FLOW ? &dense->job.flow : index == STATUS ? &dense->status : &dense->backward;
}

static void attach(const dense_job *dense, int index, const bmatch_plane *plane)
{
    bmatch_attach(dense->job.context, extras[index], plane);
}

/* With all three outputs attached. */
static dense_job moving_scene(int width, int height, const char *detail)
{
    uint64_t state = 5;
    const test_job job = new_job(BMATCH_U8, BMATCH_U8, width, height, 16);
    set_text(job.context, "detail", detail);
    set_number(job.context, "radius", 20);
    paint_moving_scene(&job, &state);
    return with_dense_outputs(job);
}

static uint64_t hash_outputs(const dense_job *dense)
{
    return hash_plane(hash_plane(hash_plane(0, &dense->job.flow), &dense->status),
                      &dense->backward);
}

static void check_equals_the_float_path(const dense_job *dense, int seed)
{
    const test_job *job = &dense->job;
    match(job);
    CHECK(differences(job) == 0, "job %d, %dx%d: %g", seed, job->a.width, job->a.height,
          figure(job, BMATCH_VERIFY_DIFFERENCES));
    CHECK(figure(job, BMATCH_VERIFY_PIXELS) == OUTPUTS * job->a.width * job->a.height &&
              figure(job, BMATCH_VERIFY_COMPARED) == job->costs.width * job->costs.height,
          "job %d", seed);
}

/* With a radius given, the float path searches all of it for each block, as far as the frame goes.
 * So the larger frames keep the default. */
static void test_random_jobs_equal_the_float_path(void)
{
    for (int seed = 0; seed < 120; seed++) {
        const bool large = seed % 5 == 0;
        dense_job dense = large ? random_dense_job((uint64_t)seed, 260, 160)
                                : random_dense_job((uint64_t)seed, 44, 30);
        if (large && dense.job.context->options.radius > 7) {
            set_number(dense.job.context, "radius", -1);
            set_text(dense.job.context, "prefilter", "none");
        }
        set_number(dense.job.context, "threads", 1 + seed % 3);
        check_equals_the_float_path(&dense, seed);
        free_dense_job(&dense);
    }
}

static void test_small_and_thin_frames_equal_the_float_path(const char *detail)
{
    static const bm_vector sizes[] = {{1, 1}, {2, 1},   {1, 2},   {3, 3},   {4, 4},  {5, 9},
                                      {8, 8}, {300, 1}, {1, 300}, {129, 2}, {3, 257}};
    for (int i = 0; i < 2 * BM_COUNT(sizes); i++) {
        dense_job dense = moving_scene(sizes[i / 2].x, sizes[i / 2].y, detail);
        set_number(dense.job.context, "radius", i % 2 ? 1024 : 0);
        check_equals_the_float_path(&dense, i);
        free_dense_job(&dense);
    }
}

static void test_one_answer(void)
{
    for (int seed = 3; seed < 7; seed++) {
        dense_job dense = random_dense_job((uint64_t)seed, 600, 400);
        bmatch_context *context = dense.job.context;
        match(&dense.job);
        const uint64_t expected = hash_outputs(&dense);
        for (int isa = 0; bmatch_isa_name(isa); isa++) {
            set_text(context, "isa", bmatch_isa_name(isa));
            set_number(context, "threads", 7 - isa);
            poison(&context->scratch[BM_SCRATCH_MATCH], (uint64_t)seed + (uint64_t)isa);
            match(&dense.job);
            CHECK(hash_outputs(&dense) == expected, "job %d on %s", seed, bmatch_isa_name(isa));
        }
        free_dense_job(&dense);
    }
}

/* The gaps between the rows too. */
static size_t bytes_of(const bmatch_plane *plane)
{
    return (size_t)(plane->stride * (plane->height - 1) +
                    (ptrdiff_t)plane->width * bm_pixel_size(plane->format));
}

static void wipe(const bmatch_plane *plane) { memset(plane->data, 0xa5, bytes_of(plane)); }

/* How many bytes have changed since the wipe, from that column on. */
static int written_from(const bmatch_plane *plane, int column)
{
    int count = 0;
    for (size_t i = 0; i < bytes_of(plane); i++)
        count += (ptrdiff_t)i % plane->stride >= (ptrdiff_t)column * bm_pixel_size(plane->format) &&
                 ((const uint8_t *)plane->data)[i] != 0xa5;
    return count;
}

static void test_nothing_is_written_beyond_a_row(const char *detail)
{
    for (int width = 1; width < 140; width += 1 + width / 8) {
        dense_job dense = moving_scene(width, 5, detail);
        for (int isa = 0; bmatch_isa_name(isa); isa++) {
            set_text(dense.job.context, "isa", bmatch_isa_name(isa));
            for (int i = 0; i < OUTPUTS; i++)
                wipe(output(&dense, i));
            match(&dense.job);
            for (int i = 0; i < OUTPUTS; i++)
                CHECK(written_from(output(&dense, i), width) == 0, "output %d, width %d, %s", i,
                      width, bmatch_isa_name(isa));
        }
        free_dense_job(&dense);
    }
}

static void test_each_output_alone(const char *detail)
{
    dense_job dense = moving_scene(90, 70, detail);
    match(&dense.job);
    uint64_t expected[OUTPUTS];
    for (int i = 0; i < OUTPUTS; i++)
        expected[i] = hash_plane(0, output(&dense, i));
    for (int alone = 0; alone < OUTPUTS; alone++) {
        for (int i = 0; i < OUTPUTS; i++) {
            wipe(output(&dense, i));
            attach(&dense, i, i == alone ? output(&dense, i) : NULL);
        }
        match(&dense.job);
        CHECK(hash_plane(0, output(&dense, alone)) == expected[alone], "%s, %d", detail, alone);
        CHECK(differences(&dense.job) == 0 && figure(&dense.job, BMATCH_VERIFY_PIXELS) == 90 * 70,
              "%s, %d", detail, alone);
    }
    free_dense_job(&dense);
}

static void test_backward_is_the_flow_of_the_exchanged_frames(void)
{
    for (int seed = 0; seed < 24; seed++) {
        dense_job dense = random_dense_job((uint64_t)seed, 120, 80);
        test_job *job = &dense.job;
        attach(&dense, STATUS, NULL);
        set_text(job->context, "raw", seed % 4 ? "off" : "on");
        match(job);
        const uint64_t backward = hash_plane(0, &dense.backward), forward = hash_match(job);
        attach(&dense, BACKWARD, NULL);
        match(job);
        CHECK(hash_match(job) == forward, "job %d: the other results changed", seed);
        bmatch_attach(job->context, BMATCH_PREDICTED, NULL);
        CHECK(bmatch_motion(job->context, &job->b, &job->a, &job->vectors) == BMATCH_OK &&
                  hash_plane(0, &job->flow) == backward,
              "job %d", seed);
        free_dense_job(&dense);
    }
}

static void test_the_jobs_leave_each_others_planes_alone(void)
{
    dense_job dense = moving_scene(60, 40, "fine");
    const test_job *job = &dense.job;
    const bmatch_plane bytes = new_plane(BMATCH_U8, 60, 40), map = new_plane(BMATCH_F32, 60, 40);
    wipe(&bytes);
    bmatch_attach(job->context, BMATCH_CONFIDENCE, &bytes);
    bmatch_attach(job->context, BMATCH_PIXEL_STATE, &bytes);
    match(job);
    CHECK(differences(job) == 0 && written_from(&bytes, 0) == 0, "motion");
    const uint64_t expected = hash_outputs(&dense);
    bmatch_attach(job->context, BMATCH_CONFIDENCE, NULL);
    CHECK(bmatch_stereo(job->context, &job->a, &job->b, &map) == BMATCH_OK &&
              hash_outputs(&dense) == expected,
          "stereo");
    free(bytes.data);
    free(map.data);
    free_dense_job(&dense);
}

static void test_verify_notices_one_pixel(const char *detail, bool raw)
{
    dense_job dense = moving_scene(50, 37, detail);
    const test_job *job = &dense.job;
    set_text(job->context, "raw", raw ? "on" : "off");
    attach(&dense, STATUS, raw ? NULL : &dense.status);
    match(job);
    CHECK(differences(job) == 0, "%s, raw %d", detail, raw);
    BM_ROW(float, &job->flow, 36)[2 * 49 + 1] += 1.0F / 1024;
    CHECK(differences(job) == 1, "%s, raw %d: the flow", detail, raw);
    BM_ROW(float, &dense.backward, 0)[0] = NAN;
    CHECK(differences(job) == 2, "%s, raw %d: the backward flow", detail, raw);
    BM_ROW(uint8_t, &dense.status, 20)[49] ^= 1;
    CHECK(differences(job) == 3 - raw, "%s, raw %d: the status", detail, raw);

    static const float wild[] = {NAN, INFINITY, -1e30F, 0.3F};
    for (int i = 0; i < BM_COUNT(wild); i++)
        BM_ROW(float, &job->vectors, i % 2)[i] = wild[i];
    CHECK(differences(job) >= 5, "%s, raw %d: wild block vectors", detail, raw);

    for (int i = 0; i < OUTPUTS; i++)
        attach(&dense, i, NULL);
    CHECK(differences(job) > 0 && figure(job, BMATCH_VERIFY_PIXELS) == 0, "%s", detail);
    free_dense_job(&dense);
}

/* NaN unless all of them agree. */
static double pixels_compared(const test_job *job)
{
    return differences(job) == 0 ? figure(job, BMATCH_VERIFY_PIXELS) : (double)NAN;
}

static void test_refusals(int index)
{
    dense_job dense = moving_scene(40, 20, "fine");
    const test_job *job = &dense.job;
    const bmatch_plane right = *output(&dense, index), other = new_plane(right.format, 40, 20);
    bmatch_plane narrow = right, low = right, words = right, on_device = right;
    narrow.width--;
    low.height--;
    words.format = BMATCH_U32;
    on_device.memory = BMATCH_DEVICE;
    const bmatch_plane *const unfit[] = {&narrow, &low, &words};
    for (int i = 0; i < BM_COUNT(unfit); i++) {
        attach(&dense, index, &right);
        match(job);
        attach(&dense, index, unfit[i]);
        check_refused(job, try_verify(job), "must be");
        check_refused(job, try_match(job), "must be");
    }

    attach(&dense, index, NULL);
    match(job);
    const double others = pixels_compared(job);
    attach(&dense, index, &right);
    CHECK(pixels_compared(job) == others, "output %d attached after the match is left out", index);
    match(job);
    CHECK(pixels_compared(job) == others + right.width * right.height, "output %d counts", index);
    attach(&dense, index, &other);
    CHECK(pixels_compared(job) == others, "another output %d is left out", index);
    attach(&dense, index, &on_device);
    CHECK(pixels_compared(job) == others, "output %d in device memory is left out", index);
    attach(&dense, index, &right);
    CHECK(differences(job) == 0, "output %d attached again", index);

    set_text(job->context, "raw", "on");
    check_refused(job, try_match(job), "raw");
    free(other.data);
    free_dense_job(&dense);
}

int main(void)
{
    test_random_jobs_equal_the_float_path();
    test_one_answer();
    for (int i = 0; i < 2; i++) {
        const char *detail = i ? "coarse" : "fine";
        test_small_and_thin_frames_equal_the_float_path(detail);
        test_nothing_is_written_beyond_a_row(detail);
        test_each_output_alone(detail);
        test_verify_notices_one_pixel(detail, false);
        test_verify_notices_one_pixel(detail, true);
    }
    test_backward_is_the_flow_of_the_exchanged_frames();
    test_the_jobs_leave_each_others_planes_alone();
    for (int index = 0; index < OUTPUTS; index++)
        test_refusals(index);
    return checks_done();
}
