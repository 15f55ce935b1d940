/* Setting, reading and describing options. */
#include <string.h>

#include "stereo-jobs.h"

static void check_reads(bmatch_context *context, const char *name, const char *expected)
{
    const char *value = bmatch_get_option(context, name);
    CHECK(value && strcmp(value, expected) == 0, "%s is %s, not %s", name,
          value ? value : "missing", expected);
}

static void check_taken(bmatch_context *context, const char *name, const char *value,
                        const char *reading)
{
    CHECK(bmatch_set_option(context, name, value) == BMATCH_OK, "%s", bmatch_message(context));
    check_reads(context, name, reading);
}

static void test_values(bmatch_context *context)
{
    static const char *const cases[][3] = {
        {"window", "255", "255"},        {"window", "auto", "auto"},
        {"smoothness", "0", "0"},        {"smoothness", ".5", "0.5"},
        {"smoothness", "100", "100"},    {"smoothness", "1.2345", "1.235"},
        {"range", "-7:+12", "-7:12"},    {"range", "-32767:-32767", "-32767:-32767"},
        {"range", "1:16384", "1:16384"}, {"range", "-1:-1", "-1:-1"},
        {"block", "010", "10"},          {"raw", "on", "on"}};
    for (int i = 0; i < BM_COUNT(cases); i++)
        check_taken(context, cases[i][0], cases[i][1], cases[i][2]);
}

static void test_depth_ranges(bmatch_context *context)
{
    static const char *const taken[][2] = {{"0.3:10", "0.3:10"},
                                           {".050:", "0.05:"},
                                           {":007.", ":7"},
                                           {":", ":"},
                                           {"0:1000000000", "0:1000000000"},
                                           {"0.0000000014:0.9999999995", "0.000000001:1"},
                                           {"2.147483648:2.147483648", "2.147483648:2.147483648"}};
    static const char *const refused[] = {
        "",     "5",     "5:4",  "-1:4", "0,3:10",        "1:2:3",
        "1m:2", "1:inf", "auto", ".:",   ":1000000000.1", "99999999999999999999:"};
    for (int i = 0; i < BM_COUNT(taken); i++)
        check_taken(context, "depth-range", taken[i][0], taken[i][1]);
    check_taken(context, "depth-range", "1:2", "1:2");
    for (int i = 0; i < BM_COUNT(refused); i++) {
        CHECK(bmatch_set_option(context, "depth-range", refused[i]) == BMATCH_ERROR_OPTION, "%s",
              refused[i]);
        CHECK(strstr(bmatch_message(context), "metres"), "%s", bmatch_message(context));
        check_reads(context, "depth-range", "1:2");
    }
}

static void test_refusals_change_nothing(bmatch_context *context)
{
    static const char *const cases[][2] = {
        {"window", "4"},       {"window", "257"},     {"window", "-1"},
        {"window", "3x"},      {"window", ""},        {"window", "4294967299"},
        {"smoothness", "-1"},  {"smoothness", "1,5"}, {"smoothness", "100.001"},
        {"smoothness", "nan"}, {"smoothness", "."},   {"range", "5:4"},
        {"range", "5"},        {"range", "0:"},       {"range", "0:16384"},
        {"range", "0:1:2"},    {"range", "%s%n"},     {"range", "32767:32768"},
        {"cost", "sa"},        {"cost", "sad|ssd"},   {"cost", "auto"},
        {"raw", "yes"},        {"subpixel", "3"},     {"threads", "0"}};
    const unsigned char *options = (const unsigned char *)&context->options;
    unsigned char before[sizeof context->options];
    memcpy(before, options, sizeof before);
    for (int i = 0; i < BM_COUNT(cases); i++) {
        const char *name = cases[i][0], *value = cases[i][1];
        CHECK(bmatch_set_option(context, name, value) == BMATCH_ERROR_OPTION, "%s=%s", name, value);
        const char *message = bmatch_message(context);
        CHECK(strstr(message, name) && strstr(message, value), "%s", message);
    }
    CHECK(bmatch_set_option(context, "windows", "3") == BMATCH_ERROR_OPTION, "an unknown name");
    CHECK(bmatch_set_option(context, NULL, "3") == BMATCH_ERROR_OPTION, "no name");
    CHECK(!bmatch_get_option(context, "windows"), "an unknown name");
    CHECK(memcmp(before, options, sizeof before) == 0, "a refusal left a trace");
}

/* Every choice that is described is taken, and NULL goes back to the default. */
static void check_description(bmatch_context *context, const char *name, const char *values)
{
    char initial[32], choices[64];
    bmatch_context *fresh = bmatch_create();
    snprintf(initial, sizeof initial, "%s", bmatch_get_option(fresh, name));
    bmatch_destroy(fresh);
    snprintf(choices, sizeof choices, "%s", *values ? values : "off|on");
    for (char *choice = strtok(choices, "|"); choice; choice = strtok(NULL, "|"))
        if (*choice < 'A' || *choice > 'Z')
            check_taken(context, name, choice, choice);
    check_taken(context, name, NULL, initial);
}

static void test_descriptions(bmatch_context *context, bmatch_job job, const char *foreign)
{
    int count = 0;
    for (const char *name; (name = bmatch_describe_option(job, count, BMATCH_OPTION_NAME));
         count++) {
        CHECK(strcmp(name, foreign) != 0, "%s belongs to the other job", name);
        CHECK(*bmatch_describe_option(job, count, BMATCH_OPTION_HELP), "%s has no help", name);
        check_description(context, name, bmatch_describe_option(job, count, BMATCH_OPTION_VALUES));
    }
    CHECK(count >= 11, "%d options", count);
    CHECK(!bmatch_describe_option(job, -1, BMATCH_OPTION_NAME), "a negative index");
}

static void test_defaults_read_as_resolved(void)
{
    stereo_job job = shifted_pair(30, 10, NOISE, 2);
    match_stereo(&job);
    check_reads(job.context, "window", "3");
    CHECK(strchr(bmatch_get_option(job.context, "range"), ':'), "the range is still auto");
    set_option(&job, "method", "block");
    check_reads(job.context, "window", "auto");
    check_reads(job.context, "range", "auto");
    match_stereo(&job);
    check_reads(job.context, "window", "9");
    free_stereo_job(&job);
}

int main(void)
{
    bmatch_context *context = bmatch_create();
    test_values(context);
    test_depth_ranges(context);
    test_refusals_change_nothing(context);
    test_descriptions(context, BMATCH_STEREO, "radius");
    test_descriptions(context, BMATCH_MOTION, "window");
    test_defaults_read_as_resolved();
    bmatch_destroy(context);
    return checks_done();
}
