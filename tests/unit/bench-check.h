/* Runs bmatch_bench on small pairs and checks what it reports. */
#ifndef BM_TESTS_BENCH_CHECK_H
#define BM_TESTS_BENCH_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "bmatch.h"
#include "check.h"

typedef struct bench_case {
    bmatch_job job;
    int noise; /* the largest value; a small one makes ties */
    const char *options[3][2];
} bench_case;

typedef struct bench_rows {
    const bench_case *tried;
    const char *backend;
    int count, packed, halves;
} bench_rows;

enum { BENCH_WIDTH = 101, BENCH_HEIGHT = 19 };

static const bench_case bench_cases[] = {
    {BMATCH_STEREO, 255, {{"cost", "ssd"}, {"window", "7"}, {"range", "-4:13"}}},
    {BMATCH_STEREO, 1, {{"cost", "sad"}, {"window", "5"}, {"range", "2:6"}}},
    {BMATCH_MOTION, 255, {{"cost", "ssd"}, {"block", "16"}, {"radius", "4"}}},
    {BMATCH_MOTION, 1, {{"cost", "sad"}, {"block", "7"}, {"radius", "3"}}},
};

static inline void check_row(const bmatch_timing *row, void *user)
{
    bench_rows *rows = user;
    bool on_gpu = strcmp(rows->backend, "cuda") == 0;
    bool half = strcmp(row->form, "half") == 0;
    CHECK(strcmp(row->backend, rows->backend) == 0, "%s", row->backend);
    CHECK((rows->count++ == 0) == (strcmp(row->form, "naive float") == 0), "%s", row->form);
    CHECK(row->ms > 0, "%s took %g ms", row->form, row->ms);
    /* Only a GPU adds up in halves, and those round large squares. */
    double allowed = half && on_gpu && rows->tried->noise > 1 ? 0.1 : 0;
    CHECK(row->differing_share <= allowed, "job %d, %s, %s, %s: %g differ", rows->tried->job,
          rows->tried->options[0][1], row->form, row->variant, row->differing_share);
    if (on_gpu && !strstr(row->variant, "library"))
        CHECK(row->occupancy > 0 && row->occupancy <= 1, "%g", row->occupancy);
    else
        CHECK(isnan(row->occupancy), "%g", row->occupancy);
    rows->packed += strcmp(row->form, "packed") == 0;
    rows->halves += half;
}

static inline void check_bench_case(bmatch_context *context, const bench_case *tried,
                                    const char *backend)
{
    static uint8_t pixels[2][BENCH_WIDTH * BENCH_HEIGHT];
    bmatch_plane planes[2];
    uint64_t seed = 9;
    for (int i = 0; i < 2; i++) {
        for (size_t j = 0; j < sizeof pixels[i]; j++)
            pixels[i][j] = (uint8_t)random_between(&seed, 0, tried->noise);
        planes[i] = (bmatch_plane){pixels[i],    BENCH_WIDTH, BENCH_WIDTH,
                                   BENCH_HEIGHT, BMATCH_U8,   BMATCH_HOST};
    }
    bmatch_set_option(context, "backend", backend);
    for (int i = 0; i < 3; i++)
        bmatch_set_option(context, tried->options[i][0], tried->options[i][1]);
    bench_rows rows = {.tried = tried, .backend = backend};
    CHECK(bmatch_bench(context, tried->job, &planes[0], &planes[1], check_row, &rows) == BMATCH_OK,
          "%s", bmatch_message(context));
    CHECK(rows.packed >= 5 && rows.count - rows.packed - rows.halves == 3, "%d rows", rows.count);
    CHECK(rows.halves == 1 || strcmp(backend, "cpu") == 0, "no row for halves");
}

static inline void check_bench(bmatch_context *context, const char *backend)
{
    for (size_t i = 0; i < sizeof bench_cases / sizeof *bench_cases; i++)
        check_bench_case(context, &bench_cases[i], backend);
}

#endif
