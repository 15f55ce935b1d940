/* Motion on the GPU gives the CPU's bytes and figures, with planes on the host or on the device. */
#include <math.h>

#include "base/plane.h"
#include "gpu-check.h"

enum { A, B, VECTORS, COSTS, PREDICTED, FLOW, STATUS, BACKWARD, PLANES };
enum scene { MOVING, NOISE, TIES, EXTREMES, ZOOM, LAYERS, SCENES };

/* What a trial asks of the dense flow. */
enum { WITH_FLOW = 1, WITH_STATUS = 2, WITH_BACKWARD = 4, COARSE = 8 };

typedef struct trial {
    int width, height, scene;
    int formats[2], dense;
    const char *search, *cost, *prefilter;
    int block, radius, subpixel; /* a radius of -1 is the default */
    bool raw;
    uint64_t seed;
} trial;

/* Smooth, with detail at several scales. */
static int pattern(double x, double y)
{
    return (int)(118 + 50 * sin(x * 0.11 + 2 * sin(y * 0.07)) + 35 * sin(y * 0.43 + x * 0.19) +
                 25 * sin(x * 0.83) * sin(y * 0.71));
}

/* B is a fifth larger, and turned. */
static int zoomed_pixel(const trial *t, int frame, int x, int y)
{
    const double across = x - t->width / 2.0, down = y - t->height / 2.0;
    const double scale = frame ? 0.82 : 1, turn = frame ? 0.08 : 0;
    return pattern(0.6 * (scale * across - turn * down), 0.6 * (scale * down + turn * across));
}

/* A pan under a blank sky, and a fast object that hides some of both. */
static int layered_pixel(const trial *t, int frame, int x, int y)
{
    const bm_vector in_object = {x - t->width / 4 - frame * 17, y - t->height / 5 + frame * 6};
    if (in_object.x >= 0 && in_object.x < t->width / 3 && in_object.y >= 0 &&
        in_object.y < t->height / 2)
        return 250 - pattern(1.3 * in_object.y, 0.9 * in_object.x);
    return y < 2 * t->height / 5 ? 180 : pattern(x + frame * 5.4, y);
}

static int scene_pixel(const trial *t, int frame, int x, int y, uint64_t *seed)
{
    bool object = x > t->width / 3 && y > t->height / 2;
    switch (t->scene) {
    case NOISE: return random_between(seed, 0, 255);
    case TIES: return (x + frame) % 3 == 0 && y % 2 == frame ? 200 : 10;
    case EXTREMES: return random_between(seed, 0, 99) < (frame ? 2 : 98) ? 255 : 0;
    case ZOOM: return zoomed_pixel(t, frame, x, y);
    case LAYERS: return layered_pixel(t, frame, x, y) + random_between(seed, 0, 1);
    default:
        if (frame == A)
            return pattern(x, y) + random_between(seed, 0, 3);
        int moved = pattern(x + (object ? -4.3 : 2.6), y + (object ? 1.5 : -3.2));
        return t->seed % 3 ? moved : moved * 7 / 8 + 30;
    }
}

static void make_planes(const void *given, bmatch_plane *planes)
{
    const trial *t = given;
    uint64_t seed = t->seed;
    for (int frame = A; frame <= B; frame++) {
        bmatch_plane *plane = &planes[frame];
        *plane = new_packed_plane(t->formats[frame], t->width, t->height);
        for (int i = 0; i < t->width * t->height; i++) {
            int value = scene_pixel(t, frame, i % t->width, i / t->width, &seed);
            if (plane->format == BMATCH_U8)
                ((uint8_t *)plane->data)[i] = (uint8_t)value;
            else
                ((uint16_t *)plane->data)[i] = (uint16_t)(value * 3 + (t->seed % 2 ? 30000 : 0));
        }
    }
    int columns = bm_divide_up(t->width, t->block);
    int rows = bm_divide_up(t->height, t->block);
    planes[VECTORS] = new_packed_plane(BMATCH_F32X2, columns, rows);
    planes[COSTS] = new_packed_plane(BMATCH_U32, columns, rows);
    planes[PREDICTED] = new_packed_plane(t->formats[A], t->width, t->height);
    planes[FLOW] = new_packed_plane(BMATCH_F32X2, t->width, t->height);
    planes[STATUS] = new_packed_plane(BMATCH_U8, t->width, t->height);
    planes[BACKWARD] = new_packed_plane(BMATCH_F32X2, t->width, t->height);
}

static void match(bmatch_context *context, const void *given, const bmatch_plane *planes)
{
    const trial *t = given;
    set_text(context, "search", t->search);
    set_text(context, "cost", t->cost);
    set_text(context, "prefilter", t->prefilter);
    set_text(context, "raw", t->raw ? "on" : "off");
    set_text(context, "detail", t->dense & COARSE ? "coarse" : "fine");
    set_number(context, "block", t->block);
    set_number(context, "radius", t->radius);
    set_number(context, "subpixel", t->subpixel);
    bmatch_attach(context, BMATCH_BLOCK_COSTS, &planes[COSTS]);
    bmatch_attach(context, BMATCH_PREDICTED, &planes[PREDICTED]);
    bmatch_attach(context, BMATCH_FLOW, t->dense & WITH_FLOW ? &planes[FLOW] : NULL);
    bmatch_attach(context, BMATCH_FLOW_STATUS,
                  t->dense & WITH_STATUS && !t->raw ? &planes[STATUS] : NULL);
    bmatch_attach(context, BMATCH_BACKWARD_FLOW,
                  t->dense & WITH_BACKWARD ? &planes[BACKWARD] : NULL);
    CHECK(bmatch_motion(context, &planes[A], &planes[B], &planes[VECTORS]) == BMATCH_OK, "%s",
          bmatch_message(context));
}

static void compare(bmatch_context *cpu, bmatch_context *gpu, const trial *t, bool on_device)
{
    int differing =
        compare_back_ends((job_kind){PLANES, make_planes, match}, cpu, gpu, t, on_device);
    CHECK(differing < 0,
          "plane %d: %dx%d, scene %d, %s %s %s, block %d, radius %d, subpixel %d, raw %d, "
          "dense %d",
          differing, t->width, t->height, t->scene, t->search, t->cost, t->prefilter, t->block,
          t->radius, t->subpixel, t->raw, t->dense);
    for (bmatch_figure figure = BMATCH_GLOBAL_DX; figure <= BMATCH_SCENE_CUT; figure++)
        CHECK(bmatch_get_figure(gpu, figure) == bmatch_get_figure(cpu, figure), "figure %d",
              figure);
    for (bmatch_figure figure = BMATCH_CAMERA_DX; figure <= BMATCH_CAMERA_INLIERS; figure++)
        CHECK(bmatch_get_figure(cpu, BMATCH_SCENE_CUT) > 0
                  ? isnan(bmatch_get_figure(gpu, figure))
                  : bmatch_get_figure(gpu, figure) == bmatch_get_figure(cpu, figure),
              "figure %d", figure);
    CHECK(strcmp(bmatch_get_option(gpu, "backend"), "cuda") == 0, "not on the GPU");
}

static trial random_trial(int index, uint64_t *seed, int longest_side)
{
    static const char *const prefilters[] = {"none", "sobel", "texture"};
    trial t = {.search = index % 2 ? "full" : "fast",
               .cost = index / 2 % 2 ? "ssd" : "sad",
               .prefilter = prefilters[index % 3],
               .raw = index % 7 < 2};
    t.width = random_between(seed, 1, index % 11 ? longest_side : 6);
    t.height = random_between(seed, 1, index % 13 ? longest_side : 6);
    t.scene = index / 12 % 2 ? random_between(seed, 0, SCENES - 1) : MOVING;
    for (int frame = A; frame <= B; frame++)
        t.formats[frame] = random_between(seed, 0, 3) ? BMATCH_U8 : BMATCH_U16;
    t.block =
        random_between(seed, 0, 1) ? 4 << random_between(seed, 0, 4) : random_between(seed, 4, 64);
    t.radius = random_between(seed, 0, 3) ? random_between(seed, 1, longest_side / 5) : -1;
    t.subpixel = 1 << random_between(seed, 0, 3);
    t.dense = index % 5 < 2 ? random_between(seed, 1, 2 * COARSE - 1) : 0;
    t.seed = random_bits(seed);
    return t;
}

/* Radii that need several passes, the largest cost, and a tile that must shrink to fit. */
static const trial corners[] = {
    {37, 21, NOISE, {BMATCH_U8, BMATCH_U8}, 0, "full", "ssd", "none", 16, 70, 1, true, 1},
    {70, 20, TIES, {BMATCH_U8, BMATCH_U8}, 0, "full", "sad", "none", 5, 34, 1, true, 2},
    {3, 2, NOISE, {BMATCH_U8, BMATCH_U8}, 0, "full", "sad", "none", 4, 1024, 8, false, 3},
    {64, 64, EXTREMES, {BMATCH_U8, BMATCH_U8}, 0, "full", "ssd", "none", 64, 2, 4, false, 4},
    {66, 64, MOVING, {BMATCH_U8, BMATCH_U8}, 0, "full", "ssd", "texture", 64, 32, 4, false, 5},
    {128, 96, MOVING, {BMATCH_U8, BMATCH_U8}, 0, "fast", "sad", "none", 16, -1, 4, false, 6},
};

/* For the dense flow: frames large enough for zoomed windows, hidden and blank nodes, ties and
 * several tiles of sweeps; then the least and thinnest frames, and the extreme radii. */
static const struct {
    int width, height, scene, radius, dense;
} dense_corners[] = {
    {141, 103, ZOOM, -1, WITH_FLOW | WITH_STATUS},
    {167, 97, LAYERS, -1, WITH_FLOW | WITH_STATUS},
    {171, 99, LAYERS, -1, WITH_FLOW | WITH_STATUS | WITH_BACKWARD | COARSE},
    {120, 100, TIES, -1, WITH_FLOW},
    {84, 42, NOISE, 1, WITH_FLOW},
    {1, 1, NOISE, -1, WITH_FLOW | WITH_STATUS | WITH_BACKWARD},
    {1, 1, NOISE, 1024, WITH_STATUS | COARSE},
    {150, 2, MOVING, 300, WITH_FLOW | WITH_STATUS},
    {3, 130, NOISE, 1024, WITH_FLOW | WITH_STATUS | COARSE},
};

static trial dense_trial(int index)
{
    return (trial){.width = dense_corners[index].width,
                   .height = dense_corners[index].height,
                   .scene = dense_corners[index].scene,
                   .formats = {BMATCH_U8, BMATCH_U8},
                   .search = "fast",
                   .cost = "sad",
                   .prefilter = "none",
                   .block = 16,
                   .radius = dense_corners[index].radius,
                   .subpixel = 4,
                   .dense = dense_corners[index].dense,
                   .seed = (uint64_t)index + 1};
}

int main(void)
{
    setenv("STAND_IN_SHARED_BYTES", "49152", 1);
    require_gpu();
    bmatch_context *cpu = bmatch_create();
    bmatch_context *gpu = bmatch_create();
    set_text(cpu, "backend", "cpu");
    set_text(gpu, "backend", "cuda");
    for (int i = 0; i < BM_COUNT(corners); i++)
        compare(cpu, gpu, &corners[i], false);
    for (int i = 0; i < BM_COUNT(dense_corners); i++) {
        trial t = dense_trial(i);
        compare(cpu, gpu, &t, i % 2);
    }
    uint64_t seed = 5;
    for (int i = 0; i < (on_real_gpu() ? 600 : 72); i++) {
        trial t = random_trial(i, &seed, on_real_gpu() ? 400 : 70);
        compare(cpu, gpu, &t, random_between(&seed, 0, 2) == 0);
    }
    bmatch_destroy(cpu);
    bmatch_destroy(gpu);
    return checks_done();
}
