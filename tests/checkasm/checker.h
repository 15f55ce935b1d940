/* Checks one run of a stage on every instruction set against plain C, and times it. */
#ifndef BM_TESTS_CHECKER_H
#define BM_TESTS_CHECKER_H

#include <stdbool.h>

#include "base/plane.h"

enum { MOST_OUTPUTS = 24 };

/* A stage whose inputs are in place. */
typedef struct trial {
    const char *name;
    void (*run)(void *stage, int isa);
    void *stage;
    bmatch_plane outputs[MOST_OUTPUTS]; /* all that it writes */
    int output_count;
} trial;

/* A plane without data is passed over. */
void add_output(trial *trial, bmatch_plane plane);

/* With their padding, which later stages read. */
void add_padded(trial *trial, bmatch_plane plane, int pad);
void add_pair(trial *trial, const bmatch_plane pair[2], int pad);

/* `bytes` of each of `count` records that lie `stride` apart. */
void add_records(trial *trial, void *first, size_t bytes, size_t stride, int count);

/* Lists a stage, which must then run at least once. */
void expect_stage(const char *name);

/* The trials that follow belong to a job on images of that size. With `timed`, they are timed. */
void begin_job(const char *description, int width, int height, bool timed);
void begin_seeded_job(int seed, int width, int height);

/* Leaves the outputs as plain C wrote them. */
void check_stage(const trial *trial);

/* Prints a line for each stage, and returns whether all held. */
bool report_stages(void);

/* The pair to time, U8 or U16, and more options as NAME=VALUE. */
typedef struct workload {
    bmatch_plane images[2];
    char *const *options;
    int option_count;
} workload;

/* Sets the workload's options. False if one is refused. */
bool set_workload_options(bmatch_context *context, const workload *work);

/* Each returns false if a job could not be run. */
bool check_facets(int first_seed, int jobs);
bool check_stereo(int first_seed, int jobs);
bool check_motion(int first_seed, int jobs);
bool check_flow(int first_seed, int jobs);
bool time_stereo(const workload *work);
bool time_motion(const workload *work);

/* Runs the dense flow of a motion job, and checks each step. With a generator, some steps' outputs
 * are then scrambled. */
struct bm_cpu_flow;
void check_flow_steps(struct bm_cpu_flow *cpu, uint64_t *scrambling);

#endif
