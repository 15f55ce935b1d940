/* Rigs and colour planes in device memory give what the CPU does, in order with the caller's
 * stream. */
#include "../cuda/stand-in.h"
#include "gpu-check.h"
#include "gpu/driver.h"
#include "rig-jobs.h"

/* Bit i of `on_device` says where plane i is. Returns the first plane that differs, or -1. */
static int compare_with_cpu(bmatch_context *cpu, bmatch_context *gpu, const rig_trial *trial,
                            unsigned on_device)
{
    bmatch_plane expected[RIG_PLANES], found[RIG_PLANES], moved[RIG_PLANES], given[RIG_PLANES];
    make_rig_planes(trial, expected);
    make_rig_planes(trial, found);
    match_with_rig(cpu, trial, expected);
    int count = 0;
    for (int i = 0; i < RIG_PLANES; i++)
        if (on_device >> i & 1)
            moved[count++] = found[i];
    device_planes copies = copy_to_device(moved, count);
    for (int i = 0, next = 0; i < RIG_PLANES; i++)
        given[i] = on_device >> i & 1 ? copies.device[next++] : found[i];
    match_with_rig(gpu, trial, given);
    return_to_host(&copies);
    int differing = -1;
    for (int i = RIG_PLANES - 1; i >= 0; i--)
        differing = same_pixels(&found[i], &expected[i]) ? differing : i;
    free_planes(expected, RIG_PLANES);
    free_planes(found, RIG_PLANES);
    return differing;
}

/* Without a rig, the first to read the views is the set-up. */
static bmatch_status match_for_stream(bmatch_context *context, const rig_trial *trial,
                                      const bmatch_plane *planes)
{
    if (trial->rig)
        return try_with_rig(context, trial, planes);
    bmatch_set_rig(context, NULL);
    for (int extra = BMATCH_DEPTH; extra <= BMATCH_RECTIFIED_RIGHT; extra++)
        bmatch_attach(context, (bmatch_extra)extra, NULL);
    return bmatch_stereo(context, &planes[LEFT], &planes[RIGHT], &planes[DISPARITY]);
}

/* The left view is still to be written, by work that waits on a stream: the caller's own, or with
 * NULL the default one. */
static void test_stream(bmatch_context *cpu, bmatch_context *gpu, rig_trial trial, void *stream)
{
    stand_in_copy *queued = dlsym(load_stand_in(), "stand_in_queued");
    bmatch_plane expected[RIG_PLANES], found[RIG_PLANES];
    make_rig_planes(&trial, expected);
    make_rig_planes(&trial, found);
    match_for_stream(cpu, &trial, expected);
    memset(found[LEFT].data, 0, (size_t)(found[LEFT].stride * trial.height));
    device_planes copies = copy_to_device(found, RIG_PLANES);
    const bmatch_plane *from = &expected[LEFT], *to = &copies.device[LEFT];
    const cu_copy copy = {
        {.memory = CU_MEMORY_HOST, .host = from->data, .pitch = (size_t)from->stride},
        {.memory = CU_MEMORY_DEVICE, .device = to->data, .pitch = (size_t)to->stride},
        (size_t)from->stride,
        (size_t)from->height};
    *queued = (stand_in_copy){stream, &copy};
    bmatch_set_stream(gpu, stream);
    CHECK(match_for_stream(gpu, &trial, copies.device) == BMATCH_OK, "%s", bmatch_message(gpu));
    bmatch_set_stream(gpu, NULL);
    CHECK(!queued->copy, "the caller's work was not waited for");
    return_to_host(&copies);
    CHECK(same_pixels(&found[DISPARITY], &expected[DISPARITY]) &&
              bmatch_get_figure(gpu, BMATCH_MATCHED_SHARE) > 0,
          "%s a rig", trial.rig ? "with" : "without");
    free_planes(expected, RIG_PLANES);
    free_planes(found, RIG_PLANES);
}

/* The maps go to the device once, and again after a failure that may have kept them from it. */
static void test_maps_stay(bmatch_context *cpu, const rig_trial *trial)
{
    const stand_in_tally *counts = dlsym(load_stand_in(), "stand_in_counts");
    bmatch_context *gpu = bmatch_create();
    bmatch_plane planes[RIG_PLANES];
    make_rig_planes(trial, planes);
    device_planes copies = copy_to_device(planes, RIG_PLANES);
    setenv("STAND_IN_FAIL", "cuMemcpy2DAsync 719", 1);
    CHECK(try_with_rig(gpu, trial, copies.device) == BMATCH_ERROR_DEVICE, "the failure");
    unsetenv("STAND_IN_FAIL");
    long copies_made[2];
    for (int i = 0; i < 2; i++) {
        const long before = counts->copies;
        bmatch_rectify(gpu, BMATCH_LEFT, &copies.device[LEFT], &copies.device[RECTIFIED_LEFT]);
        copies_made[i] = counts->copies - before;
    }
    CHECK(copies_made[0] == 2 && copies_made[1] == 0, "%ld, %ld", copies_made[0], copies_made[1]);
    CHECK(try_with_rig(cpu, trial, copies.device) == BMATCH_ERROR_ARGUMENT, "on the CPU");
    return_to_host(&copies);
    free_planes(planes, RIG_PLANES);
    bmatch_destroy(gpu);
}

int main(void)
{
    require_gpu();
    bmatch_context *cpu = bmatch_create(), *gpu = bmatch_create();
    set_text(cpu, "backend", "cpu");
    /* The match itself is tested elsewhere, and this one is the quickest. */
    set_text(cpu, "method", "block");
    set_text(gpu, "method", "block");
    uint64_t seed = 1;
    for (int i = 0; i < (on_real_gpu() ? 1000 : 40); i++) {
        const rig_trial trial = random_rig_trial(cpu, &seed, on_real_gpu() ? 700 : 80);
        const unsigned on_device = i % 2 ? random_bits(&seed) >> 24 : (1U << RIG_PLANES) - 1;
        const int differing = compare_with_cpu(cpu, gpu, &trial, on_device);
        CHECK(differing < 0, "trial %d, on the device %#x: plane %d", i, on_device, differing);
        bmatch_release_rig(trial.rig);
    }
    if (!on_real_gpu()) {
        rig_trial trial = {.width = 64, .height = 24, .formats = {BMATCH_U8, BMATCH_U8}};
        rig_trial plain = trial;
        make_raw_rig(cpu, trial.width, trial.height, 0.05, &trial.rig);
        for (int i = 0, own_stream; i < 4; i++)
            test_stream(cpu, gpu, i % 2 ? plain : trial, i < 2 ? &own_stream : NULL);
        test_maps_stay(cpu, &trial);
        bmatch_release_rig(trial.rig);
    }
    bmatch_destroy(cpu);
    bmatch_destroy(gpu);
    return checks_done();
}
