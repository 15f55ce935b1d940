/* The samples are what the renderer makes, and their truth agrees with their pictures. */
#include <stdlib.h>
#include <string.h>

#include "base/plane.h"
#include "check.h"
#include "io/image.h"
#include "io/result.h"
#include "renderer/trace.h"

typedef struct sample {
    io_image from, to, mask;
    bmatch_plane truth;
} sample;

static const char *path_of(const char *name)
{
    static char path[4096];
    const char *source = getenv("BMATCH_SOURCE_DIR");
    snprintf(path, sizeof path, "%s/data/%s", source ? source : ".", name);
    return path;
}

static sample load(const char *from, const char *to, const char *truth, const char *mask)
{
    sample sample = {0};
    io_error error;
    if (!io_read_image(path_of(from), IO_WITH_RGB, &sample.from, &error) ||
        !io_read_image(path_of(to), IO_WITH_RGB, &sample.to, &error) ||
        !io_read_mask(path_of(mask), &sample.mask, &error) ||
        !io_read_result(path_of(truth), &sample.truth, &error)) {
        puts(error.text);
        exit(EXIT_FAILURE);
    }
    return sample;
}

/* NaN outside the image. */
static double luma_at(const bmatch_plane *luma, double x, double y)
{
    if (!(x >= 0 && y >= 0 && x < luma->width - 1 && y < luma->height - 1))
        return NAN;
    const uint8_t *upper = BM_ROW(uint8_t, luma, (int)y) + (int)x, *lower = upper + luma->stride;
    double right = x - floor(x), down = y - floor(y);
    return (1 - down) * (upper[0] + right * (upper[1] - upper[0])) +
           down * (lower[0] + right * (lower[1] - lower[0]));
}

/* The mean difference in luma along the truth plus (dx, dy), where the mask has this value. */
static double warping_error(const sample *sample, int mask, double dx, double dy)
{
    const bool flow = sample->truth.format == BMATCH_F32X2;
    double sum = 0, count = 0;
    for (int y = 0; y < sample->truth.height; y++)
        for (int x = 0; x < sample->truth.width; x++) {
            const float *truth = BM_ROW(float, &sample->truth, y) + (flow ? 2 * x : x);
            double there = luma_at(&sample->to.luma, x + dx + (flow ? truth[0] : -truth[0]),
                                   y + dy + (flow ? truth[1] : 0));
            if (isnan(there) || BM_ROW(uint8_t, &sample->mask.luma, y)[x] != mask)
                continue;
            sum += fabs(there - BM_ROW(uint8_t, &sample->from.luma, y)[x]);
            count++;
        }
    return sum / count;
}

static void test_truth(const sample *sample)
{
    static const double nudges[4][2] = {{0.1, 0}, {-0.1, 0}, {0, 0.1}, {0, -0.1}};
    const double visible = warping_error(sample, 255, 0, 0),
                 hidden = warping_error(sample, 0, 0, 0);
    printf("mean difference in luma: %.2f where visible, %.2f where hidden\n", visible, hidden);
    CHECK(visible < 5, "%g", visible); /* what interpolation blurs away */
    CHECK(hidden > 5 * visible, "%g", hidden);
    for (int i = 0; i < 4; i++)
        CHECK(warping_error(sample, 255, nudges[i][0], nudges[i][1]) > visible, "nudge %d", i);
}

static void test_rendering(const io_image *image, double time, int eye)
{
    const int width = image->luma.width, height = image->luma.height;
    const shot shot = set_up_shot(width, height, time, eye);
    uint64_t seed = 3;
    for (int i = 0; i < 500; i++) {
        int x = random_between(&seed, 0, width - 1), y = random_between(&seed, 0, height - 1);
        uint8_t rgb[3];
        render_pixel(&shot, x, y, rgb);
        CHECK(memcmp(rgb, &image->rgb[3 * (y * width + x)], 3) == 0,
              "pixel %d, %d; run make samples", x, y);
    }
}

/* The second picture is taken at `time` by `eye`. */
static void test_sample(sample sample, double time, int eye)
{
    test_truth(&sample);
    test_rendering(&sample.from, 0, 0);
    test_rendering(&sample.to, time, eye);
    io_free_image(&sample.from);
    io_free_image(&sample.to);
    io_free_image(&sample.mask);
    io_free_result(&sample.truth);
}

int main(void)
{
    test_sample(load("left.png", "right.png", "true-disparity.png", "stereo-mask.png"), 0, 1);
    test_sample(load("a.png", "b.png", "true-flow.png", "motion-mask.png"), 1, 0);
    return checks_done();
}
