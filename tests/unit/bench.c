/* Every form of the benchmark finds what the naive one does, on every instruction set. */
#include "bench-check.h"

static void test_refusals(bmatch_context *context)
{
    uint16_t samples[4] = {0};
    bmatch_plane deep = {samples, 4, 2, 2, BMATCH_U16, BMATCH_HOST};
    bmatch_plane plain = {samples, 2, 2, 2, BMATCH_U8, BMATCH_HOST};
    const bmatch_status refused = BMATCH_ERROR_ARGUMENT;
    CHECK(bmatch_bench(context, BMATCH_MOTION, &plain, &deep, check_row, NULL) == refused, "U16");
    CHECK(bmatch_bench(context, BMATCH_MOTION, &plain, NULL, check_row, NULL) == refused, "no B");
    CHECK(bmatch_bench(context, BMATCH_MOTION, &plain, &plain, NULL, NULL) == refused, "no report");
    bmatch_set_option(context, "window", "65");
    CHECK(bmatch_bench(context, BMATCH_STEREO, &plain, &plain, check_row, NULL) ==
              BMATCH_ERROR_OPTION,
          "a large window");
}

int main(void)
{
    bmatch_context *context = bmatch_create();
    bmatch_set_option(context, "threads", "1");
    for (int i = 0; bmatch_isa_name(i); i++) {
        bmatch_set_option(context, "isa", bmatch_isa_name(i));
        check_bench(context, "cpu");
    }
    test_refusals(context);
    bmatch_destroy(context);
    return checks_done();
}
