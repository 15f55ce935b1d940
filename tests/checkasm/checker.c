#include "checker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "dispatch/isa.h"

enum {
    MOST_STAGES = 96,
    MOST_FAILURES_SHOWN = 20,
    LEAST_REPEATS = 3,
    MOST_REPEATS = 25,
    BUDGET_MS = 20
};

typedef struct stage_record {
    const char *name;
    int runs, last_job;
    int failures[BM_ISA_COUNT];
    double pixels; /* of the timed jobs in which it ran */
    double ms[BM_ISA_COUNT];
} stage_record;

static stage_record records[MOST_STAGES];
static int record_count, failure_count;

static struct {
    int number;
    char description[512];
    double pixels;
    bool timed;
} job;

void add_output(trial *trial, bmatch_plane plane)
{
    if (trial->output_count == MOST_OUTPUTS)
        abort();
    if (plane.data)
        trial->outputs[trial->output_count++] = plane;
}

void add_padded(trial *trial, bmatch_plane plane, int pad)
{
    plane.data = BM_ROW(char, &plane, -pad) - pad * bm_pixel_size(plane.format);
    plane.width += 2 * pad;
    plane.height += 2 * pad;
    add_output(trial, plane);
}

void add_pair(trial *trial, const bmatch_plane pair[2], int pad)
{
    add_padded(trial, pair[0], pad);
    add_padded(trial, pair[1], pad);
}

void add_records(trial *trial, void *first, size_t bytes, size_t stride, int count)
{
    add_output(trial,
               (bmatch_plane){first, (ptrdiff_t)stride, (int)bytes, count, BMATCH_U8, BMATCH_HOST});
}

static stage_record *record_of(const char *name)
{
    for (int i = 0; i < record_count; i++)
        if (strcmp(records[i].name, name) == 0)
            return &records[i];
    if (record_count == MOST_STAGES)
        abort();
    records[record_count].name = name;
    return &records[record_count++];
}

void expect_stage(const char *name) { record_of(name); }

void begin_job(const char *description, int width, int height, bool timed)
{
    job.number++;
    snprintf(job.description, sizeof job.description, "%s", description);
    job.pixels = (double)width * height;
    job.timed = timed;
}

void begin_seeded_job(int seed, int width, int height)
{
    char description[64];
    snprintf(description, sizeof description, "seed %d: %dx%d", seed, width, height);
    begin_job(description, width, height, false);
}

static size_t row_bytes(const bmatch_plane *plane)
{
    return (size_t)plane->width * (size_t)bm_pixel_size(plane->format);
}

/* The outputs' rows, one after another. */
static uint8_t *save_outputs(const trial *trial)
{
    size_t size = 1;
    for (int i = 0; i < trial->output_count; i++)
        size += row_bytes(&trial->outputs[i]) * (size_t)trial->outputs[i].height;
    uint8_t *saved = malloc(size);
    if (!saved)
        abort();
    uint8_t *to = saved;
    for (const bmatch_plane *plane = trial->outputs; plane < trial->outputs + trial->output_count;
         plane++)
        for (int y = 0; y < plane->height; y++, to += row_bytes(plane))
            memcpy(to, BM_ROW(uint8_t, plane, y), row_bytes(plane));
    return saved;
}

static void restore_outputs(const trial *trial, const uint8_t *saved)
{
    for (const bmatch_plane *plane = trial->outputs; plane < trial->outputs + trial->output_count;
         plane++)
        for (int y = 0; y < plane->height; y++, saved += row_bytes(plane))
            memcpy(BM_ROW(uint8_t, plane, y), saved, row_bytes(plane));
}

static const char *name_of_isa(int isa)
{
    int index = 0;
    for (int lower = 0; lower < isa; lower++)
        index += bm_isa_usable(lower);
    return bmatch_isa_name(index);
}

static bool outputs_are(const trial *trial, const uint8_t *expected, int isa)
{
    for (int i = 0; i < trial->output_count; i++) {
        const bmatch_plane *plane = &trial->outputs[i];
        for (int y = 0; y < plane->height; y++, expected += row_bytes(plane)) {
            if (memcmp(BM_ROW(uint8_t, plane, y), expected, row_bytes(plane)) == 0)
                continue;
            if (failure_count++ < MOST_FAILURES_SHOWN)
                printf("%s on %s differs in output %d, row %d, of %s\n", trial->name,
                       name_of_isa(isa), i, y, job.description);
            return false;
        }
    }
    return true;
}

/* The least of several times, as other processes only ever add to one. */
static double least_ms(const trial *trial, const uint8_t *before, int isa)
{
    double least = INFINITY;
    double end = bm_now_ms() + BUDGET_MS;
    for (int i = 0; i < LEAST_REPEATS || (i < MOST_REPEATS && bm_now_ms() < end); i++) {
        restore_outputs(trial, before);
        double start = bm_now_ms();
        trial->run(trial->stage, isa);
        least = fmin(least, bm_now_ms() - start);
    }
    return least;
}

/* Every run starts from the same outputs: some stages update theirs, and an unwritten one shows. */
void check_stage(const trial *trial)
{
    stage_record *record = record_of(trial->name);
    record->runs++;
    record->pixels += job.timed && record->last_job != job.number ? job.pixels : 0;
    record->last_job = job.number;

    uint8_t *before = save_outputs(trial);
    trial->run(trial->stage, BM_ISA_C);
    uint8_t *expected = save_outputs(trial);
    for (int isa = BM_ISA_COUNT - 1; isa >= BM_ISA_C; isa--) {
        if (!bm_isa_usable(isa))
            continue;
        if (job.timed)
            record->ms[isa] += least_ms(trial, before, isa);
        if (isa == BM_ISA_C)
            continue;
        restore_outputs(trial, before);
        trial->run(trial->stage, isa);
        record->failures[isa] += !outputs_are(trial, expected, isa);
    }
    restore_outputs(trial, expected);
    free(before);
    free(expected);
}

static void print_record(const stage_record *record)
{
    printf("%-26s %6d", record->name, record->runs);
    for (int isa = 0; isa < BM_ISA_COUNT; isa++) {
        if (!bm_isa_usable(isa))
            continue;
        if (record->runs == 0 || record->failures[isa])
            printf(" %9s", record->runs ? "FAILED" : "NOT RUN");
        else if (record->pixels > 0)
            printf(" %9.3f", record->ms[isa] * 1e6 / record->pixels);
        else
            printf(" %9s", isa == BM_ISA_C ? "-" : "ok");
    }
    putchar('\n');
}

bool report_stages(void)
{
    bool held = failure_count == 0 && record_count > 0;
    printf("%-26s %6s", job.timed ? "ns per pixel of the image" : "stage", "runs");
    for (int i = 0; bmatch_isa_name(i); i++)
        printf(" %9s", bmatch_isa_name(i));
    putchar('\n');
    for (int i = 0; i < record_count; i++) {
        print_record(&records[i]);
        held &= records[i].runs > 0;
    }
    return held;
}
