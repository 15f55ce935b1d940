/* Every motion kernel: the plain build against the definition, and each other build against it. */
#include "dispatch/isa.h"
#include "motion-jobs.h"
#include "motion/cpu/backend.h"
#include "motion/flow_rules.h"

enum { JOBS = 160, MOST_STEPS = 128 };

/* A back end that runs each step on the CPU and notes what it wrote. */
typedef struct recorder {
    bm_cpu_motion cpu;
    int steps;
    int stages[MOST_STEPS];
    uint64_t hashes[MOST_STEPS];
} recorder;

static int byte_at(const bmatch_plane *plane, int x, int y, int byte)
{
    x = bm_clamp(x, 0, plane->width - 1) * bm_pixel_size(plane->format);
    return BM_ROW(const uint8_t, plane, bm_clamp(y, 0, plane->height - 1))[x + byte];
}

static int shrunk(const bmatch_plane *finer, int x, int y)
{
    static const int weights[4] = {1, 3, 3, 1};
    int sum = 32;
    for (int i = 0; i < 16; i++)
        sum += weights[i % 4] * weights[i / 4] *
               byte_at(finer, 2 * x - 1 + i % 4, 2 * y - 1 + i / 4, 0);
    return sum / 64;
}

static bool texture_is_right(const bm_motion_level *level, int x, int y)
{
    bool right = true;
    for (int byte = 0; byte < 4; byte++) {
        bm_vector offset = bm_texture_offset(byte);
        int other = byte_at(level->luma, x + offset.x, y + offset.y, 0);
        right &= byte_at(level->texture, x, y, byte) ==
                 bm_texture_byte(byte_at(level->luma, x, y, 0), other);
    }
    return right;
}

static int pixel_cost(const bmatch_plane texture[2], int x, int y, bm_vector v)
{
    const bm_vector eighths = bm_eighths(v);
    const int left = x + (eighths.x >> 3);
    const int top = y + (eighths.y >> 3);
    int cost = 0;
    for (int byte = 0; byte < 4; byte++) {
        int corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = byte_at(&texture[1], left + i % 2, top + i / 2, byte);
        cost += bm_abs(byte_at(texture, x, y, byte) - bm_bilinear(corners[0], corners[1],
                                                                  corners[2], corners[3],
                                                                  eighths.x & 7, eighths.y & 7));
    }
    return bm_min(cost, BM_PIXEL_COST_LIMIT);
}

static int pixel_score(const bm_motion_level *level, int x, int y, bm_vector v)
{
    int score = 0;
    for (int tap = 0; tap < BM_SUPPORT_TAPS; tap++) {
        bm_vector at = {x + bm_tap_offset(tap).x, y + bm_tap_offset(tap).y};
        score += pixel_cost(level->texture, at.x, at.y, v) *
                 bm_tap_weight(byte_at(level->luma, x, y, 0), byte_at(level->luma, at.x, at.y, 0));
    }
    return score;
}

static bool field_is_right(const bm_motion_job *job, const bm_grid *grid, int x, int y)
{
    bm_vector list[BM_MOST_CELL_CANDIDATES];
    int count = bm_list_cell_candidates(list, grid, x / BM_FLOW_CELL, y / BM_FLOW_CELL);
    int winner = 0;
    for (int i = 1; i < count; i++)
        if (pixel_score(job->levels, x, y, list[i]) < pixel_score(job->levels, x, y, list[winner]))
            winner = i;
    bm_node own = bm_node_at(grid, x / BM_FLOW_SPACING, y / BM_FLOW_SPACING);
    bm_vector v = bm_settle_pixel(bm_vector_of(own.x, own.y), list[winner]);
    const int16_t *found = BM_ROW(const int16_t, &job->field, y) + 2 * x;
    return found[0] == v.x && found[1] == v.y;
}

static bool flow_is_right(const bm_motion_job *job, int x, int y)
{
    const float *found = BM_ROW(const float, &job->flow, y) + 2 * x;
    const bm_vector block = bm_block_vector(job, x, y);
    if (job->raw)
        return found[0] * BM_PIXEL == (float)block.x && found[1] * BM_PIXEL == (float)block.y;
    const int16_t *value = BM_ROW(const int16_t, &job->field, y) + 2 * x;
    return found[0] == bm_flow_sample(value, job->field.stride / 2) &&
           found[1] == bm_flow_sample(value + 1, job->field.stride / 2);
}

/* The stages left out are checked against the float path, or are the shared rules themselves. */
static bool pixel_is_right(const bm_motion_job *job, const bm_motion_step *step, int x, int y)
{
    const bm_motion_level *level = &job->levels[step->level];
    switch (step->stage) {
    case BM_MOTION_PYRAMID: return byte_at(level->luma, x, y, 0) == shrunk(level[-1].luma, x, y);
    case BM_MOTION_TEXTURE: return texture_is_right(level, x, y);
    case BM_MOTION_PREDICT:
        return job->predicted.format != BMATCH_U8 ||
               byte_at(&job->predicted, x, y, 0) ==
                   bm_predict_sample(job, x, y, bm_block_vector(job, x, y));
    case BM_MOTION_ASSIGN: return (x + y) % 7 || field_is_right(job, &step->from, x, y);
    case BM_MOTION_FLOW: return flow_is_right(job, x, y);
    default: return true;
    }
}

static void check_definition(const bm_motion_job *job, const bm_motion_step *step)
{
    const bmatch_plane *luma = job->levels[step->level].luma;
    int wrong = 0;
    for (int y = 0; y < luma->height; y++)
        for (int x = 0; x < luma->width; x++)
            wrong += !pixel_is_right(job, step, x, y);
    CHECK(wrong == 0, "stage %d, %d pixels of %dx%d", step->stage, wrong, luma->width,
          luma->height);
}

static uint64_t hash_pair(const bmatch_plane pair[2])
{
    return hash_plane(hash_plane(0, &pair[0]), &pair[1]);
}

static uint64_t hash_cells(const void *cells, const bm_grid *grid, size_t size)
{
    return hash_bytes(0, cells, (size_t)grid->columns * (size_t)grid->rows * size);
}

static uint64_t hash_output(const bm_motion_job *job, const bm_motion_step *step)
{
    switch (step->stage) {
    case BM_MOTION_LUMA:
    case BM_MOTION_PYRAMID: return hash_pair(job->levels[step->level].luma);
    case BM_MOTION_TEXTURE: return hash_pair(job->levels[step->level].texture);
    case BM_MOTION_SOBEL: return hash_pair(job->features);
    case BM_MOTION_NODES: return hash_cells(step->to.nodes, &step->to, sizeof(bm_node));
    case BM_MOTION_FULL_SEARCH:
    case BM_MOTION_FAST_SEARCH: return hash_cells(job->whole.nodes, &job->whole, sizeof(bm_node));
    case BM_MOTION_REFINE:
        return hash_plane(hash_cells(job->blocks, &job->whole, sizeof(bm_block)), &job->costs);
    case BM_MOTION_PREDICT: return hash_plane(0, &job->predicted);
    case BM_MOTION_ASSIGN: return hash_plane(0, &job->field);
    default: return hash_plane(0, &job->flow);
    }
}

static void record_step(void *backend, const bm_motion_job *job, const bm_motion_step *step)
{
    recorder *log = backend;
    bm_cpu_motion_backend.run(&log->cpu, job, step);
    log->stages[log->steps] = step->stage;
    log->hashes[log->steps++] = hash_output(job, step);
    if (log->cpu.isa == BM_ISA_C)
        check_definition(job, step);
}

static void sample_range(void *backend, const bmatch_plane *frame, bm_range *range)
{
    bm_cpu_motion_backend.sample_range(&((recorder *)backend)->cpu, frame, range);
}

static void record(recorder *log, const test_job *test, int isa)
{
    static const bm_motion_backend stages = {sample_range, record_step};
    bm_motion_job job;
    bm_buffer buffer = {0};
    *log = (recorder){.cpu = {&job, isa, 1, NULL}};
    bm_begin_job(test->context);
    bm_plan_motion(test->context, &job, &test->a, &test->b, &test->vectors);
    if (bm_lay_out(test->context, &buffer, bm_lay_out_cpu_motion, &log->cpu) != BMATCH_OK)
        abort();
    memset(buffer.data, isa * 0x55, buffer.size); /* reading what no step wrote will show */
    bm_run_motion(&job, &stages, log);
    log->cpu.job = NULL;
    bm_release(&buffer);
}

static void compare_builds(const test_job *test, int seed)
{
    recorder plain;
    recorder other;
    record(&plain, test, BM_ISA_C);
    for (int isa = BM_ISA_C + 1; isa < BM_ISA_COUNT; isa++) {
        if (!bm_isa_usable(isa))
            continue;
        record(&other, test, isa);
        int step = 0;
        while (step < plain.steps && plain.hashes[step] == other.hashes[step])
            step++;
        CHECK(step == plain.steps, "job %d, instruction set %d, stage %d", seed, isa,
              plain.stages[step]);
    }
}

int main(void)
{
    for (int seed = 0; seed < JOBS; seed++) {
        test_job job = seed % 16 ? random_job((uint64_t)seed, 150, 70, 20)
                                 : random_job((uint64_t)seed, 70, 30, 300);
        if (seed % 5 < 3)
            bmatch_attach(job.context, BMATCH_FLOW, &job.flow);
        compare_builds(&job, seed);
        free_job(&job);
    }
    return checks_done();
}
