/* A user's program, written for 0.1.0. It calls every function. */
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "../unit/check.h"
#include "bmatch.h"

enum { WIDTH = 96, HEIGHT = 64, SHIFT = 5, BLOCK = 16, COLUMNS = WIDTH / BLOCK };
enum { ROWS = HEIGHT / BLOCK, X = WIDTH / 2, Y = HEIGHT / 2 };

/* Two views of each scene, SHIFT pixels apart. */
static uint8_t scene[HEIGHT][WIDTH + SHIFT];
static uint16_t deep_scene[HEIGHT][WIDTH + SHIFT];
static float disparities[HEIGHT][WIDTH];

#define PLANE(array, width, height, format)                                                        \
    ((bmatch_plane){(array), sizeof *(array), (width), (height), (format), BMATCH_HOST})
#define IMAGE(array, format) PLANE(array, WIDTH, HEIGHT, format)
#define VIEW(array, x, format)                                                                     \
    ((bmatch_plane){&(array)[0][x], sizeof *(array), WIDTH, HEIGHT, (format), BMATCH_HOST})
#define SUCCEEDS(call) CHECK((call) == BMATCH_OK, "%s", bmatch_message(context))
#define FIGURE(name) bmatch_get_figure(context, name)

static bmatch_plane left, right, map;

static bool is(const char *text, const char *wanted) { return text && !strcmp(text, wanted); }

static void set(bmatch_context *context, const char *name, const char *value)
{
    SUCCEEDS(bmatch_set_option(context, name, value));
}

static void attach(bmatch_context *context, bmatch_extra extra, bmatch_plane plane)
{
    SUCCEEDS(bmatch_attach(context, extra, &plane));
}

static bool describes(bmatch_job job, const char *wanted)
{
    const char *name;
    for (int i = 0; (name = bmatch_describe_option(job, i, BMATCH_OPTION_NAME)); i++)
        if (is(name, wanted))
            return bmatch_describe_option(job, i, BMATCH_OPTION_VALUES) &&
                   bmatch_describe_option(job, i, BMATCH_OPTION_HELP);
    return false;
}

static void test_options(bmatch_context *context)
{
    static const struct {
        bmatch_job job;
        const char *name, *value;
    } options[] = {
        {BMATCH_STEREO, "method", "block"},   {BMATCH_STEREO, "window", "255"},
        {BMATCH_STEREO, "smoothness", "0.5"}, {BMATCH_STEREO, "range", "-3:40"},
        {BMATCH_STEREO, "align", "off"},      {BMATCH_STEREO, "no-fill", "on"},
        {BMATCH_STEREO, "view", "right"},     {BMATCH_STEREO, "cost", "ssd"},
        {BMATCH_STEREO, "raw", "on"},         {BMATCH_STEREO, "backend", "cuda"},
        {BMATCH_MOTION, "search", "full"},    {BMATCH_MOTION, "block", "64"},
        {BMATCH_MOTION, "radius", "1024"},    {BMATCH_MOTION, "subpixel", "8"},
        {BMATCH_MOTION, "prefilter", "none"}, {BMATCH_MOTION, "device", "1"},
        {BMATCH_MOTION, "isa", "c"},          {BMATCH_MOTION, "threads", "3"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *name = options[i].name, *value = options[i].value;
        CHECK(describes(options[i].job, name), "%s", name);
        set(context, name, value);
        CHECK(bmatch_set_option(context, name, "?") == BMATCH_ERROR_OPTION, "%s", name);
        CHECK(is(bmatch_get_option(context, name), value), "%s", name);
        set(context, name, NULL);
        CHECK(!is(bmatch_get_option(context, name), value), "%s was not restored", name);
    }
    CHECK(!bmatch_get_option(context, "?"), "an unknown option has a value");
}

static void test_stereo(bmatch_context *context)
{
    static uint8_t masks[2][HEIGHT][WIDTH], confidence[HEIGHT][WIDTH], states[HEIGHT][WIDTH];
    memset(masks, 255, sizeof masks);
    masks[0][8][20] = 0;
    memset(masks[1][HEIGHT - 12], 0, sizeof masks[1][0]);
    attach(context, BMATCH_LEFT_MASK, IMAGE(masks[0], BMATCH_U8));
    attach(context, BMATCH_RIGHT_MASK, IMAGE(masks[1], BMATCH_U8));
    attach(context, BMATCH_CONFIDENCE, IMAGE(confidence, BMATCH_U8));
    attach(context, BMATCH_PIXEL_STATE, IMAGE(states, BMATCH_U8));
    bmatch_expect_pairs(context, 1);
    SUCCEEDS(bmatch_stereo(context, &left, &right, &map));
    CHECK(fabsf(disparities[Y][X] - SHIFT) < 0.25F, "%g", (double)disparities[Y][X]);
    CHECK(states[Y][X] == BMATCH_PIXEL_MATCHED && confidence[Y][X] > 0, "%d", states[Y][X]);
    CHECK(states[8][20] == BMATCH_PIXEL_MASKED && isnan(disparities[8][20]), "%d", states[8][20]);
    CHECK(states[HEIGHT - 12][X] == BMATCH_PIXEL_OUT_OF_VIEW, "%d", states[HEIGHT - 12][X]);
    CHECK(FIGURE(BMATCH_MATCHED_SHARE) > 0.5 && FIGURE(BMATCH_MATCHED_SHARE) < 1, "the share");
    CHECK(fabs(FIGURE(BMATCH_VERTICAL_OFFSET)) < 0.5, "the offset");
    CHECK(FIGURE(BMATCH_VERTICAL_CORRECTION) == 0, "the correction");
    CHECK(FIGURE(BMATCH_MATCH_MS) >= 0 && isnan(FIGURE(BMATCH_PSNR)), "the other figures");
    CHECK(!bmatch_warning_code(context, 0), "%s", bmatch_warning_text(context, 0));
}

static void test_deep_stereo_and_verify(bmatch_context *context)
{
    bmatch_plane views[] = {VIEW(deep_scene, 0, BMATCH_U16), VIEW(deep_scene, SHIFT, BMATCH_U16)};
    set(context, "method", "block");
    set(context, "raw", "on");
    set(context, "range", "-2:9");
    SUCCEEDS(bmatch_stereo(context, &views[0], &views[1], &map));
    CHECK(disparities[Y][X] == SHIFT, "%g", (double)disparities[Y][X]);
    CHECK(FIGURE(BMATCH_RANGE_MIN) == -2 && FIGURE(BMATCH_RANGE_MAX) == 9, "the range");
    disparities[Y][X]++;
    SUCCEEDS(bmatch_verify_stereo(context, &views[0], &views[1], &map));
    CHECK(FIGURE(BMATCH_VERIFY_COMPARED) == WIDTH * HEIGHT, "the pixels compared");
    CHECK(FIGURE(BMATCH_VERIFY_DIFFERENCES) == 1 && FIGURE(BMATCH_VERIFY_MS) >= 0, "the verdict");
}

static void test_motion(bmatch_context *context)
{
    static float vectors[ROWS][COLUMNS][2], flow[HEIGHT][WIDTH][2];
    static uint32_t costs[ROWS][COLUMNS];
    static uint8_t predicted[HEIGHT][WIDTH];
    bmatch_plane blocks = PLANE(vectors, COLUMNS, ROWS, BMATCH_F32X2);
    attach(context, BMATCH_BLOCK_COSTS, PLANE(costs, COLUMNS, ROWS, BMATCH_U32));
    attach(context, BMATCH_FLOW, IMAGE(flow, BMATCH_F32X2));
    attach(context, BMATCH_PREDICTED, IMAGE(predicted, BMATCH_U8));
    set(context, "radius", "7");
    SUCCEEDS(bmatch_motion(context, &left, &right, &blocks));
    CHECK(vectors[2][3][0] == -SHIFT && vectors[2][3][1] == 0, "%g", (double)vectors[2][3][0]);
    CHECK(costs[2][3] == 0 && costs[2][0] > 0, "only the first column leaves the frame");
    CHECK(fabsf(flow[Y][X][0] + SHIFT) + fabsf(flow[Y][X][1]) < 0.5F, "%g", (double)flow[Y][X][0]);
    CHECK(!memcmp(&predicted[Y][X], &scene[Y][X], BLOCK), "the prediction");
    CHECK(FIGURE(BMATCH_GLOBAL_DX) == -SHIFT && FIGURE(BMATCH_GLOBAL_DY) == 0, "the whole frame");
    CHECK(FIGURE(BMATCH_PSNR) > 10 && FIGURE(BMATCH_SCENE_CUT) == 0, "%g", FIGURE(BMATCH_PSNR));
    SUCCEEDS(bmatch_attach(context, BMATCH_FLOW, NULL));
    SUCCEEDS(bmatch_motion(context, &left, &right, &blocks));
    SUCCEEDS(bmatch_verify_motion(context, &left, &right, &blocks));
    CHECK(FIGURE(BMATCH_VERIFY_COMPARED) == ROWS * COLUMNS, "the blocks compared");
    CHECK(FIGURE(BMATCH_VERIFY_DIFFERENCES) == 0 && FIGURE(BMATCH_VERIFY_RADIUS) == 7,
          "the verdict");
    CHECK(fabs(FIGURE(BMATCH_VERIFY_COST_RATIO) - 1) < 0.5, "%g", FIGURE(BMATCH_VERIFY_COST_RATIO));
}

static void test_troubles(bmatch_context *context)
{
    SUCCEEDS(bmatch_stereo(context, &left, &left, &map));
    CHECK(is(bmatch_warning_code(context, 0), "identical"), "the code");
    CHECK(bmatch_warning_text(context, 0), "the text");
    bmatch_plane other = right;
    other.width--;
    CHECK(bmatch_stereo(context, &left, &other, &map) == BMATCH_ERROR_ARGUMENT, "two sizes");
    CHECK(*bmatch_message(context), "a failure has no message");
    other = right;
    other.memory = BMATCH_DEVICE;
    set(context, "backend", "cpu");
    CHECK(bmatch_stereo(context, &left, &other, &map) == BMATCH_ERROR_ARGUMENT, "device memory");
    set(context, "backend", "cuda");
    set(context, "device", "1023");
    CHECK(bmatch_stereo(context, &left, &right, &map) == BMATCH_ERROR_UNAVAILABLE, "GPU 1023");
    CHECK(!bmatch_describe_gpu(context, 1023), "GPU 1023");
}

static void note_timing(const bmatch_timing *timing, void *packed_rows)
{
    CHECK(is(timing->backend, "cpu") && timing->variant && isnan(timing->occupancy), "a row");
    CHECK(timing->ms >= 0 && timing->differing_share <= 1, "%s", timing->form);
    *(int *)packed_rows += is(timing->form, "packed") && timing->differing_share == 0;
}

static void test_machine(bmatch_context *context)
{
    int packed_rows = 0;
    set(context, "backend", "cpu");
    set(context, "radius", "1");
    SUCCEEDS(bmatch_bench(context, BMATCH_MOTION, &left, &right, note_timing, &packed_rows));
    CHECK(packed_rows > 0, "no packed form was timed");
    CHECK(is(bmatch_isa_name(0), "c") && bmatch_default_threads() > 0, "the machine");
    CHECK(strspn(bmatch_version(), "0123456789.") >= strlen("0.1.0"), "%s", bmatch_version());
}

int main(void)
{
    uint64_t seed = 1;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH + SHIFT; x++) {
            deep_scene[y][x] = (uint16_t)random_bits(&seed);
            scene[y][x] = (uint8_t)(deep_scene[y][x] >> 8);
        }
    }
    left = VIEW(scene, 0, BMATCH_U8);
    right = VIEW(scene, SHIFT, BMATCH_U8);
    map = IMAGE(disparities, BMATCH_F32);
    void (*const tests[])(bmatch_context *) = {
        test_options, test_stereo,   test_deep_stereo_and_verify,
        test_motion,  test_troubles, test_machine};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        bmatch_context *context = bmatch_create();
        if (!context)
            return 1;
        tests[i](context);
        bmatch_destroy(context);
    }
    return checks_done();
}
