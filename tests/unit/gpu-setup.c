/* The set-up on the GPU gives what that on the CPU does: after every stage whose results the host
 * reads, and in the end. The pairs take each of its ways. */
#include <math.h>

#include "../cuda/stand-in.h"
#include "dispatch/isa.h"
#include "gpu-check.h"
#include "scenes.h"
#include "stereo/cpu/backend.h"
#include "stereo/cuda/setup_backend.h"
#include "stereo/setup/setup.h"
#include "stereo/setup/survey.h"

enum { LEFT, RIGHT, LEFT_MASK, RIGHT_MASK, PLANES };
enum flaw { NONE, NEAR_OBJECT, SWAPPED, UNRELATED, IDENTICAL, BLANK, ALMOST_BLANK, FLAWS };

typedef struct trial {
    int width, height;
    enum flaw flaw;
    const char *warning; /* "" for none; NULL where any will do */
    enum fill fill;
    int drop, tilt; /* rows by which the right view lies low, and more so at its right edge */
    int grain;
    const char *range;
    bool deep[2], masked[2];
    bool right_view, coarse, unfiltered;
    uint64_t seed;
} trial;

/* ---- Pairs ---- */

static int near_disparity(const trial *t) { return t->width / 7; }

/* A floor with steps, in front of which a small object may float. */
static int scene_pixel(const trial *t, int view, int x, int y)
{
    if (t->flaw == BLANK || t->flaw == ALMOST_BLANK) {
        const bool last = x == t->width - 1 && y == t->height - 1;
        return view == (int)(t->seed % 2) ? scene_at(t->fill, x, y)
                                          : 90 + (last && t->flaw != BLANK);
    }
    view = t->flaw == IDENTICAL ? LEFT : view ^ (t->flaw == SWAPPED);
    y -= view * (t->drop + t->tilt * x / t->width) + (view && t->flaw == UNRELATED) * 1000;
    const int on_object = x + view * near_disparity(t) - t->width / 8 * 4;
    if (t->flaw == NEAR_OBJECT && on_object >= 0 && on_object < 10 && y >= 15 && y < 33)
        return noise_at(on_object, y + 500);
    x += view * (3 + 10 * y / t->height + 9 * (x / 100 % 2));
    return (3 * scene_at(t->fill, x, y) + noise_at(x >> 1, y >> 1) * (t->fill == BLOTCHES)) / 4;
}

static void make_planes(const trial *t, bmatch_plane planes[PLANES])
{
    uint64_t seed = t->seed;
    for (int view = LEFT; view <= RIGHT; view++) {
        planes[view] =
            new_packed_plane(t->deep[view] ? BMATCH_U16 : BMATCH_U8, t->width, t->height);
        planes[LEFT_MASK + view] = new_packed_plane(BMATCH_U8, t->width, t->height);
        const int scale = !t->deep[view] ? 1 : t->seed % 3 ? 257 : 13;
        for (int y = 0; y < t->height; y++) {
            for (int x = 0; x < t->width; x++) {
                const int grain = random_between(&seed, -t->grain, t->grain);
                put_sample(&planes[view], x, y, (scene_pixel(t, view, x, y) + grain) * scale);
                put_sample(&planes[LEFT_MASK + view], x, y,
                           noise_at(x / 41, y / 29 + 99 * view) > 20 &&
                               random_between(&seed, 0, 9999) > 0);
            }
        }
    }
}

/* ---- What a set-up has found ---- */

enum { MOST_NOTES = 1 << 17 };

/* Every result that reaches the host, in turn. */
static struct record {
    bm_setup_backend recorded;
    const bm_vote_bin *bins; /* that have arrived, but are not noted yet */
    int bin_count, probes;
    int count;
    struct note {
        const char *name;
        double value;
    } notes[MOST_NOTES];
} records[2], *recording;

/* The ways that the set-ups have taken. */
static struct {
    int far_searches, shifted_searches, fine_searches, aligned_probes, near_witnesses, brightest;
    int good_guesses, bad_guesses;
} seen;

static void note(const char *name, double value)
{
    if (recording->count == MOST_NOTES)
        abort();
    recording->notes[recording->count++] = (struct note){name, value};
}

#define NOTE(value) note(#value, (double)(value))

static void note_landmarks(const bm_survey *survey)
{
    for (int i = 0; i < survey->landmark_count; i++) {
        const bm_landmark *landmark = &survey->landmarks[i];
        NOTE(landmark->outcome);
        NOTE(landmark->x);
        NOTE(landmark->y);
        NOTE(landmark->disparity);
        NOTE(landmark->dy);
        NOTE(landmark->dy_variance);
        NOTE(landmark->rough.x);
        NOTE(landmark->rough.y);
    }
    seen.far_searches += survey->search.rows > bm_usual_rows(survey);
    seen.shifted_searches += survey->search.expected.terms[0] != 0;
    seen.fine_searches += survey->search.level < survey->finest;
}

/* As the host has used them: by the time that it calls the back end again. */
static void note_bins(void)
{
    for (int i = 0; i < recording->bin_count; i++) {
        const bm_vote_bin *bin = &recording->bins[i];
        NOTE(bin->pairs);
        NOTE(bin->confirmed);
        NOTE(bin->weight);
        for (int seat = 0; seat < BM_WITNESSES; seat++)
            NOTE(bin->witnesses[seat]);
    }
    recording->bin_count = 0;
}

/* A checksum for each row, as the bins show no vote that stands alone. */
static void note_votes(const bm_survey *survey)
{
    const bm_gpu_setup *setup = survey->backend->engine;
    const bmatch_plane *own = &survey->probe.votes;
    const bmatch_plane copy = new_packed_plane(BMATCH_U16, own->width, own->height);
    if (setup) {
        bm_gpu_download(setup->gpu, &copy, own);
        bm_gpu_wait(setup->gpu);
    }
    for (int y = 0; y < own->height; y++) {
        uint32_t row_of_votes = 0;
        for (int x = 0; x < own->width; x++)
            row_of_votes = row_of_votes * 65599 + BM_ROW(uint16_t, setup ? &copy : own, y)[x];
        NOTE(row_of_votes);
    }
    free(copy.data);
}

static void keep_bins(const bm_survey *survey)
{
    note_votes(survey);
    recording->bins = survey->bins;
    recording->bin_count = bm_range_length(survey->probe.searched);
    const bool near = survey->probe.searched.min > 0;
    for (int i = 0; i < recording->bin_count; i++)
        seen.near_witnesses += near && survey->bins[i].confirmed;
    seen.aligned_probes += survey->views[1].source.aligned;
    seen.good_guesses += survey->guess == BM_GUESS_MADE && !near && recording->probes == 1;
    seen.bad_guesses += survey->guess == BM_GUESS_MADE && !near && recording->probes == 2;
}

static void run_stage(bm_survey *survey, int stage)
{
    note_bins();
    recording->probes += stage == BM_SETUP_PROBE;
    recording->recorded.run(survey, stage);
}

static bmatch_status wait_and_note(bm_survey *survey, int stage)
{
    note_bins();
    BM_TRY(recording->recorded.wait(survey, stage));
    for (int i = 0; stage == BM_SETUP_EXPOSURE && i < 2; i++) {
        NOTE(survey->contrasts[i].sum);
        NOTE(survey->contrasts[i].count);
        NOTE(survey->contrasts[i].brightest);
        seen.brightest += survey->contrasts[i].brightest > 0;
    }
    if (stage == BM_SETUP_VARIETY)
        NOTE(survey->variety);
    if (stage == BM_SETUP_LANDMARKS)
        note_landmarks(survey);
    if (stage == BM_SETUP_CONFIRM)
        keep_bins(survey);
    return BMATCH_OK;
}

static void note_outcome(const bmatch_context *context, const bm_stereo_job *job)
{
    NOTE(job->range.min);
    NOTE(job->range.max);
    for (int i = 0; i < 2; i++) {
        NOTE(job->sources[i].gain);
        NOTE(job->sources[i].luma_shift);
    }
    NOTE(job->sources[1].aligned);
    for (int i = 0; i < BM_ALIGNMENT_TERMS; i++)
        NOTE(job->sources[1].alignment.terms[i]);
    for (int i = 0; i < BM_FIGURE_COUNT; i++)
        NOTE(context->figures[i]);
}

static bmatch_status set_up(bmatch_context *context, const bmatch_plane planes[PLANES],
                            bm_setup_backend backend, struct record *record)
{
    recording = record;
    record->recorded = backend;
    record->count = record->probes = 0;
    backend.run = run_stage;
    backend.wait = wait_and_note;
    bm_stereo_job job;
    bm_open_stereo_job(context, &job, &planes[LEFT], &planes[RIGHT], &planes[LEFT],
                       context->extras);
    job.setup_backend = backend;
    BM_TRY(bm_set_up_stereo(context, &job));
    note_outcome(context, &job);
    return BMATCH_OK;
}

static bmatch_status set_up_on_gpu(bmatch_context *context, bm_gpu *gpu, void *planes)
{
    const bm_setup_backend host = bm_cpu_setup_backend(context->resolved.isa, 1);
    bm_gpu_setup setup = {.gpu = gpu, .host = &host};
    return set_up(context, planes, bm_gpu_setup_backend(&setup), &records[1]);
}

static void begin(bmatch_context *context, const trial *t, const bmatch_plane planes[PLANES])
{
    set_text(context, "range", t->range);
    set_text(context, "view", t->right_view ? "right" : "left");
    set_text(context, "detail", t->coarse ? "coarse" : "fine");
    set_text(context, "prefilter", t->unfiltered ? "none" : NULL);
    bmatch_attach(context, BMATCH_LEFT_MASK, t->masked[LEFT] ? &planes[LEFT_MASK] : NULL);
    bmatch_attach(context, BMATCH_RIGHT_MASK, t->masked[RIGHT] ? &planes[RIGHT_MASK] : NULL);
    bm_begin_job(context);
    CHECK(bm_resolve_isa(context) == BMATCH_OK, "%s", bmatch_message(context));
}

static bool same_warnings(const bmatch_context *a, const bmatch_context *b)
{
    bool same = a->warning_count == b->warning_count;
    for (int i = 0; same && i < a->warning_count; i++)
        same = strcmp(a->warnings[i].text, b->warnings[i].text) == 0;
    return same;
}

static bool same_value(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static void compare(bmatch_context *cpu, bmatch_context *gpu, const trial *t, int index)
{
    bmatch_plane planes[PLANES];
    make_planes(t, planes);
    begin(cpu, t, planes);
    CHECK(set_up(cpu, planes, bm_cpu_setup_backend(cpu->resolved.isa, 1), &records[0]) == BMATCH_OK,
          "%s", bmatch_message(cpu));
    device_planes copies = copy_to_device(planes, PLANES);
    begin(gpu, t, copies.device);
    CHECK(bm_gpu_run(gpu, set_up_on_gpu, copies.device) == BMATCH_OK, "%s", bmatch_message(gpu));
    bmatch_destroy(copies.owner);
    for (int i = 0; i < PLANES; i++)
        free(planes[i].data);

    const struct note *expected = records[0].notes, *found = records[1].notes;
    const int count = bm_min(records[0].count, records[1].count);
    int at = 0;
    while (at + 1 < count && same_value(expected[at].value, found[at].value))
        at++;
    CHECK(same_value(expected[at].value, found[at].value) && records[0].count == records[1].count,
          "trial %d, %dx%d: note %d, %s, is %a and not %a", index, t->width, t->height, at,
          expected[at].name, found[at].value, expected[at].value);
    CHECK(same_warnings(cpu, gpu), "trial %d: the warnings", index);
    const char *warning = gpu->warning_count ? gpu->warnings[0].code : "";
    CHECK(!t->warning || strcmp(warning, t->warning) == 0, "trial %d warns '%s'", index, warning);
}

/* ---- Trials ---- */

static const trial corners[] = {
    {120, 50, NONE, "", .fill = BLOTCHES},
    {451, 57, NEAR_OBJECT, "", .fill = BLOTCHES},
    {450, 52, NEAR_OBJECT, "", .fill = BLOTCHES, .right_view = true, .deep = {true, false}},
    {640, 64, NEAR_OBJECT, NULL, .fill = BLOTCHES, .grain = 12},
    {415, 64, NONE, "", .fill = BLOTCHES, .drop = 2, .tilt = 2, .masked = {true, true}},
    {100, 140, NONE, NULL, .fill = BLOTCHES, .drop = 13},
    {100, 100, NONE, "not-rectified", .fill = BLOTCHES, .drop = 20, .range = "0:15"},
    {110, 60, SWAPPED, "swapped", .fill = BLOTCHES},
    {90, 60, NONE, "range-too-small", .fill = BLOTCHES, .range = "0:4"},
    {80, 50, UNRELATED, "unrelated", .fill = NOISE, .range = "0:15"},
    {70, 40, IDENTICAL, "identical", .fill = BLOTCHES},
    {70, 40, BLANK, "blank", .fill = BLOTCHES, .seed = 0},
    {70, 40, BLANK, "blank", .fill = BLOTCHES, .seed = 1, .deep = {true, true}, .unfiltered = true},
    {530, 35, ALMOST_BLANK, "unrelated", .fill = BLOTCHES, .seed = 2, .masked = {true, false}},
    {60, 40, NONE, NULL, .fill = STRIPES},
    /* The finest level is a halved one, and the searches go below it. */
    {1603, 48, NEAR_OBJECT, "", .fill = BLOTCHES, .drop = 1},
    {1602, 47, UNRELATED, NULL, .fill = NOISE, .coarse = true},
    /* More coarse cells in a row than a block has threads. */
    {2101, 17, NONE, NULL, .fill = BLOTCHES, .grain = 30},
    {1, 1, NONE, NULL, .fill = NOISE, .deep = {true, true}, .unfiltered = true},
    {401, 1, NONE, NULL, .fill = NOISE},
    {1, 70, NONE, NULL, .fill = NOISE},
    {7, 15, NONE, NULL, .fill = NOISE},
    {16, 16, NONE, NULL, .fill = BLOTCHES},
};

static bool one_in(uint64_t *seed, int count) { return random_between(seed, 1, count) == 1; }

static trial random_trial(uint64_t *seed, int most_width, int most_height)
{
    trial t = {.width = random_between(seed, 1, one_in(seed, 2) ? most_width : most_width / 4)};
    t.height = random_between(seed, 1, most_height);
    t.flaw = one_in(seed, 2) ? NEAR_OBJECT : (enum flaw)random_between(seed, 0, FLAWS - 1);
    t.fill = one_in(seed, 3) ? (enum fill)random_between(seed, 0, STRIPES) : BLOTCHES;
    t.drop = one_in(seed, 3) ? random_between(seed, -t.height / 6, t.height / 6) : 0;
    t.tilt = one_in(seed, 3) ? random_between(seed, -6, 6) : 0;
    t.grain = one_in(seed, 2) ? random_between(seed, 0, 60) : 0;
    t.range = one_in(seed, 6) ? "-3:9" : NULL;
    for (int view = LEFT; view <= RIGHT; view++) {
        t.deep[view] = one_in(seed, 4);
        t.masked[view] = one_in(seed, 4);
    }
    t.right_view = one_in(seed, 3);
    t.coarse = one_in(seed, 4);
    t.unfiltered = one_in(seed, 4);
    t.seed = random_bits(seed);
    return t;
}

/* ---- Whole calls on the stand-in ---- */

static bmatch_status match(bmatch_context *context, const bmatch_plane views[2],
                           const bmatch_plane *disparity)
{
    return bmatch_stereo(context, &views[LEFT], &views[RIGHT], disparity);
}

/* Whichever wait of the set-up fails, the CPU takes over with nothing left of the GPU's attempt. */
static void test_fallback(const char *range, const char *call, int waits)
{
    const trial t = {.width = 402, .height = 16, .fill = BLOTCHES};
    bmatch_plane planes[PLANES];
    make_planes(&t, planes);
    bmatch_plane maps[2] = {0};
    int cpu_warnings = 0;
    for (int skipped = -1; skipped < waits; skipped++) {
        bmatch_context *context = bmatch_create();
        bmatch_plane *map = &maps[skipped >= 0];
        *map = new_packed_plane(BMATCH_F32, t.width, t.height);
        set_text(context, "backend", skipped < 0 ? "cpu" : "auto");
        set_text(context, "method", "block");
        set_text(context, "range", range);
        set_text(context, "align", "off");
        bmatch_expect_pairs(context, INT32_MAX);
        char plan[64];
        snprintf(plan, sizeof plan, "%s 719 %d", call, skipped);
        setenv("STAND_IN_FAIL", plan, 1);
        CHECK(match(context, planes, map) == BMATCH_OK, "%s", bmatch_message(context));
        unsetenv("STAND_IN_FAIL");
        if (skipped < 0) {
            cpu_warnings = context->warning_count;
        } else {
            CHECK(context->warning_count == cpu_warnings + 1, "wait %d: %d warnings", skipped,
                  context->warning_count);
            CHECK(memcmp(map->data, maps[0].data, (size_t)(map->stride * map->height)) == 0,
                  "wait %d: the map", skipped);
            free(map->data);
        }
        bmatch_destroy(context);
    }
    free(maps[0].data);
    for (int i = 0; i < PLANES; i++)
        free(planes[i].data);
}

/* The one copy is that of the count of matched pixels. */
static void test_views_stay_on_the_device(void)
{
    const stand_in_tally *counts = dlsym(load_stand_in(), "stand_in_counts");
    const trial t = {.width = 60, .height = 30, .fill = BLOTCHES};
    bmatch_plane planes[PLANES + 1];
    make_planes(&t, planes);
    planes[PLANES] = new_packed_plane(BMATCH_F32, t.width, t.height);
    device_planes copies = copy_to_device(planes, PLANES + 1);
    bmatch_context *context = bmatch_create();
    set_text(context, "method", "block");
    const long before = counts->copies;
    CHECK(match(context, copies.device, &copies.device[PLANES]) == BMATCH_OK, "%s",
          bmatch_message(context));
    CHECK(counts->copies == before + 1, "%ld copies", counts->copies - before);
    bmatch_destroy(context);
    bmatch_destroy(copies.owner);
    for (int i = 0; i <= PLANES; i++)
        free(planes[i].data);
}

int main(void)
{
    setenv("STAND_IN_SHARED_BYTES", "49152", 1);
    require_gpu();
    bmatch_context *cpu = bmatch_create(), *gpu = bmatch_create();
    for (int i = 0; i < BM_COUNT(corners); i++)
        compare(cpu, gpu, &corners[i], i);
    CHECK(seen.far_searches, "no search far above and below");
    CHECK(seen.shifted_searches, "no search around a fit");
    CHECK(seen.fine_searches, "no search below the finest level");
    CHECK(seen.aligned_probes, "no probe of an aligned view");
    CHECK(seen.near_witnesses, "no near object");
    CHECK(seen.good_guesses && seen.bad_guesses, "not both outcomes of a guessed probe");
    CHECK(seen.brightest, "no luma shift");

    uint64_t seed = 11;
    for (int i = 0; i < (on_real_gpu() ? 200 : 12); i++) {
        const trial t =
            on_real_gpu() ? random_trial(&seed, 3400, 300) : random_trial(&seed, 560, 60);
        compare(cpu, gpu, &t, BM_COUNT(corners) + i);
    }
    bmatch_destroy(cpu);
    bmatch_destroy(gpu);
    if (!on_real_gpu()) {
        test_fallback(NULL, "cuStreamSynchronize", 3);
        test_fallback(NULL, "cuEventSynchronize", 1);
        test_fallback("0:15", "cuStreamSynchronize", 3);
        test_fallback("0:15", "cuEventSynchronize", 1);
        test_views_stay_on_the_device();
    }
    return checks_done();
}
