/* Each allocation of a call fails in turn. That is a status with a message, unless the call can do
 * without; and the context then gives what an untroubled one does. */
#include "gpu-check.h"
#include "scenes.h"
#include "starve.h"

enum { WIDTH = 48, HEIGHT = 32, BLOCK = 16 };
enum { A, B, DISPARITY, VECTORS, COSTS, FLOW, STATUS, BACKWARD, POINTS, PLANES };

typedef bmatch_status call(bmatch_context *context, const bmatch_plane *planes);

typedef struct trial {
    call *run;
    const char *option, *value;
} trial;

static bmatch_status stereo(bmatch_context *context, const bmatch_plane *planes)
{
    BM_TRY(bmatch_stereo(context, &planes[A], &planes[B], &planes[DISPARITY]));
    return bmatch_verify_stereo(context, &planes[A], &planes[B], &planes[DISPARITY]);
}

static bmatch_status with_rig(bmatch_context *context, const bmatch_plane *planes)
{
    static const char text[] =
        "P0: 40 0 24 0 0 40 16 0 0 0 1 0\nP1: 40 0 24 -4 0 40 16 0 0 0 1 0\n";
    const bmatch_camera camera = {{40, 0, 24, 0, 40, 16, 0, 0, 1}, {-0.1}, 0};
    bmatch_rig *rig;
    BM_TRY(bmatch_rig_from_files(context, &(bmatch_file){"text", text, strlen(text)}, 1, NULL, 0,
                                 &rig));
    bmatch_release_rig(rig);
    BM_TRY(bmatch_rig_from_cameras(context, (const bmatch_camera[]){camera, camera},
                                   (const double[]){1, 0, 0, 0, 1, 0, 0, 0, 1},
                                   (const double[]){-0.1, 0, 0}, WIDTH, HEIGHT, 0, &rig));
    bmatch_set_rig(context, rig);
    bmatch_release_rig(rig);
    bmatch_attach(context, BMATCH_POINTS, &planes[POINTS]);
    return stereo(context, planes);
}

static bmatch_status motion(bmatch_context *context, const bmatch_plane *planes)
{
    bmatch_attach(context, BMATCH_BLOCK_COSTS, &planes[COSTS]);
    bmatch_attach(context, BMATCH_FLOW, &planes[FLOW]);
    bmatch_attach(context, BMATCH_FLOW_STATUS, &planes[STATUS]);
    bmatch_attach(context, BMATCH_BACKWARD_FLOW, &planes[BACKWARD]);
    BM_TRY(bmatch_motion(context, &planes[A], &planes[B], &planes[VECTORS]));
    return bmatch_verify_motion(context, &planes[A], &planes[B], &planes[VECTORS]);
}

static void ignore_timing(const bmatch_timing *timing, void *user)
{
    (void)timing;
    (void)user;
}

/* On a corner, as it times every form many times over. */
static bmatch_status bench(bmatch_context *context, const bmatch_plane *planes)
{
    bmatch_plane corners[2] = {planes[A], planes[B]};
    for (int i = 0; i < 2; i++)
        corners[i].width = corners[i].height = 4;
    return bmatch_bench(context, BMATCH_MOTION, &corners[A], &corners[B], ignore_timing, NULL);
}

static uint64_t hash_and_clear_results(const bmatch_plane *planes)
{
    uint64_t hash = 0;
    for (int i = DISPARITY; i < PLANES; i++) {
        hash = hash_plane(hash, &planes[i]);
        memset(planes[i].data, 0, (size_t)(planes[i].stride * planes[i].height));
    }
    return hash;
}

static bmatch_context *new_context(const trial *t, const char *backend)
{
    bmatch_context *context = bmatch_create();
    if (!context)
        abort();
    set_text(context, "backend", backend);
    set_text(context, t->option, t->value);
    return context;
}

static void starve_in_turn(const trial *t, const char *backend, const bmatch_plane *planes)
{
    bmatch_context *context = new_context(t, backend);
    CHECK(t->run(context, planes) == BMATCH_OK, "%s", bmatch_message(context));
    bmatch_destroy(context);
    const uint64_t expected = hash_and_clear_results(planes);
    int refusals = 0;
    for (long allocation = 0, starved = true; starved; allocation++) {
        context = new_context(t, backend);
        starve_after(allocation);
        bmatch_status status = t->run(context, planes);
        starved = stop_starving();
        if (status != BMATCH_OK) {
            CHECK(status == BMATCH_ERROR_MEMORY && strstr(bmatch_message(context), "memory"),
                  "%s %s, allocation %ld: %s", backend, t->value, allocation,
                  bmatch_message(context));
            refusals++;
            status = t->run(context, planes);
        }
        CHECK(status == BMATCH_OK && hash_and_clear_results(planes) == expected,
              "%s %s, after allocation %ld", backend, t->value, allocation);
        bmatch_destroy(context);
    }
    CHECK(refusals > 0, "%s %s", backend, t->value);
}

int main(void)
{
    static const trial trials[] = {{stereo, "method", "sgm"},     {stereo, "method", "block"},
                                   {with_rig, "method", "block"}, {motion, "search", "fast"},
                                   {motion, "search", "full"},    {motion, "detail", "coarse"}};
    starve_after(0);
    CHECK(!bmatch_create() && stop_starving(), "a context");

    bmatch_plane planes[PLANES] = {new_packed_plane(BMATCH_U8, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_U8, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_F32, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_F32X2, WIDTH / BLOCK, HEIGHT / BLOCK),
                                   new_packed_plane(BMATCH_U32, WIDTH / BLOCK, HEIGHT / BLOCK),
                                   new_packed_plane(BMATCH_F32X2, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_U8, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_F32X2, WIDTH, HEIGHT),
                                   new_packed_plane(BMATCH_F32X3, WIDTH, HEIGHT)};
    paint(&planes[A], NOISE, 0, 0, 1, 0);
    paint(&planes[B], NOISE, -3, 0, 1, 0);
    bool has_gpu = dlopen(STAND_IN_DRIVER, RTLD_NOW) != NULL;
    for (int i = 0; i < BM_COUNT(trials); i++) {
        starve_in_turn(&trials[i], "cpu", planes);
        if (has_gpu)
            starve_in_turn(&trials[i], "cuda", planes);
    }
    starve_in_turn(&(trial){bench, "radius", "1"}, "cpu", planes);
    for (int i = 0; i < PLANES; i++)
        free(planes[i].data);
    return checks_done();
}
