/* Rigs and colour planes through the public functions, against plain formulas. */
#include <math.h>
#include <pthread.h>

#include "rig-jobs.h"

static const char middlebury[] = "cam0=[100 0 30; 0 110 20; 0 0 1]\n"
                                 "cam1=[100 0 32; 0 110 20; 0 0 1]\n"
                                 "doffs=2\nbaseline=150\nwidth=64\nheight=40\n";

/* By the header's formula. The colour formats come in pairs, of which the second has blue first. */
static bmatch_plane luma_of(const bmatch_plane *image)
{
    const bmatch_plane luma = new_plane(bm_luma_format(image->format), image->width, image->height);
    const int red = (image->format - BMATCH_RGB) % 2 * 2;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            put_sample(&luma, x, y,
                       image->format <= BMATCH_U16
                           ? channel_at(image, x, y, 0)
                           : (int)((9798. * channel_at(image, x, y, red) +
                                    19235. * channel_at(image, x, y, 1) +
                                    3735. * channel_at(image, x, y, 2 - red) + 16384) /
                                   32768));
    return luma;
}

static void check_metres(const bmatch_geometry *rig, const rig_trial *trial,
                         const bmatch_plane *planes, const bmatch_plane *states)
{
    for (int y = 0; y < rig->height; y++)
        for (int x = 0; x < rig->width; x++) {
            const double d = BM_ROW(float, &planes[DISPARITY], y)[x];
            const float depth = BM_ROW(float, &planes[DEPTH], y)[x];
            const float *point = BM_ROW(float, &planes[POINTS], y) + 3 * x;
            /* Q is the left view's, where this pixel's match lies at x + d. */
            const double pixel[4] = {x + (trial->right_view ? d : 0), y, d, 1};
            double q[4] = {0};
            for (int i = 0; i < 16; i++)
                q[i / 4] += rig->q[i] * pixel[i % 4];
            const float z = (float)(q[2] / q[3]);
            const bool known = q[3] > 1e-4 && (!trial->filtered || (z >= 1 && z <= 7));
            CHECK(known ? fabsf(depth / z - 1) < 1e-6f : isnan(depth), "depth at %d, %d", x, y);
            for (int i = 0; i < 3; i++)
                CHECK(known && BM_ROW(uint8_t, states, y)[x] == BMATCH_PIXEL_MATCHED
                          ? fabs(point[i] - q[i] / q[3]) < 1e-5 * z
                          : isnan(point[i]),
                      "point at %d, %d", x, y);
        }
}

/* Its grey twin, in plain C on one thread, gives what the job does on every instruction set. */
static void test_job(bmatch_context *context, const rig_trial *trial)
{
    bmatch_plane twin[RIG_PLANES], planes[RIG_PLANES];
    make_rig_planes(trial, twin);
    const bmatch_plane states = new_plane(BMATCH_U8, trial->width, trial->height);
    const bmatch_plane colours = new_plane(trial->formats[0], trial->width, trial->height);
    set_text(context, "isa", "c");
    set_number(context, "threads", 1);
    bmatch_set_rig(context, trial->rig);
    CHECK(bmatch_rectify(context, BMATCH_LEFT, &twin[LEFT], &colours) == BMATCH_OK, "colours");
    for (int side = 0; side < 2; side++) {
        const bmatch_plane luma = luma_of(&twin[side]);
        free(twin[side].data);
        twin[side] = luma;
    }
    twin[RECTIFIED_LEFT].format = twin[LEFT].format;
    bmatch_attach(context, BMATCH_PIXEL_STATE, &states);
    match_with_rig(context, trial, twin);
    bmatch_attach(context, BMATCH_PIXEL_STATE, NULL);
    const bmatch_geometry *geometry;
    if (bmatch_rig_geometry(context, trial->rig, trial->width, trial->height, &geometry))
        abort();
    check_metres(geometry, trial, twin, &states);
    CHECK(trial->raw || same_pixels(&twin[RECTIFIED_RIGHT], &twin[RIGHT]), "rectified already");

    for (int isa = 0; bmatch_isa_name(isa); isa++) {
        set_text(context, "isa", bmatch_isa_name(isa));
        set_number(context, "threads", 1 + isa % 3);
        make_rig_planes(trial, planes);
        match_with_rig(context, trial, planes);
        for (int i = DISPARITY; i < RIG_PLANES; i++)
            CHECK(same_pixels(&planes[i], i == RECTIFIED_LEFT ? &colours : &twin[i]),
                  "%s, %dx%d, formats %d and %d: plane %d", bmatch_isa_name(isa), trial->width,
                  trial->height, trial->formats[0], trial->formats[1], i);
        if (isa == 0)
            CHECK(
                !bmatch_verify_stereo(context, &planes[LEFT], &planes[RIGHT], &planes[DISPARITY]) &&
                    bmatch_get_figure(context, BMATCH_VERIFY_DIFFERENCES) == 0,
                "the float path: %s", bmatch_message(context));
        free_planes(planes, RIG_PLANES);
    }
    free_planes(twin, RIG_PLANES);
    free(states.data);
    free(colours.data);
}

static void test_motion_in_colour(int format)
{
    enum { WIDTH = 80, HEIGHT = 32, BLOCK = 16 };
    bmatch_context *context = bmatch_create();
    bmatch_plane frames[4];
    for (int i = 0; i < 2; i++) {
        frames[i] = new_plane(format, WIDTH, HEIGHT);
        paint_image(&frames[i], 3 * i);
        frames[2 + i] = luma_of(&frames[i]);
    }
    uint64_t hashes[2];
    for (int grey = 0; grey < 2; grey++) {
        const bmatch_plane *a = &frames[2 * grey];
        const bmatch_plane results[] = {new_plane(BMATCH_F32X2, WIDTH / BLOCK, HEIGHT / BLOCK),
                                        new_plane(BMATCH_U32, WIDTH / BLOCK, HEIGHT / BLOCK),
                                        new_plane(frames[2].format, WIDTH, HEIGHT)};
        bmatch_attach(context, BMATCH_BLOCK_COSTS, &results[1]);
        bmatch_attach(context, BMATCH_PREDICTED, &results[2]);
        CHECK(!bmatch_motion(context, a, a + 1, results) &&
                  !bmatch_verify_motion(context, a, a + 1, results) &&
                  bmatch_get_figure(context, BMATCH_VERIFY_DIFFERENCES) == 0,
              "format %d: %s", format, bmatch_message(context));
        hashes[grey] = hash_plane(hash_plane(hash_plane(0, results), results + 1), results + 2);
        free_planes(results, BM_COUNT(results));
    }
    CHECK(hashes[0] == hashes[1], "format %d", format);
    free_planes(frames, BM_COUNT(frames));
    bmatch_destroy(context);
}

#define REFUSED(call, words)                                                                       \
    CHECK((call) == BMATCH_ERROR_ARGUMENT && strstr(bmatch_message(context), words), "%s",         \
          bmatch_message(context))

static void test_files(bmatch_context *context)
{
    const bmatch_file file = {"calib.txt", middlebury, strlen(middlebury)};
    const bmatch_geometry *full, *half, *again;
    bmatch_rig *rig;
    if (bmatch_rig_from_files(context, &file, 1, NULL, 0, &rig) ||
        bmatch_rig_geometry(context, rig, 0, 0, &full) ||
        bmatch_rig_geometry(context, rig, 32, 20, &half) ||
        bmatch_rig_geometry(context, rig, 64, 40, &again))
        abort();
    CHECK(full == again, "one geometry for a size");
    CHECK(full->width == 64 && full->baseline == 0.15 && !full->rectifies && !full->note, "full");
    CHECK(half->focal == 50 && half->doffs == 1 && half->note, "half");
    CHECK(full->q[5] == 100 / 110. && full->q[11] == 100 && full->rotation[4] == 1, "Q");
    REFUSED(bmatch_rig_geometry(context, rig, 60, 40, &again), "calib.txt is for 64x40");
    REFUSED(bmatch_rig_geometry(context, rig, 0, 40, &again), "the limits");
    CHECK(!again, "a geometry after a failure");
    bmatch_release_rig(rig);

    REFUSED(bmatch_rig_from_files(context, &file, 1, "inch", 0, &rig), "m, cm or mm");
    REFUSED(bmatch_rig_from_files(context, &file, 0, NULL, 0, &rig), "1 to 4 files");
    REFUSED(bmatch_rig_from_files(context, &file, 1, NULL, 4, &rig), "choices");
    REFUSED(bmatch_rig_from_files(context, &(bmatch_file){"none.txt", "", 0}, 1, NULL, 0, &rig),
            "none.txt: the file is empty");
    REFUSED(bmatch_rig_from_files(context, &(bmatch_file){"big", "", BMATCH_MAX_FILE_SIZE + 1}, 1,
                                  NULL, 0, &rig),
            "big: a calibration file has at most");
    CHECK(!rig, "a rig after a failure");
}

static void test_numbers(bmatch_context *context)
{
    bmatch_camera cameras[2] = {{.matrix = {90, 0, 30, 0, 90, 20, 0, 0, 1}}};
    cameras[1] = cameras[0];
    const double level[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, backward[3] = {60, 0, 0};
    const bmatch_geometry *geometry;
    bmatch_rig *rig;
    REFUSED(bmatch_rig_from_cameras(context, cameras, level, backward, 64, 40, 0, &rig),
            "T gives a negative baseline");
    if (bmatch_rig_from_cameras(context, cameras, level, backward, 64, 40, BMATCH_SWAP_CAMERAS,
                                &rig) ||
        bmatch_rig_geometry(context, rig, 0, 0, &geometry))
        abort();
    CHECK(geometry->baseline == 60 && geometry->note && strstr(geometry->warning, "millimetres"),
          "swapped, and wide");
    bmatch_release_rig(rig);
    REFUSED(bmatch_rig_from_cameras(context, cameras, cameras->matrix, backward, 64, 40, 1, &rig),
            "R does not hold a rotation");
    REFUSED(bmatch_rig_from_cameras(context, cameras, level, NULL, 64, 40, 1, &rig), "T needs 3");
    REFUSED(bmatch_rig_from_cameras(context, cameras, level, backward, 0, 0, 1, &rig), "limits");
    cameras[1].distortion[4] = NAN;
    REFUSED(bmatch_rig_from_cameras(context, cameras, level, backward, 64, 40, 1, &rig),
            "D2 needs");

    REFUSED(bmatch_rig_from_focal(context, 90, 0, 0, NULL, &rig), "positive");
    for (int centred = 0; centred < 2; centred++) {
        const double centre[] = {3, 4};
        if (bmatch_rig_from_focal(context, 90, 0.1, 0, centred ? NULL : centre, &rig) ||
            bmatch_rig_geometry(context, rig, 65, 41, &geometry))
            abort();
        CHECK(geometry->cx == (centred ? 32 : 3) && geometry->cy == (centred ? 20 : 4) &&
                  !geometry->warning,
              "the principal point");
        CHECK(!bmatch_rig_geometry(context, rig, 0, 0, &geometry) && geometry->focal == 90 &&
                  !isnan(geometry->q[3]) == !centred,
              "no size");
        bmatch_release_rig(rig);
    }
}

/* The context's hold keeps a rig alive, and an output that needs one is refused without. */
static void test_planes(void)
{
    bmatch_context *context = bmatch_create();
    rig_trial trial = {.width = 64, .height = 40, .formats = {BMATCH_BGR, BMATCH_U8}};
    bmatch_plane planes[RIG_PLANES];
    make_rig_planes(&trial, planes);
    REFUSED(try_with_rig(context, &trial, planes), "the depth map needs a rig");
    REFUSED(bmatch_rectify(context, BMATCH_LEFT, planes, &planes[RECTIFIED_LEFT]), "needs a rig");
    make_raw_rig(context, 64, 40, 0.1, &trial.rig);
    bmatch_set_rig(context, trial.rig);
    bmatch_release_rig(trial.rig);
    match_with_rig(context, &trial, planes);
    planes[RECTIFIED_LEFT].format = BMATCH_RGB;
    REFUSED(try_with_rig(context, &trial, planes), "has the format RGB, but must be BGR");
    planes[POINTS].width--;
    REFUSED(try_with_rig(context, &trial, planes), "the map of points is 63x40");
    free_planes(planes, RIG_PLANES);
    bmatch_destroy(context);
}

static void *take_geometry(void *rig)
{
    bmatch_context *context = bmatch_create();
    const bmatch_geometry *geometry;
    bmatch_rig_geometry(context, rig, 320, 200, &geometry);
    bmatch_destroy(context);
    return (void *)geometry;
}

static void test_threads_share_the_maps(bmatch_context *context)
{
    bmatch_rig *rig;
    make_raw_rig(context, 320, 200, 0.05, &rig);
    pthread_t other;
    if (pthread_create(&other, NULL, take_geometry, rig))
        abort();
    void *own = take_geometry(rig), *others;
    pthread_join(other, &others);
    CHECK(own && own == others, "two geometries");
    bmatch_release_rig(rig);
}

int main(void)
{
    bmatch_context *context = bmatch_create();
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        const rig_trial trial = random_rig_trial(context, &seed, 150);
        test_job(context, &trial);
        bmatch_release_rig(trial.rig);
    }
    for (int i = 0; i < BM_COUNT(image_formats); i++)
        test_motion_in_colour(image_formats[i]);
    test_files(context);
    test_numbers(context);
    test_planes();
    test_threads_share_the_maps(context);
    bmatch_destroy(context);
    return checks_done();
}
