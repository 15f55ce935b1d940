/* Seeded stereo jobs. */
#ifndef BM_TESTS_STEREO_JOBS_H
#define BM_TESTS_STEREO_JOBS_H

#include <stdarg.h>

#include "base/context.h"
#include "scenes.h"

typedef struct stereo_job {
    bmatch_context *context;
    bmatch_plane views[2], masks[2], disparity, confidence, states;
} stereo_job;

__attribute__((format(printf, 3, 4))) static inline void
set_option(const stereo_job *job, const char *name, const char *format, ...)
{
    char value[32];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    CHECK(bmatch_set_option(job->context, name, value) == BMATCH_OK, "%s=%s", name, value);
}

/* With the confidence and the pixel states attached, but not the masks. */
static inline stereo_job new_stereo_job(int left_format, int right_format, int width, int height)
{
    stereo_job job = {
        bmatch_create(),
        {new_plane(left_format, width, height), new_plane(right_format, width, height)},
        {new_plane(BMATCH_U8, width, height), new_plane(BMATCH_U8, width, height)},
        new_plane(BMATCH_F32, width, height),
        new_plane(BMATCH_U8, width, height),
        new_plane(BMATCH_U8, width, height)};
    if (!job.context)
        abort();
    set_option(&job, "backend", "cpu");
    set_option(&job, "threads", "1");
    bmatch_attach(job.context, BMATCH_CONFIDENCE, &job.confidence);
    bmatch_attach(job.context, BMATCH_PIXEL_STATE, &job.states);
    return job;
}

static inline stereo_job shifted_pair(int width, int height, enum fill fill, int disparity)
{
    stereo_job job = new_stereo_job(BMATCH_U8, BMATCH_U8, width, height);
    paint(&job.views[0], fill, 0, 0, 1, 0);
    paint(&job.views[1], fill, -disparity, 0, 1, 0);
    return job;
}

static inline void free_stereo_job(stereo_job *job)
{
    for (int i = 0; i < 2; i++) {
        free(job->views[i].data);
        free(job->masks[i].data);
    }
    free(job->disparity.data);
    free(job->confidence.data);
    free(job->states.data);
    bmatch_destroy(job->context);
}

static inline bmatch_status try_stereo(const stereo_job *job)
{
    return bmatch_stereo(job->context, &job->views[0], &job->views[1], &job->disparity);
}

static inline void match_stereo(const stereo_job *job)
{
    CHECK(try_stereo(job) == BMATCH_OK, "%s", bmatch_message(job->context));
}

/* Of all that the last match gave, apart from its time. */
static inline uint64_t hash_of_results(const stereo_job *job)
{
    uint64_t hash = hash_plane(hash_plane(0, &job->disparity), &job->confidence);
    for (bmatch_figure which = BMATCH_RANGE_MIN; which <= BMATCH_VERTICAL_CORRECTION; which++)
        hash = hash_bytes(hash, &job->context->figures[which], sizeof(double));
    for (int i = 0; i < job->context->warning_count; i++) {
        const char *text = bmatch_warning_text(job->context, i);
        hash = hash_bytes(hash, text, strlen(text));
    }
    return hash_plane(hash, &job->states);
}

/* Size and options, for a failure's message. */
static inline const char *describe_job(const stereo_job *job)
{
    static char text[512];
    int length = snprintf(text, sizeof text, "%dx%d", job->disparity.width, job->disparity.height);
    const char *name;
    for (int i = 0; (name = bmatch_describe_option(BMATCH_STEREO, i, BMATCH_OPTION_NAME)); i++)
        length += snprintf(text + length, sizeof text - (size_t)length, " %s=%s", name,
                           bmatch_get_option(job->context, name));
    return text;
}

#define ANY_OF(state, values) ((values)[random_between(state, 0, BM_COUNT(values) - 1)])

/* Patches of the right view lie up to `relief` pixels nearer than `disparity`. */
static inline void paint_pair(const stereo_job *job, uint64_t *state, int disparity, int relief)
{
    static const enum fill fills[] = {NOISE,    EXTREMES, EXTREMES, BLOTCHES, BLOTCHES,
                                      BLOTCHES, STRIPES,  FLAT,     OPPOSITE};
    static const struct {
        int divisor, floor;
    } contrasts[] = {{1, 0}, {1, 0}, {1, 0}, {1, 0}, {64, 0}, {64, 252}};
    static const int deep_gains[] = {1, 4, 16, 257};
    const enum fill fill = ANY_OF(state, fills);
    const int contrast = random_between(state, 0, BM_COUNT(contrasts) - 1);
    const int deep_gain = ANY_OF(state, deep_gains);
    const int lower = random_between(state, 0, 2) ? 0 : random_between(state, -3, 3);
    for (int right = 0; right < 2; right++) {
        const bmatch_plane *view = &job->views[right];
        for (int y = 0; y < view->height; y++) {
            for (int x = 0; x < view->width; x++) {
                int d = disparity + bm_max(noise_at(x / 40, y / 24) - 128, 0) * relief / 127;
                int value = scene_at(fill, x + right * d, y - right * lower);
                value = fill == OPPOSITE ? 255 * right : value;
                value = value / contrasts[contrast].divisor + contrasts[contrast].floor;
                put_sample(view, x, y, view->format == BMATCH_U16 ? value * deep_gain : value);
            }
        }
    }
}

/* Each view may get a mask that hides specks, patches or everything. */
static inline void mask_randomly(const stereo_job *job, uint64_t *state)
{
    for (int i = 0; i < 2; i++) {
        if (random_between(state, 0, 4) > 0)
            continue;
        const bmatch_plane *mask = &job->masks[i];
        const int scale = random_between(state, 0, 4);
        const int threshold = random_between(state, 0, 7) ? 40 : 255;
        for (int y = 0; y < mask->height; y++)
            for (int x = 0; x < mask->width; x++)
                put_sample(mask, x, y, noise_at((x >> scale) + 99 * i, y >> scale) - threshold);
        bmatch_attach(job->context, i ? BMATCH_RIGHT_MASK : BMATCH_LEFT_MASK, mask);
    }
}

static inline void choose_options(const stereo_job *job, uint64_t *state)
{
    static const char *const prefilters[] = {"auto", "texture", "sobel", "none"};
    static const char *const smoothness[] = {"1", "1", "1", "0", "0.3", "2.5", "100"};
    set_option(job, "method", "%s", random_between(state, 0, 1) ? "sgm" : "block");
    set_option(job, "cost", "%s", random_between(state, 0, 1) ? "sad" : "ssd");
    set_option(job, "prefilter", "%s", ANY_OF(state, prefilters));
    set_option(job, "smoothness", "%s", ANY_OF(state, smoothness));
    set_option(job, "view", "%s", random_between(state, 0, 3) ? "left" : "right");
    set_option(job, "align", "%s", random_between(state, 0, 3) ? "auto" : "off");
    set_option(job, "no-fill", "%s", random_between(state, 0, 2) ? "off" : "on");
    set_option(job, "raw", "%s", random_between(state, 0, 4) ? "off" : "on");
    set_option(job, "detail", "%s", random_between(state, 0, 3) ? "fine" : "coarse");
    set_option(job, "min-confidence", "%d",
               random_between(state, 0, 4) ? 0 : random_between(state, 1, 200));
}

/* Any scene and options. With a `length` of 0 the range is found; else some lie out of view. */
static inline stereo_job random_stereo_job(int seed, int width, int height, int window, int length)
{
    uint64_t state = (uint64_t)(seed + 1) * 0x9e3779b97f4a7c15U;
    int left_format = random_between(&state, 0, 3) ? BMATCH_U8 : BMATCH_U16;
    int right_format =
        random_between(&state, 0, 7) ? left_format : BMATCH_U8 + BMATCH_U16 - left_format;
    stereo_job job = new_stereo_job(left_format, right_format, width, height);
    int disparity = random_between(&state, -width / 16, width / 8);
    int relief = random_between(&state, 0, 1 + width / 8);
    paint_pair(&job, &state, disparity, relief);
    mask_randomly(&job, &state);
    choose_options(&job, &state);
    set_option(&job, "window", "%d", window);
    if (length > 0) {
        int least = disparity - random_between(&state, 0, length - 1);
        if (random_between(&state, 0, 7) == 0)
            least =
                random_between(&state, 0, 1) ? width + seed % 900 : -width - length - seed % 900;
        set_option(&job, "range", "%d:%d", least, least + length - 1);
    }
    return job;
}

#endif
