/* rig-in-locale TEXT LOCALE...: checks that a calibration for 320x120 reads the same in the first
 * of these locales that loads, which has a decimal comma. test_calibration.py makes them. */
#include <locale.h>
#include <stdbool.h>
#include <string.h>

#include "bmatch.h"
#include "check.h"

static bmatch_geometry figures_of(const char *text)
{
    bmatch_context *context = bmatch_create();
    bmatch_rig *rig;
    const bmatch_geometry *geometry = NULL;
    CHECK(!bmatch_rig_from_files(context, &(bmatch_file){"text", text, strlen(text)}, 1, NULL, 0,
                                 &rig) &&
              !bmatch_rig_geometry(context, rig, 320, 120, &geometry),
          "%s", bmatch_message(context));
    const bmatch_geometry figures = geometry ? *geometry : (bmatch_geometry){0};
    bmatch_release_rig(rig);
    bmatch_destroy(context);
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
    const bmatch_geometry plain = figures_of(argv[1]);
    for (int i = 2; i < argc && !has_decimal_comma(); i++)
        setlocale(LC_NUMERIC, argv[i]);
    CHECK(has_decimal_comma(), "no locale with a decimal comma loads");
    const bmatch_geometry local = figures_of(argv[1]);
    CHECK(local.focal == plain.focal && local.cx == plain.cx && local.doffs == plain.doffs &&
              local.baseline == plain.baseline,
          "the figures differ");
    CHECK(has_decimal_comma(), "the caller's locale is gone");
    return checks_done();
}
