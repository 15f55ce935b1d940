/* rig-in-locale TEXT LOCALE...: checks that a calibration for 320x120 reads the same in the first
 * of these locales that loads, which has a decimal comma. test_calibration.py makes them. */
#include <locale.h>
#include <string.h>

#include "check.h"
#include "rig/rig.h"

static camera_figures figures_of(const char *text)
{
    const camera_files files = {.list = {{"text", (const uint8_t *)text, strlen(text)}},
                                .count = 1};
    io_error error;
    camera_calibration *calibration = bm_camera_parse(&files, &error);
    camera_rig *rig =
        calibration ? bm_camera_prepare(calibration, 320, 120, "image", &error) : NULL;
    CHECK(rig, "%s", error.text);
    const camera_figures figures = rig ? *bm_camera_get_figures(rig) : (camera_figures){0};
    bm_camera_free_rig(rig);
    bm_camera_free_calibration(calibration);
    return figures;
}

static bool has_decimal_comma(void)
{
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    return strcmp(half, "0,5") == 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    const camera_figures plain = figures_of(argv[1]);
    for (int i = 2; i < argc && !has_decimal_comma(); i++)
        setlocale(LC_NUMERIC, argv[i]);
    CHECK(has_decimal_comma(), "no locale with a decimal comma loads");
    const camera_figures local = figures_of(argv[1]);
    CHECK(local.focal == plain.focal && local.cx == plain.cx && local.doffs == plain.doffs &&
              local.baseline == plain.baseline,
          "the figures differ");
    CHECK(has_decimal_comma(), "the caller's locale is gone");
    return checks_done();
}
