/* A context that bmatch_create could not make is an error in every function, never a crash. */
#include <math.h>
#include <string.h>

#include "bmatch.h"
#include "check.h"

static void ignore_timing(const bmatch_timing *timing, void *user)
{
    (void)timing;
    (void)user;
}

int main(void)
{
    uint8_t luma = 0;
    float values[2] = {0};
    bmatch_plane view = {&luma, 1, 1, 1, BMATCH_U8, BMATCH_HOST};
    bmatch_plane map = {values, sizeof values, 1, 1, BMATCH_F32, BMATCH_HOST};
    bmatch_plane vectors = {values, sizeof values, 1, 1, BMATCH_F32X2, BMATCH_HOST};
    bmatch_rig *rig;
    const bmatch_geometry *geometry;
    bmatch_status statuses[] = {
        bmatch_set_stream(NULL, NULL),
        bmatch_rig_from_cameras(NULL, NULL, NULL, NULL, 1, 1, 0, &rig),
        bmatch_rig_from_focal(NULL, 1, 1, 0, NULL, &rig),
        bmatch_rig_from_files(NULL, NULL, 0, NULL, 0, &rig),
        bmatch_rig_geometry(NULL, NULL, 1, 1, &geometry),
        bmatch_set_rig(NULL, NULL),
        bmatch_rectify(NULL, BMATCH_LEFT, &view, &view),
        bmatch_set_option(NULL, "cost", "ssd"),
        bmatch_attach(NULL, BMATCH_LEFT_MASK, &view),
        bmatch_stereo(NULL, &view, &view, &map),
        bmatch_motion(NULL, &view, &view, &vectors),
        bmatch_verify_stereo(NULL, &view, &view, &map),
        bmatch_verify_motion(NULL, &view, &view, &vectors),
        bmatch_bench(NULL, BMATCH_STEREO, &view, &view, ignore_timing, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        CHECK(statuses[i] == BMATCH_ERROR_ARGUMENT, "call %zu gives %d", i, statuses[i]);
    bmatch_expect_pairs(NULL, 1);
    bmatch_destroy(NULL);
    bmatch_release_rig(NULL);
    CHECK(strstr(bmatch_message(NULL), "NULL"), "%s", bmatch_message(NULL));
    CHECK(!bmatch_get_option(NULL, "cost"), "an option");
    CHECK(isnan(bmatch_get_figure(NULL, BMATCH_MATCH_MS)), "a figure");
    CHECK(!bmatch_warning_code(NULL, 0) && !bmatch_warning_text(NULL, 0), "a warning");
    CHECK(!bmatch_describe_gpu(NULL, 0), "a GPU");
    return checks_done();
}
