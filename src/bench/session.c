#include "bench/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/half.h"

enum { MOST_RUNS = 101, BUDGET_MS = 100, NO_WINNER_BYTE = 0x7f };

static void write_element(void *row, int x, int elements, const uint8_t pixels[4])
{
    if (elements == BM_FLOATS) {
        ((float *)row)[x] = pixels[0];
    } else if (elements == BM_HALVES) {
        ((uint16_t *)row)[x] = bm_half_from_float(pixels[0]);
    } else if (elements == BM_HALF_PAIRS) {
        for (int i = 0; i < 2; i++)
            ((uint16_t *)row)[2 * x + i] = bm_half_from_float((float)pixels[i] / 16);
    } else {
        memcpy((uint32_t *)row + x, pixels, 4);
    }
}

static void convert(const bm_session *session, const bmatch_plane *to, const bmatch_plane *image,
                    int elements)
{
    for (int y = -session->pad_y; y < to->height + session->pad_y; y++) {
        const uint8_t *from = BM_ROW(const uint8_t, image, bm_clamp(y, 0, to->height - 1));
        for (int x = -session->pad_x; x < to->width + session->pad_x; x++) {
            uint8_t pixels[4];
            for (int i = 0; i < 4; i++)
                pixels[i] = from[bm_clamp(x + i, 0, to->width - 1)];
            write_element(BM_ROW(char, to, y), x, elements, pixels);
        }
    }
}

void bm_prepare_frames(bm_session *session, int elements)
{
    for (int i = 0; i < 2; i++)
        convert(session, &session->job.frames[i], session->images[i], elements);
    const bmatch_plane *winners = &session->job.winners;
    memset(winners->data, NO_WINNER_BYTE, (size_t)(winners->stride * winners->height));
}

/* Of an even number of runs the lower middle one counts: the first may have paid for a start. */
double bm_median_ms(bm_timed_function *run, void *work)
{
    double times[MOST_RUNS];
    double start = bm_now_ms();
    size_t count = 0;
    do {
        times[count] = run(work);
        if (times[count++] < 0)
            return -1;
    } while (count < MOST_RUNS && bm_now_ms() - start < (count < 2 ? 5 : 1) * BUDGET_MS);
    qsort(times, count, sizeof *times, bm_compare_doubles);
    return times[(count - 1) / 2];
}

static double differing_share(const bmatch_plane *a, const bmatch_plane *b)
{
    int64_t count = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            count += BM_ROW(const int32_t, a, y)[x] != BM_ROW(const int32_t, b, y)[x];
    return (double)count / ((double)a->width * a->height);
}

void bm_report_timing(bm_session *session, int backend, int form, const char *variant, double ms,
                      double occupancy)
{
    static const char *const names[] = {"naive float", "tiled float", "half", "unpacked bytes",
                                        "packed"};
    const bmatch_plane *winners = &session->job.winners;
    if (form == BM_NAIVE)
        memcpy(session->expected.data, winners->data, (size_t)(winners->stride * winners->height));
    bmatch_timing timing = {backend == BM_CPU ? "cpu" : "cuda",           names[form], variant, ms,
                            differing_share(winners, &session->expected), occupancy};
    session->report(&timing, session->user);
}

typedef struct library_call {
    bmatch_context *context;
    int kind;
    const bmatch_plane *images, *result;
    bmatch_status status;
} library_call;

static double call_library(void *work)
{
    library_call *call = work;
    double start = bm_now_ms();
    call->status = (call->kind == BMATCH_STEREO ? bmatch_stereo : bmatch_motion)(
        call->context, &call->images[0], &call->images[1], call->result);
    return call->status == BMATCH_OK ? bm_now_ms() - start : -1;
}

/* On a context of its own, so that the caller's options and extras stay as they are. */
bmatch_status bm_time_library(bm_session *session, int backend, const bmatch_plane images[2],
                              const bmatch_plane *result, double *ms)
{
    library_call call = {bmatch_create(), session->job.kind, images, result, BMATCH_OK};
    if (!call.context)
        return bm_fail(session->context, BMATCH_ERROR_MEMORY, "out of memory");
    call.context->options = session->context->resolved;
    call.context->options.backend = backend;
    *ms = bm_median_ms(call_library, &call);
    if (call.status != BMATCH_OK)
        bm_fail(session->context, call.status, "%s", call.context->message);
    bmatch_destroy(call.context);
    return call.status;
}

static int32_t winner_of(const float *row, int x, int kind)
{
    if (kind == BMATCH_STEREO)
        return isnan(row[x]) ? INT32_MAX : (int32_t)row[x];
    return bm_vector_code(bm_vector_of((int)row[2 * x], (int)row[2 * x + 1]));
}

void bm_report_library(bm_session *session, int backend, double ms)
{
    const bmatch_plane *winners = &session->job.winners;
    for (int y = 0; y < winners->height; y++) {
        const float *from = BM_ROW(const float, &session->result, y);
        int32_t *to = BM_ROW(int32_t, winners, y);
        for (int x = 0; x < winners->width; x++)
            to[x] = winner_of(from, x, session->job.kind);
    }
    bm_report_timing(session, backend, BM_PACKED, "the library's call", ms, NAN);
}
