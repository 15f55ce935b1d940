/* The stereo kernels: against the float path, the documented formula, and each other. */
#include <limits.h>

#include "stereo-jobs.h"

typedef struct shape {
    int width, height, window, length;
} shape;

static stereo_job job_of(int seed, shape s)
{
    return random_stereo_job(seed, s.width, s.height, s.window, s.length);
}

/* The float path visits every pixel of every window, so one of the four is large at a time. */
static shape random_shape(int seed)
{
    static const int usual_windows[] = {1, 3, 3, 3, 5, 7, 9};
    static const int large_windows[] = {255, 253, 181, 129, 127, 65};
    static const int long_ranges[] = {257, 700};
    static const int short_ranges[] = {0, 0, 1, 2, 16, 17, 33, 41};
    uint64_t state = (uint64_t)seed * 0xd1342543de82ef95U;
    shape most = {70, 40, ANY_OF(&state, usual_windows), 0};
    most.length = ANY_OF(&state, short_ranges);
    switch (seed % 8) {
    case 0: most = (shape){9, 5, ANY_OF(&state, large_windows), 3}; break;
    case 1: most = (shape){24, 12, 2 * random_between(&state, 5, 24) + 1, 9}; break;
    case 2: most = (shape){90, 9, bm_min(most.window, 5), ANY_OF(&state, long_ranges)}; break;
    case 3: most = (shape){420, 8, bm_min(most.window, 3), most.length}; break;
    case 4: most = (shape){14, 260, bm_min(most.window, 5), most.length}; break;
    default: break;
    }
    most.width = random_between(&state, 1, most.width);
    most.height = random_between(&state, 1, most.height);
    return most;
}

static void check_against_float_path(const stereo_job *job, int seed)
{
    match_stereo(job);
    CHECK(bmatch_verify_stereo(job->context, &job->views[0], &job->views[1], &job->disparity) ==
              BMATCH_OK,
          "%s", bmatch_message(job->context));
    double differences = bmatch_get_figure(job->context, BMATCH_VERIFY_DIFFERENCES);
    CHECK(differences == 0, "%g in job %d: %s", differences, seed, describe_job(job));
}

static void test_random_jobs_equal_the_float_path(int count)
{
    for (int seed = 0; seed < count; seed++) {
        stereo_job job = job_of(seed, random_shape(seed));
        check_against_float_path(&job, seed);
        free_stereo_job(&job);
    }
}

static void test_aligned_pairs_equal_the_float_path(const char *method, const char *view)
{
    stereo_job job = shifted_pair(330, 130, BLOTCHES, 0);
    paint(&job.views[1], BLOTCHES, -6, 2, 1, 0);
    set_option(&job, "method", "%s", method);
    set_option(&job, "view", "%s", view);
    set_option(&job, "window", "3");
    set_option(&job, "range", "2:9");
    check_against_float_path(&job, 0);
    CHECK(bmatch_get_figure(job.context, BMATCH_VERTICAL_CORRECTION) > 1, "%s", describe_job(&job));
    free_stereo_job(&job);
}

static void test_rows_are_measured_without_a_correction(void)
{
    stereo_job job = shifted_pair(330, 130, BLOTCHES, 0);
    paint(&job.views[1], BLOTCHES, -6, 2, 1, 0);
    match_stereo(&job);
    const double corrected = bmatch_get_figure(job.context, BMATCH_VERTICAL_CORRECTION);
    set_option(&job, "align", "off");
    match_stereo(&job);
    CHECK(corrected > 1 && bmatch_get_figure(job.context, BMATCH_ROWS_APART) == corrected, "%s",
          describe_job(&job));
    free_stereo_job(&job);
}

/* Only from a quarter of a megapixel on does a level pay for leaving the coarser one's values. */
static void test_large_pairs_equal_the_float_path(int window)
{
    stereo_job job = shifted_pair(513, 512, BLOTCHES, 0);
    paint(&job.views[1], NOISE, 0, 0, 1, 0);
    set_option(&job, "window", "%d", window);
    set_option(&job, "range", "0:6");
    check_against_float_path(&job, 0);
    free_stereo_job(&job);
}

/* A slope of `rise` / 16 disparities per row shears the tiles, and runs out of the range. The grain
 * makes the finest level adapt. The least confidence brings status and confidence into the map. */
static void test_noisy_slopes_equal_the_float_path(int rise, int grain, const char *detail)
{
    uint64_t state = (uint64_t)grain;
    stereo_job job = shifted_pair(200, 135, BLOTCHES, 0);
    for (int view = 0; view < 2; view++) {
        for (int y = 0; y < job.disparity.height; y++) {
            for (int x = 0; x < job.disparity.width; x++) {
                int value = scene_at(BLOTCHES, x + view * (y - 67) * rise / 16, y) +
                            random_between(&state, -grain, grain);
                put_sample(&job.views[view], x, y, bm_clamp(value, 0, 255));
            }
        }
    }
    set_option(&job, "range", "-24:24");
    set_option(&job, "detail", "%s", detail);
    check_against_float_path(&job, rise);
    set_option(&job, "min-confidence", "60");
    check_against_float_path(&job, rise);
    free_stereo_job(&job);
}

/* The longer the range, the fewer bits are left for the fraction. */
static void test_long_ranges_equal_the_float_path(int seed)
{
    static const int lengths[] = {1022, 1023, 1024, 2047, 4500, 8191, 16383, BM_MAX_RANGE_LENGTH};
    stereo_job job =
        job_of(seed, (shape){9, 2, 1 + seed % 2 * 2, lengths[seed / 2 % BM_COUNT(lengths)]});
    check_against_float_path(&job, seed);
    free_stereo_job(&job);
}

static int clamped_sample(const bmatch_plane *view, int x, int y)
{
    return BM_ROW(const uint8_t, view,
                  bm_clamp(y, 0, view->height - 1))[bm_clamp(x, 0, view->width - 1)];
}

static int documented_disparity(const stereo_job *job, int x, int y, bool squared)
{
    const bm_options *options = &job->context->resolved;
    const int reach = options->window / 2;
    int64_t least = INT64_MAX;
    int best = INT_MIN;
    for (int d = options->range.min; d <= options->range.max; d++) {
        int64_t cost = 0;
        for (int j = -reach; j <= reach; j++) {
            for (int i = -reach; i <= reach; i++) {
                int difference = clamped_sample(&job->views[0], x + i, y + j) -
                                 clamped_sample(&job->views[1], x + i - d, y + j);
                cost += squared ? difference * difference : abs(difference);
            }
        }
        if (cost < least) {
            least = cost;
            best = d;
        }
    }
    return best;
}

static void test_raw_blocks_follow_the_formula(int seed)
{
    const shape s = random_shape(seed);
    const bool squared = seed / 8 % 2;
    uint64_t state = (uint64_t)seed * 0x9e3779b97f4a7c15U;
    stereo_job job = new_stereo_job(BMATCH_U8, BMATCH_U8, s.width, s.height);
    paint_pair(&job, &state, 1, 5);
    set_option(&job, "raw", "on");
    set_option(&job, "method", "block");
    set_option(&job, "prefilter", "none");
    set_option(&job, "cost", "%s", squared ? "ssd" : "sad");
    set_option(&job, "window", "%d", s.window);
    set_option(&job, "range", "%d:%d", -s.length / 3, s.length - s.length / 3);
    match_stereo(&job);
    int wrong = 0;
    for (int y = 0; y < s.height; y++)
        for (int x = 0; x < s.width; x++)
            wrong += BM_ROW(float, &job.disparity, y)[x] !=
                     (float)documented_disparity(&job, x, y, squared);
    CHECK(wrong == 0, "%d in job %d: %s", wrong, seed, describe_job(&job));
    free_stereo_job(&job);
}

/* No result may depend on what an earlier job left in the scratch memory or the outputs. */
static void soil(const stereo_job *job, uint64_t *state)
{
    for (int i = 0; i < BM_SCRATCH_COUNT; i++) {
        const bm_buffer *buffer = &job->context->scratch[i];
        for (size_t at = 0; at < buffer->size; at += 61)
            memset((char *)buffer->data + at, random_between(state, -64, 64),
                   buffer->size - at < 61 ? buffer->size - at : 61);
    }
    paint(&job->confidence, NOISE, random_between(state, 0, 99), 0, 1, 0);
    paint(&job->states, NOISE, random_between(state, 0, 99), 0, 1, 0);
    for (int y = 0; y < job->disparity.height; y++)
        memset(BM_ROW(float, &job->disparity, y), 0x55, (size_t)job->disparity.width * 4);
}

static void test_one_answer(int seed, shape s)
{
    uint64_t state = (uint64_t)seed;
    stereo_job job = job_of(seed, s);
    set_option(&job, "isa", "c");
    match_stereo(&job);
    const uint64_t expected = hash_of_results(&job);
    for (int isa = 0; bmatch_isa_name(isa); isa++) {
        set_option(&job, "isa", "%s", bmatch_isa_name(isa));
        set_option(&job, "threads", "%d", s.height > 40 ? 1 + (seed + isa) % 3 : 1);
        soil(&job, &state);
        match_stereo(&job);
        CHECK(hash_of_results(&job) == expected, "job %d: %s", seed, describe_job(&job));
    }
    free_stereo_job(&job);
}

/* The argument multiplies the number of jobs, for a longer search. */
int main(int argc, char **argv)
{
    static const shape odd_shapes[] = {
        {1, 1, 3, 0},     {1, 1, 255, 700}, {22, 8, 3, 0},    {22, 8, 9, 17},  {1000, 3, 3, 257},
        {3, 400, 5, 17},  {59, 61, 3, 0},   {60, 60, 3, 33},  {61, 59, 7, 1},  {63, 65, 3, 64},
        {64, 64, 17, 17}, {65, 63, 1, 65},  {121, 33, 75, 9}, {341, 70, 3, 0}, {129, 9, 3, 700}};
    const int effort = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    test_random_jobs_equal_the_float_path(160 * effort);
    test_aligned_pairs_equal_the_float_path("sgm", "left");
    test_aligned_pairs_equal_the_float_path("block", "right");
    test_large_pairs_equal_the_float_path(3);
    test_large_pairs_equal_the_float_path(1);
    test_noisy_slopes_equal_the_float_path(7, 4, "fine");
    test_noisy_slopes_equal_the_float_path(-3, 40, "fine");
    test_noisy_slopes_equal_the_float_path(-11, 20, "coarse");
    for (int seed = 0; seed < 16 * effort; seed++)
        test_long_ranges_equal_the_float_path(seed);
    for (int seed = 0; seed < 32 * effort; seed++)
        test_raw_blocks_follow_the_formula(seed);
    for (int seed = 0; seed < 4 * BM_COUNT(odd_shapes) * effort; seed++)
        test_one_answer(seed, odd_shapes[seed % BM_COUNT(odd_shapes)]);
    for (int seed = 0; seed < 40 * effort; seed++)
        test_one_answer(seed, random_shape(seed));
    test_rows_are_measured_without_a_correction();
    return checks_done();
}
