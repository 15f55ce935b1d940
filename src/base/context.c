#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/tiles.h"

const char *bmatch_version(void) { return PACKAGE_VERSION; }

static void clear_report(bmatch_context *context)
{
    context->resolved = context->options;
    context->last_job = 0;
    context->warning_count = 0;
    for (int i = 0; i < BM_FIGURE_COUNT; i++)
        context->figures[i] = NAN;
}

bmatch_context *bmatch_create(void)
{
    bmatch_context *context = calloc(1, sizeof *context);
    if (context) {
        bm_default_options(&context->options);
        clear_report(context);
    }
    return context;
}

void bmatch_destroy(bmatch_context *context)
{
    if (!context)
        return;
    bm_dismiss_team(context);
    bmatch_release_rig(context->rig);
    if (context->gpu)
        context->release_gpu(context->gpu);
    for (int i = 0; i < BM_SCRATCH_COUNT; i++)
        bm_release(&context->scratch[i]);
    free(context);
}

void bm_resolve_threads(bmatch_context *context)
{
    if (context->resolved.threads == BM_AUTO)
        context->resolved.threads = bmatch_default_threads();
}

void bm_begin_job(bmatch_context *context)
{
    clear_report(context);
    memcpy(context->last_extras, context->extras, sizeof context->extras);
    bm_resolve_threads(context);
}

bmatch_status bm_fail(bmatch_context *context, bmatch_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(context->message, sizeof context->message, format, values);
    va_end(values);
    return status;
}

void bm_warn(bmatch_context *context, const char *code, const char *format, ...)
{
    if (context->warning_count == BM_MAX_WARNINGS)
        return;
    int index = context->warning_count++;
    context->warnings[index].code = code;
    va_list values;
    va_start(values, format);
    vsnprintf(context->warnings[index].text, BM_TEXT_SIZE, format, values);
    va_end(values);
}

const char *bmatch_message(const bmatch_context *context)
{
    return context ? context->message : "the context is NULL";
}

void bmatch_expect_pairs(bmatch_context *context, int64_t pairs)
{
    if (context)
        context->expected_pairs = pairs > 0 ? pairs : 0;
}

bmatch_status bmatch_set_stream(bmatch_context *context, void *stream)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    context->stream = stream;
    return BMATCH_OK;
}

bmatch_status bmatch_attach(bmatch_context *context, bmatch_extra extra, const bmatch_plane *plane)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    if ((unsigned)extra >= BM_EXTRA_COUNT)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "there is no extra plane %d", (int)extra);
    if (plane && !plane->data)
        return bm_fail(context, BMATCH_ERROR_ARGUMENT, "the plane to attach has no data");
    context->extras[extra] = plane ? *plane : (bmatch_plane){0};
    return BMATCH_OK;
}

const bmatch_plane *bm_extra(const bmatch_context *context, bmatch_extra extra)
{
    return context->extras[extra].data ? &context->extras[extra] : NULL;
}

double bmatch_get_figure(const bmatch_context *context, bmatch_figure figure)
{
    return context && (unsigned)figure < BM_FIGURE_COUNT ? context->figures[figure] : (double)NAN;
}

const char *bmatch_warning_code(const bmatch_context *context, int index)
{
    bool exists = context && index >= 0 && index < context->warning_count;
    return exists ? context->warnings[index].code : NULL;
}

const char *bmatch_warning_text(const bmatch_context *context, int index)
{
    return bmatch_warning_code(context, index) ? context->warnings[index].text : NULL;
}
