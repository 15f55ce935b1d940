/* Lenses, rectification and resampling, against plain formulas in floating point. */
#include <stdlib.h>

#include "convert/rules.h"
#include "dispatch/conversions.h"
#include "planes.h"
#include "rig/table.h"

static double random_around(uint64_t *seed, double middle, double spread)
{
    return middle + spread * random_between(seed, -1000, 1000) / 1000;
}

static camera_lens random_lens(uint64_t *seed, camera_size size, bool equidistant)
{
    camera_lens lens = {.equidistant = equidistant};
    lens.pinhole.fx = random_around(seed, 0.8, 0.05) * bm_max(size.width, size.height);
    lens.pinhole.fy = random_around(seed, 1, 0.01) * lens.pinhole.fx;
    lens.pinhole.cx = random_around(seed, 0.5, 0.04) * (size.width - 1);
    lens.pinhole.cy = random_around(seed, 0.5, 0.04) * (size.height - 1);
    for (int i = 0; i < (equidistant ? 4 : CAMERA_COEFFICIENTS); i++)
        lens.k[i] = random_around(seed, 0, i == 0 ? 0.15 : 0.003);
    return lens;
}

/* By Euler's angles, each up to `spread` radians. */
static matrix random_rotation(uint64_t *seed, double spread)
{
    matrix rotation = MATRIX_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        double angle = random_around(seed, 0, spread), c = cos(angle), s = sin(angle);
        const matrix turn_and_cycle = {{{0, c, -s}, {0, s, c}, {1, 0, 0}}};
        rotation = matrix_times_transpose(&rotation, &turn_and_cycle);
    }
    return rotation;
}

static void test_equidistant_lens_matches_libm(void)
{
    const camera_lens lens = {{300, 310, 5, 7, 0}, true, {0.02, -0.01, 0.003, -0.0002}};
    for (int degrees = 0; degrees < 88; degrees++) {
        double a = degrees * acos(-1) / 180, x = 0, y = 0;
        double radius =
            a + 0.02 * pow(a, 3) - 0.01 * pow(a, 5) + 0.003 * pow(a, 7) - 0.0002 * pow(a, 9);
        vector ray = {0.6 * sin(a), 0.8 * sin(a), cos(a)};
        CHECK(bm_camera_project(&lens, bm_camera_lens_reach(&lens), ray, &x, &y), "%d", degrees);
        CHECK(hypot(x - 5 - 180 * radius, y - 7 - 248 * radius) < 1e-9, "%d degrees", degrees);
    }
}

/* r (1 - r^2 / 3) is greatest at r = 1, and back at 0 by r = 1.73. */
static void test_lens_does_not_fold_back(void)
{
    const camera_lens lens = {{100, 100, 0, 0, 0}, false, {-1.0 / 3}};
    double reach = bm_camera_lens_reach(&lens), x, y;
    CHECK(fabs(reach - 1) < 0.03, "reach %g", reach);
    CHECK(!bm_camera_project(&lens, reach, (vector){1.7, 0, 1}, &x, &y), "beyond the fold");
    CHECK(!bm_camera_project(&lens, reach, (vector){0, 0, -1}, &x, &y), "behind the camera");
}

/* A point lies on one row of both views, at the disparity that its depth gives. */
static void test_rectified_rows_line_up(uint64_t *seed, bool equidistant)
{
    camera_model model = {.size = {640, 480}};
    for (int side = 0; side < 2; side++)
        model.eyes[side].lens = random_lens(seed, model.size, equidistant);
    const matrix rotation = random_rotation(seed, 0.05);
    vector centre = {0.1, 0, 0};
    centre.y = random_around(seed, 0, 0.01);
    centre.z = random_around(seed, 0, 0.01);
    bm_camera_align_eyes(&model, &rotation, centre);
    bm_camera_choose_views(&model);

    const camera_pinhole *view = &model.eyes[0].view;
    const double x = random_around(seed, 330, 120), y = random_around(seed, 240, 100);
    const double z = random_around(seed, 3, 1.5), d = view->fx * vector_length(centre) / z;
    vector point = {(x - view->cx) * z / view->fx, (y - view->cy) * z / view->fy, z};
    point = matrix_apply_back(&model.eyes[0].rotation, point);
    const vector seen[2] = {point, matrix_apply(&rotation, vector_add(point, -1, centre))};
    for (int side = 0; side < 2; side++) {
        double u = 0, v = 0, source[2] = {0};
        CHECK(bm_camera_project(&model.eyes[side].lens, 9, seen[side], &u, &v), "in front");
        CHECK(bm_camera_trace_back(&model.eyes[side], model.size, 9, x - side * d, y, source),
              "seen");
        CHECK(hypot(source[0] - u, source[1] - v) < 1e-6, "side %d", side);
    }
}

static remap_table table_of(bmatch_context *context, const camera_eye *eye, camera_size raw,
                            camera_size rectified)
{
    remap_table table = {0};
    bm_resolve_threads(context);
    if (bm_build_remap_table(context, eye, raw, rectified, &table) != BMATCH_OK)
        abort();
    return table;
}

static bmatch_plane remapped(bmatch_context *context, const remap_table *table, int stage,
                             const bmatch_plane *raw)
{
    const bmatch_plane result = new_plane(raw->format, table->mask.width, table->mask.height);
    bm_conversions plan = {.maps = &(bm_maps){{table->map}, 1}};
    bm_plan_conversion(&plan, (bm_planned_conversion){stage, raw, &result, BMATCH_LEFT});
    bm_resolve_threads(context);
    CHECK(bm_convert(context, &plan) == BMATCH_OK, "%s", bmatch_message(context));
    return result;
}

/* At the nearest of the table's steps, where the blend is exact. */
static double bilinear(const bmatch_plane *raw, int channel, const double at[2], bool *has_zero)
{
    double x = fmin(fmax(round(at[0] * BM_REMAP_ONE) / BM_REMAP_ONE, 0), raw->width - 1);
    double y = fmin(fmax(round(at[1] * BM_REMAP_ONE) / BM_REMAP_ONE, 0), raw->height - 1), sum = 0;
    for (int j = (int)floor(y); j <= (int)ceil(y); j++)
        for (int i = (int)floor(x); i <= (int)ceil(x); i++) {
            sum += channel_at(raw, i, j, channel) * (1 - fabs(x - i)) * (1 - fabs(y - j));
            *has_zero |= channel_at(raw, i, j, channel) == 0;
        }
    return sum;
}

static void check_remap(bmatch_context *context, const camera_eye *eye, const remap_table *table,
                        const bmatch_plane *raw)
{
    const bool bytes = raw->format == BMATCH_U8;
    const bmatch_plane result = remapped(context, table, BM_CONVERT_REMAP, raw);
    const bmatch_plane mask =
        bytes ? remapped(context, table, BM_CONVERT_REMAP_MASK, raw) : (bmatch_plane){0};
    const camera_size size = {raw->width, raw->height};
    const double reach = bm_camera_lens_reach(&eye->lens);
    for (int i = 0; i < result.width * result.height; i++) {
        const int x = i % result.width, y = i / result.width;
        double source[2];
        bool inside = bm_camera_trace_back(eye, size, reach, x, y, source), has_zero = !inside;
        for (int channel = 0; channel < bm_channels(raw->format); channel++)
            CHECK(channel_at(&result, x, y, channel) ==
                      (inside ? round(bilinear(raw, channel, source, &has_zero)) : 0),
                  "format %d at %d, %d", raw->format, x, y);
        CHECK(!bytes || channel_at(&mask, x, y, 0) == 255 * !has_zero, "user's mask at %d, %d", x,
              y);
        CHECK(channel_at(&table->mask, x, y, 0) == 255 * inside, "mask at %d, %d", x, y);
    }
    free(result.data);
    free(mask.data);
}

/* The view's zoom and turn decide whether neighbours' taps lie close together. */
static void test_remap_is_bilinear(bmatch_context *context, uint64_t *seed, camera_size size,
                                   int format)
{
    const bmatch_plane raw = new_plane(format, size.width, size.height);
    for (int y = 0; y < size.height; y++)
        for (int i = 0; i < size.width * bm_pixel_size(format); i++)
            BM_ROW(uint8_t, &raw, y)[i] = (uint8_t)bm_clamp(random_between(seed, -60, 315), 0, 255);
    camera_eye eye = {.lens = random_lens(seed, size, false)};
    eye.rotation = random_rotation(seed, random_between(seed, 0, 2) ? 0.05 : 0.3);
    eye.view = eye.lens.pinhole;
    const double zoom = random_around(seed, 0.9, 0.5);
    bm_camera_scale_pinhole(&eye.view, zoom, zoom);
    const camera_size rectified = {(int)(size.width * zoom) + 1, (int)(size.height * zoom) + 1};
    remap_table table = table_of(context, &eye, size, rectified);
    for (int isa = 0; bmatch_isa_name(isa); isa++) {
        set_text(context, "isa", bmatch_isa_name(isa));
        check_remap(context, &eye, &table, &raw);
    }
    bm_release(&table.memory);
    free(raw.data);
}

/* The same table on every machine and with every compiler. */
static void test_table_is_reproducible(bmatch_context *context)
{
    uint64_t seed = 5;
    camera_model model = {.size = {200, 120}};
    for (int side = 0; side < 2; side++)
        model.eyes[side].lens = random_lens(&seed, model.size, side == BMATCH_RIGHT);
    bm_camera_align_eyes(&model, &(matrix){{{0.9992, 0, -0.04}, {0, 1, 0}, {0.04, 0, 0.9992}}},
                         (vector){1, 0.02, 0.03});
    bm_camera_choose_views(&model);
    uint32_t hash = 0;
    for (int side = 0; side < 2; side++) {
        remap_table table = table_of(context, &model.eyes[side], model.size, model.size);
        for (int y = 0; y < model.size.height; y++)
            for (int x = 0; x < bm_round_up(model.size.width, BM_REMAP_RUN); x++) {
                const bm_tap tap = bm_tap_at(&table.map, x, y);
                const bool shown = x < model.size.width && tap.x != BM_OUTSIDE;
                hash = hash * 31 + (shown ? (uint32_t)tap.x * BM_REMAP_ONE + tap.right : 0);
                hash = hash * 31 + (shown ? (uint32_t)tap.y * BM_REMAP_ONE + tap.lower : 0);
            }
        bm_release(&table.memory);
    }
    CHECK(hash == 583083618U, "the tables hash to %u", (unsigned)hash);
}

int main(void)
{
    static const camera_size sizes[] = {{2, 2},   {31, 9}, {32, 2},  {33, 70},
                                        {70, 41}, {16, 3}, {200, 12}};
    static const int formats[] = {BMATCH_U16, BMATCH_RGB, BMATCH_BGRA, BMATCH_BGR16, BMATCH_RGBA16};
    bmatch_context *context = bmatch_create();
    uint64_t seed = 1;
    test_equidistant_lens_matches_libm();
    test_lens_does_not_fold_back();
    for (int i = 0; i < 100; i++)
        test_rectified_rows_line_up(&seed, i % 2);
    for (int i = 0; i < BM_COUNT(sizes); i++)
        for (int round = 0; round < 3 * BM_COUNT(formats); round++)
            test_remap_is_bilinear(context, &seed, sizes[i],
                                   round % 3 ? BMATCH_U8 : formats[round / 3]);
    test_table_is_reproducible(context);
    bmatch_destroy(context);
    return checks_done();
}
