/* Stereo on the GPU gives the CPU's bytes and figures, with planes on the host or on the device. */
#include <math.h>

#include "base/plane.h"
#include "gpu-check.h"

enum { LEFT, RIGHT, LEFT_MASK, RIGHT_MASK, CONFIDENCE, STATE, DISPARITY, PLANES };
enum scene { LAYERS, TILTED, NOISE, TIES, EXTREMES, FLOOR, CEILING, SCENES };

typedef struct trial {
    const char *method, *cost, *prefilter;
    int width, height, scene;
    int window, least, length; /* a length of 0 leaves the range to the survey */
    bool raw, no_fill, right_view, align, on_device, no_extras, coarse;
    bool deep[2], masked[2];
    int smoothness; /* in halves; 0 is the default */
    int grain;      /* more noise, which the finest level adapts to */
    int min_confidence;
    uint64_t seed;
} trial;

static int texture(int x, int y)
{
    uint32_t hash = (uint32_t)(x >> 1) * 2654435761U + (uint32_t)(y >> 1) * 40503U;
    return (int)((hash ^ hash >> 15) * 2246822519U >> 25) + 60 + (int)(50 * sin(x * 0.2 + y * 0.3));
}

static int scene_pixel(const trial *t, int view, int x, int y, uint64_t *seed)
{
    switch (t->scene) {
    case NOISE: return random_between(seed, 0, 255);
    case TIES: return (x + view) % 3 == 0 && y % 2 == 0 ? 200 : 10;
    case EXTREMES: return random_between(seed, 0, 99) < (view ? 2 : 98) ? 255 : 0;
    default: break;
    }
    int length = t->length ? t->length : 20;
    int layer = (x / 37 + y / 23) % 3;
    /* The slopes are sheared, and run out of the range at both ends. */
    int rise = (y - t->height / 2) * (x < t->width / 2 ? 5 : 11) / 16;
    int disparity = t->least + (t->scene == FLOOR     ? length / 2 + rise
                                : t->scene == CEILING ? length / 2 - rise
                                                      : layer * length / 3 + y / 16);
    int drop = t->scene == TILTED ? 1 + 2 * x / t->width : 0;
    int value = (view == LEFT ? texture(x, y) : texture(x + disparity, y + drop)) +
                random_between(seed, -t->grain, 3 + t->grain);
    return bm_clamp(value, 0, 255);
}

static void make_planes(const void *given, bmatch_plane *planes)
{
    const trial *t = given;
    uint64_t seed = t->seed;
    for (int i = 0; i < PLANES; i++)
        planes[i] = new_packed_plane(i == DISPARITY             ? BMATCH_F32
                                     : i <= RIGHT && t->deep[i] ? BMATCH_U16
                                                                : BMATCH_U8,
                                     t->width, t->height);
    for (int view = LEFT; view <= RIGHT; view++) {
        for (int i = 0; i < t->width * t->height; i++) {
            int x = i % t->width;
            int y = i / t->width;
            int value = scene_pixel(t, view, x, y, &seed);
            if (t->deep[view])
                ((uint16_t *)planes[view].data)[i] = (uint16_t)(value * (t->seed % 2 ? 257 : 13));
            else
                ((uint8_t *)planes[view].data)[i] = (uint8_t)value;
            ((uint8_t *)planes[LEFT_MASK + view].data)[i] =
                (x / 13 + y / 9 + view) % 7 != 0 && random_between(&seed, 0, 199) != 0;
        }
    }
}

static void match(bmatch_context *context, const void *given, const bmatch_plane *planes)
{
    const trial *t = given;
    char range[32];
    char smoothness[16];
    snprintf(range, sizeof range, "%d:%d", t->least, t->least + t->length - 1);
    snprintf(smoothness, sizeof smoothness, "%d.%d", t->smoothness / 2, t->smoothness % 2 * 5);
    set_text(context, "method", t->method);
    set_text(context, "cost", t->cost);
    set_text(context, "prefilter", t->prefilter);
    set_number(context, "window", t->window);
    set_text(context, "range", t->length ? range : NULL);
    set_text(context, "smoothness", t->smoothness ? smoothness : NULL);
    set_text(context, "detail", t->coarse ? "coarse" : "fine");
    set_number(context, "min-confidence", t->min_confidence);
    set_text(context, "raw", t->raw ? "on" : "off");
    set_text(context, "no-fill", t->no_fill ? "on" : "off");
    set_text(context, "view", t->right_view ? "right" : "left");
    set_text(context, "align", t->align ? NULL : "off");
    bmatch_attach(context, BMATCH_LEFT_MASK, t->masked[LEFT] ? &planes[LEFT_MASK] : NULL);
    bmatch_attach(context, BMATCH_RIGHT_MASK, t->masked[RIGHT] ? &planes[RIGHT_MASK] : NULL);
    bmatch_attach(context, BMATCH_CONFIDENCE, t->no_extras ? NULL : &planes[CONFIDENCE]);
    bmatch_attach(context, BMATCH_PIXEL_STATE, t->no_extras ? NULL : &planes[STATE]);
    CHECK(bmatch_stereo(context, &planes[LEFT], &planes[RIGHT], &planes[DISPARITY]) == BMATCH_OK,
          "%s", bmatch_message(context));
}

static void compare_reports(const bmatch_context *cpu, const bmatch_context *gpu, const trial *t)
{
    static const bmatch_figure figures[] = {BMATCH_RANGE_MIN, BMATCH_RANGE_MAX,
                                            BMATCH_MATCHED_SHARE, BMATCH_VERTICAL_CORRECTION};
    for (int i = 0; i < BM_COUNT(figures); i++)
        CHECK(bmatch_get_figure(gpu, figures[i]) == bmatch_get_figure(cpu, figures[i]), "figure %d",
              figures[i]);
    bool surveyed = !t->on_device || !t->length || (t->align && !t->raw);
    CHECK(gpu->warning_count == (surveyed ? cpu->warning_count : 0), "%d warnings",
          gpu->warning_count);
}

static void compare(bmatch_context *cpu, bmatch_context *gpu, const trial *t)
{
    int differing =
        compare_back_ends((job_kind){PLANES, make_planes, match}, cpu, gpu, t, t->on_device);
    CHECK(differing < 0,
          "plane %d: %dx%d, scene %d, %s %s %s, window %d, %d from %d, raw %d, coarse %d, masks %d "
          "%d",
          differing, t->width, t->height, t->scene, t->method, t->cost, t->prefilter, t->window,
          t->length, t->least, t->raw, t->coarse, t->masked[LEFT], t->masked[RIGHT]);
    compare_reports(cpu, gpu, t);
    CHECK(strcmp(bmatch_get_option(gpu, "backend"), "cuda") == 0, "not on the GPU");
}

static bool one_in(uint64_t *seed, int count) { return random_between(seed, 1, count) == 1; }

static trial random_trial(int index, uint64_t *seed, int longest_side)
{
    static const char *const prefilters[] = {"none", "sobel", "texture"};
    trial t = {.method = index % 2 ? "block" : "sgm",
               .cost = index / 2 % 2 ? "ssd" : "sad",
               .prefilter = prefilters[index % 3],
               .raw = index % 5 == 4};
    t.width = random_between(seed, 1, index % 11 ? longest_side : 6);
    t.height = random_between(seed, 1, index % 13 ? longest_side / 3 : 6);
    t.scene = one_in(seed, 2) ? random_between(seed, 0, SCENES - 1) : LAYERS;
    t.window = one_in(seed, 2) ? -1 : 2 * random_between(seed, 0, one_in(seed, 8) ? 127 : 8) + 1;
    t.least = random_between(seed, -20, 10);
    t.length = one_in(seed, 8) ? 0 : random_between(seed, 1, longest_side * 2 / 3);
    t.smoothness = one_in(seed, 3) ? random_between(seed, 1, 8) : 0;
    t.grain = one_in(seed, 2) ? random_between(seed, 1, 60) : 0;
    t.min_confidence = one_in(seed, 4) ? random_between(seed, 1, 255) : 0;
    t.coarse = one_in(seed, 3);
    t.no_fill = one_in(seed, 4);
    t.right_view = one_in(seed, 3);
    t.align = one_in(seed, 2);
    t.on_device = one_in(seed, 3);
    t.no_extras = one_in(seed, 5);
    for (int view = LEFT; view <= RIGHT; view++) {
        t.deep[view] = one_in(seed, 4);
        t.masked[view] = one_in(seed, 4);
    }
    t.seed = random_bits(seed);
    return t;
}

/* Each way of holding labels and chunks, the largest sums, the longest range, several tiles with
 * an alignment, and a row whose left-right check takes two rounds. */
static const trial corners[] = {
    {"sgm", "sad", "texture", 20, 5, NOISE, 3, -130, 256, .raw = true},
    {"sgm", "sad", "texture", 20, 5, LAYERS, 3, -140, 300, .raw = true},
    {"sgm", "ssd", "none", 3, 2, NOISE, 5, -8000, 16384, .raw = true},
    {"sgm", "sad", "texture", 9, 3, NOISE, 3, -8000, 16384, .raw = false},
    {"block", "sad", "sobel", 170, 6, NOISE, 9, -127, 300, .raw = false},
    {"block", "ssd", "none", 170, 6, LAYERS, 9, 0, 128, .raw = true, .no_extras = true},
    {"block", "sad", "sobel", 9, 2, NOISE, 9, -8000, 16384, .raw = false},
    {"block", "ssd", "none", 40, 9, EXTREMES, 255, -2, 5, .raw = false},
    {"sgm", "sad", "texture", 250, 130, TILTED, 3, 0, 48, .align = true, .on_device = true},
    {"block", "ssd", "texture", 24, 113, TIES, 3, 0, 8, .raw = true},
    {"block", "sad", "sobel", 4200, 2, LAYERS, 9, 0, 24, .raw = false},
    /* Each count of groups at which the paths' lanes change. */
    {"sgm", "sad", "texture", 23, 9, NOISE, 3, -20, 49, .raw = true},
    {"sgm", "sad", "texture", 9, 21, NOISE, 3, -40, 83, .raw = true},
    /* Winners at the seams of the block method's chunks, and windows wider than a strip. */
    {"block", "sad", "none", 300, 35, FLOOR, 5, -120, 258, .raw = false},
    {"block", "ssd", "sobel", 200, 35, CEILING, 3, -60, 129, .raw = false},
    {"block", "ssd", "none", 150, 12, NOISE, 1, -128, 257, .raw = false},
    {"block", "sad", "texture", 70, 40, LAYERS, 31, 0, 20, .raw = false},
    {"block", "ssd", "sobel", 70, 40, LAYERS, 33, -3, 20, .raw = false},
    /* More strips than the stand-in has blocks for. */
    {"block", "sad", "sobel", 1100, 3, LAYERS, 7, -70, 140, .raw = false},
    /* Shears either way: inside the views, at their edges, and masked. */
    {"sgm", "sad", "texture", 290, 135, FLOOR, 3, -10, 60, .grain = 10},
    {"sgm", "sad", "texture", 131, 70, CEILING, 3, -9, 41, .right_view = true},
    {"sgm", "ssd", "sobel", 125, 67, FLOOR, 3, 0, 44, .masked = {true, true}},
    /* The adaptation to noise, with a blur and, under a mask, without. */
    {"sgm", "sad", "texture", 133, 35, LAYERS, 3, 0, 45, .grain = 30},
    {"sgm", "ssd", "none", 65, 17, LAYERS, 5, 0, 45, .grain = 60, .deep = {true, true}},
    {"sgm", "sad", "sobel", 70, 33, LAYERS, 3, 0, 45, .grain = 60, .masked = {false, true}},
    /* The longest range that is probed, over two blocks of cells. */
    {"sgm", "sad", "texture", 267, 11, LAYERS, 3, -200, 512, .raw = false},
    /* Lines of cells that take several chunks, whole or not. */
    {"sgm", "sad", "texture", 1024, 5, LAYERS, 3, 0, 12, .raw = false},
    {"sgm", "sad", "texture", 18, 1027, LAYERS, 3, 0, 6, .raw = false},
    /* Coarse detail, and the least confidence where no map of it is asked for. */
    {"sgm", "sad", "texture", 251, 131, TILTED, 3, -3, 90, .align = true, .coarse = true,
     .grain = 20},
    {"sgm", "sad", "texture", 77, 39, FLOOR, 3, 1, 30, .coarse = true, .right_view = true,
     .masked = {true, true}, .min_confidence = 60},
    {"sgm", "sad", "texture", 1, 1, NOISE, 3, 0, 100, .coarse = true},
    {"sgm", "sad", "texture", 1, 1, NOISE, 3, 0, 100, .coarse = false},
    {"sgm", "sad", "texture", 61, 22, LAYERS, 3, 0, 16, .no_extras = true, .min_confidence = 90},
    {"block", "sad", "sobel", 70, 9, LAYERS, 9, 0, 16, .raw = true, .no_extras = true,
     .min_confidence = 20},
    {"block", "sad", "sobel", 70, 9, LAYERS, 5, 0, 16, .raw = true, .no_extras = true,
     .min_confidence = 20},
};

int main(void)
{
    setenv("STAND_IN_SHARED_BYTES", "49152", 1);
    require_gpu();
    bmatch_context *cpu = bmatch_create();
    bmatch_context *gpu = bmatch_create();
    set_text(cpu, "backend", "cpu");
    set_text(gpu, "backend", "cuda");
    for (int i = 0; i < BM_COUNT(corners); i++)
        compare(cpu, gpu, &corners[i]);
    uint64_t seed = 7;
    for (int i = 0; i < (on_real_gpu() ? 900 : 30); i++) {
        trial t = random_trial(i, &seed, on_real_gpu() ? 700 : 100);
        compare(cpu, gpu, &t);
    }
    bmatch_destroy(cpu);
    bmatch_destroy(gpu);
    return checks_done();
}
