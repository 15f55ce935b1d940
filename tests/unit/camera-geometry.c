/* Lenses, rectification and resampling, against plain formulas in floating point. */
#include <stdlib.h>

#include "base/plane.h"
#include "check.h"
#include "rig/remap.h"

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

enum { MAX_SIDE = 70, STRIDE = MAX_SIDE + 3, AREA = STRIDE * MAX_SIDE };

/* The same picture in every form: the U16 values are 257 times the bytes. */
typedef struct pictures {
    uint8_t bytes[AREA], rgb[3 * AREA], mask[AREA];
    uint16_t words[AREA];
} pictures;

static bmatch_plane plane_of(void *data, camera_size size, int format)
{
    return (bmatch_plane){
        data, STRIDE * bm_pixel_size(format), size.width, size.height, format, BMATCH_HOST};
}

static void remap_all(const remap_table *table, camera_size size, pictures *raw, pictures *result)
{
    void *const from[] = {raw->bytes, raw->words, raw->bytes};
    void *const to[] = {result->bytes, result->words, result->mask};
    for (int i = 0; i < 3; i++) {
        int format = i == 1 ? BMATCH_U16 : BMATCH_U8;
        bmatch_plane source = plane_of(from[i], size, format),
                     target = plane_of(to[i], size, format);
        (i == 2 ? remap_mask : remap_luma)(table, &source, &target);
    }
    remap_rgb(table, raw->rgb, size.width, result->rgb);
}

/* At the nearest of the table's steps, where the blend is exact. */
static double bilinear(const uint8_t *bytes, camera_size size, const double at[2], bool *has_zero)
{
    double x = fmin(fmax(round(at[0] * REMAP_ONE) / REMAP_ONE, 0), size.width - 1);
    double y = fmin(fmax(round(at[1] * REMAP_ONE) / REMAP_ONE, 0), size.height - 1), sum = 0;
    for (int j = (int)floor(y); j <= (int)ceil(y); j++)
        for (int i = (int)floor(x); i <= (int)ceil(x); i++) {
            sum += bytes[j * STRIDE + i] * (1 - fabs(x - i)) * (1 - fabs(y - j));
            *has_zero |= bytes[j * STRIDE + i] == 0;
        }
    return sum;
}

static void test_remap_is_bilinear(uint64_t *seed, camera_size size)
{
    static pictures raw, result;
    for (int i = 0; i < size.width * size.height; i++) {
        int at = i / size.width * STRIDE + i % size.width;
        raw.bytes[at] = (uint8_t)bm_clamp(random_between(seed, -60, 315), 0, 255);
        raw.words[at] = (uint16_t)(257 * raw.bytes[at]);
        raw.rgb[3 * i + 1] = raw.bytes[at];
    }
    camera_eye eye = {.lens = random_lens(seed, size, false)};
    eye.rotation = random_rotation(seed, 0.1);
    eye.view = eye.lens.pinhole;
    remap_table table;
    if (!remap_build(&table, &eye, size, size))
        abort();
    remap_all(&table, size, &raw, &result);
    const double reach = bm_camera_lens_reach(&eye.lens);
    for (int i = 0; i < size.width * size.height; i++) {
        int x = i % size.width, y = i / size.width, at = y * STRIDE + x;
        double source[2];
        bool inside = bm_camera_trace_back(&eye, size, reach, x, y, source), has_zero = !inside;
        double exact = inside ? bilinear(raw.bytes, size, source, &has_zero) : 0;
        CHECK(result.bytes[at] == round(exact), "U8 at %d, %d", x, y);
        CHECK(result.words[at] == round(257 * exact), "U16 at %d, %d", x, y);
        CHECK(result.rgb[3 * i + 1] == round(exact), "RGB at %d, %d", x, y);
        CHECK(result.mask[at] == (has_zero ? 0 : 255), "user's mask at %d, %d", x, y);
        CHECK(BM_ROW(uint8_t, &table.mask, y)[x] == 255 * inside, "mask at %d, %d", x, y);
    }
    remap_free(&table);
}

/* The same table on every machine and with every compiler. */
static void test_table_is_reproducible(void)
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
        remap_table table;
        if (!remap_build(&table, &model.eyes[side], model.size, model.size))
            abort();
        for (int i = 0; i < table.runs_per_row * model.size.height * REMAP_RUN; i++) {
            const remap_run *run = &table.runs[i / REMAP_RUN];
            int at = i % REMAP_RUN;
            hash = hash * 31 + (uint32_t)(run->x[at] * REMAP_ONE + run->right[at]);
            hash = hash * 31 + (uint32_t)(run->y[at] * REMAP_ONE + run->lower[at]);
        }
        remap_free(&table);
    }
    CHECK(hash == 583083618U, "the tables hash to %u", (unsigned)hash);
}

int main(void)
{
    static const camera_size sizes[] = {{2, 2}, {31, 9}, {32, 2}, {33, 70}, {70, 41}};
    uint64_t seed = 1;
    test_equidistant_lens_matches_libm();
    test_lens_does_not_fold_back();
    for (int i = 0; i < 100; i++)
        test_rectified_rows_line_up(&seed, i % 2);
    for (int i = 0; i < BM_COUNT(sizes); i++)
        test_remap_is_bilinear(&seed, sizes[i]);
    test_table_is_reproducible();
    return checks_done();
}
