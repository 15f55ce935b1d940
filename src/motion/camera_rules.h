/* CAMERA: the similarity that most patches agree on.
 *
 * Pairs of patches propose similarities, and the one with the most support wins, the first of
 * equals. Weighted least squares then refine it, with Tukey's biweight and a cut-off that shrinks
 * to the scatter of the patches within it. So an object is left out even if it moves only a
 * fraction of a pixel against the scene. */
#ifndef BM_MOTION_CAMERA_RULES_H
#define BM_MOTION_CAMERA_RULES_H

#include "motion/rules.h"
#include "motion/team.h"

enum {
    BM_PROPOSALS = 48,
    BM_FIT_ROUNDS = 6,
    BM_FIT_PARTS = 16 /* a sum over the patches is that of these, each over every 16th patch */
};

/* The sums of a round. The unknowns are the changes of shift.x, shift.y, zoom and roll. */
enum {
    BM_UNKNOWNS = 4,
    BM_FIT_COLUMNS = BM_UNKNOWNS + 1, /* the normal equations come first, row after row */
    BM_FIT_VOTES = BM_UNKNOWNS * BM_FIT_COLUMNS,
    BM_FIT_SCATTER, /* these are weighted as the votes are */
    BM_FIT_LUMA_A,
    BM_FIT_LUMA_B,
    BM_FIT_SUMS
};

typedef struct bm_fit_memory {
    bm_patch patches[BM_MOST_PATCHES]; /* those with a vote */
    int count;
    float votes;
    float support[BM_PROPOSALS];
    float parts[BM_FIT_PARTS][BM_FIT_SUMS];
    float sums[BM_FIT_SUMS];
} bm_fit_memory;

BM_SHARED bm_point bm_patch_residual(const bm_patch *patch, bm_similarity motion)
{
    const bm_point expected = bm_motion_at(motion, patch->place);
    return bm_point_of(patch->motion.x - expected.x, patch->motion.y - expected.y);
}

BM_SHARED bm_point bm_weigh_point(const bm_patch *patch, bm_point p)
{
    return bm_point_of(patch->xx * p.x + patch->xy * p.y, patch->xy * p.x + patch->yy * p.y);
}

BM_SHARED float bm_point_dot(bm_point a, bm_point b) { return a.x * b.x + a.y * b.y; }

/* About the square of a residual, in the directions that the patch can tell; less if it is weak. */
BM_SHARED float bm_squared_miss(const bm_patch *patch, bm_point residual)
{
    return bm_point_dot(residual, bm_weigh_point(patch, residual)) /
           (patch->xx + patch->yy + 0.125F);
}

/* Through two patches, which are picked by a fixed hash. Some have only the shift of one. */
BM_SHARED bm_similarity bm_propose(const bm_fit_memory *memory, int index)
{
    const bm_patch *first = &memory->patches[index * memory->count / BM_PROPOSALS];
    const uint32_t hash = (uint32_t)index * 40503U % 65536;
    const bm_patch *second =
        index % 8 ? &memory->patches[hash * (uint32_t)memory->count / 65536] : first;
    const bm_point apart = {second->place.x - first->place.x, second->place.y - first->place.y};
    const bm_point change = {second->motion.x - first->motion.x,
                             second->motion.y - first->motion.y};
    const float square = bm_greater(bm_point_dot(apart, apart), BM_PATCH_SIDE * BM_PATCH_SIDE);
    bm_similarity motion = {{0, 0},
                            bm_within(bm_point_dot(apart, change) / square, 0.5F),
                            bm_within((apart.x * change.y - apart.y * change.x) / square, 0.5F)};
    motion.shift = bm_patch_residual(first, motion);
    return motion;
}

/* The square of the votes within half a pixel, times the variance of their places. So a scene that
 * spans the frame beats an object with more detail. */
BM_SHARED float bm_support_of(const bm_fit_memory *memory, bm_similarity motion)
{
    float votes = 0, squares = 0;
    bm_point sum = {0, 0};
    for (int i = 0; i < memory->count; i++) {
        const bm_patch *patch = &memory->patches[i];
        const float nearness = 1 - 4 * bm_squared_miss(patch, bm_patch_residual(patch, motion));
        if (nearness <= 0)
            continue;
        const float vote = patch->vote * nearness * nearness;
        votes += vote;
        sum = bm_point_of(sum.x + vote * patch->place.x, sum.y + vote * patch->place.y);
        squares +=
            vote * (bm_point_dot(patch->place, patch->place) + BM_PATCH_SIDE * BM_PATCH_SIDE);
    }
    return votes * squares - bm_point_dot(sum, sum);
}

BM_TEAM bm_similarity bm_best_proposal(bm_fit_memory *memory)
{
    BM_EACH (i, BM_PROPOSALS)
        memory->support[i] = bm_support_of(memory, bm_propose(memory, i));
    bm_team_wait();
    int best = 0;
    for (int i = 1; i < BM_PROPOSALS; i++)
        best = memory->support[i] > memory->support[best] ? i : best;
    return bm_propose(memory, best);
}

/* Of the normal equations, only the diagonal and what lies to its right are summed. */
BM_SHARED void bm_add_to_fit(float *__restrict sums, const bm_patch *patch, bm_similarity motion,
                             float squared_cutoff)
{
    const bm_point residual = bm_patch_residual(patch, motion);
    const float miss = bm_squared_miss(patch, residual);
    if (miss >= squared_cutoff)
        return;
    const float nearness = 1 - miss / squared_cutoff;
    const float vote = patch->vote * nearness * nearness;
    const bm_point columns[BM_FIT_COLUMNS] = {
        {1, 0}, {0, 1}, patch->place, {-patch->place.y, patch->place.x}, residual};
    BM_UNROLL
    for (int i = 0; i < BM_UNKNOWNS; i++) {
        const bm_point row =
            bm_weigh_point(patch, bm_point_of(vote * columns[i].x, vote * columns[i].y));
        BM_UNROLL
        for (int j = i; j < BM_FIT_COLUMNS; j++)
            sums[i * BM_FIT_COLUMNS + j] += bm_point_dot(row, columns[j]);
    }
    sums[BM_FIT_VOTES] += vote;
    sums[BM_FIT_SCATTER] += vote * miss;
    sums[BM_FIT_LUMA_A] += vote * patch->luma[0];
    sums[BM_FIT_LUMA_B] += vote * patch->luma[1];
}

BM_TEAM void bm_sum_fit(bm_fit_memory *memory, bm_similarity motion, float squared_cutoff)
{
    BM_EACH (part, BM_FIT_PARTS) {
        for (int k = 0; k < BM_FIT_SUMS; k++)
            memory->parts[part][k] = 0;
        for (int i = part; i < memory->count; i += BM_FIT_PARTS)
            bm_add_to_fit(memory->parts[part], &memory->patches[i], motion, squared_cutoff);
    }
    bm_team_wait();
    BM_EACH (k, BM_FIT_SUMS) {
        float sum = 0;
        BM_UNROLL
        for (int part = 0; part < BM_FIT_PARTS; part++)
            sum += memory->parts[part][k];
        memory->sums[k] = sum;
    }
    bm_team_wait();
}

/* Solves the normal equations by elimination. A heavier diagonal leaves alone what the patches
 * cannot tell, and a weak prior draws zoom and roll to 0. */
BM_SHARED bm_similarity bm_step_fit(const float *sums, bm_similarity motion)
{
    float rows[BM_UNKNOWNS][BM_FIT_COLUMNS];
    BM_UNROLL
    for (int k = 0; k < BM_FIT_VOTES; k++)
        rows[k / BM_FIT_COLUMNS][k % BM_FIT_COLUMNS] = sums[k];
    const float shift_weight = rows[0][0] + rows[1][1];
    const float prior = 4 * shift_weight / sums[BM_FIT_VOTES];
    BM_UNROLL
    for (int i = 0; i < BM_UNKNOWNS; i++)
        rows[i][i] += (i < 2 ? shift_weight / 4096 : rows[i][i] / 4096 + prior) + 1e-9F;
    rows[2][BM_UNKNOWNS] -= prior * motion.zoom;
    rows[3][BM_UNKNOWNS] -= prior * motion.roll;

    BM_UNROLL
    for (int i = 0; i < BM_UNKNOWNS; i++) {
        BM_UNROLL
        for (int below = i + 1; below < BM_UNKNOWNS; below++) {
            BM_UNROLL
            for (int j = below; j < BM_FIT_COLUMNS; j++)
                rows[below][j] -= rows[i][below] / rows[i][i] * rows[i][j];
        }
    }
    float change[BM_UNKNOWNS];
    BM_UNROLL
    for (int i = BM_UNKNOWNS - 1; i >= 0; i--) {
        change[i] = rows[i][BM_UNKNOWNS];
        BM_UNROLL
        for (int j = i + 1; j < BM_UNKNOWNS; j++)
            change[i] -= rows[i][j] * change[j];
        change[i] /= rows[i][i];
    }
    motion.shift.x += bm_within(change[0], BM_PATCH_SIDE);
    motion.shift.y += bm_within(change[1], BM_PATCH_SIDE);
    motion.zoom = bm_within(motion.zoom + change[2], 0.5F);
    motion.roll = bm_within(motion.roll + change[3], 0.5F);
    return motion;
}

BM_TEAM void bm_gather_patches(const bm_motion_job *job, bm_fit_memory *memory)
{
    const int cells = job->lattice.x * job->lattice.y;
    BM_EACH (i, cells)
        memory->patches[i] = job->patches[i];
    bm_team_wait();
    BM_EACH (only, 1) {
        int count = 0;
        float votes = 0;
        for (int i = 0; i < cells; i++) {
            votes += memory->patches[i].vote;
            if (memory->patches[i].vote > 0)
                memory->patches[count++] = memory->patches[i];
        }
        memory->count = count;
        memory->votes = votes;
    }
    bm_team_wait();
}

/* In blotchy noise a few patches agree by chance, but none is precise. */
BM_SHARED bool bm_fit_is_convincing(const float *sums)
{
    const float shift_weight = sums[0] + sums[BM_FIT_COLUMNS + 1];
    return sums[BM_FIT_VOTES] >= 8 || shift_weight >= sums[BM_FIT_VOTES] / 8 + 0.125F;
}

BM_TEAM bm_camera bm_fit_camera(const bm_motion_job *job, bm_fit_memory *memory)
{
    bm_gather_patches(job, memory);
    const bm_camera unknown = {{{0, 0}, 0, 0}, {0, 0}, 0, {0, 0}, 0};
    if (memory->count == 0)
        return unknown;
    bm_camera camera = unknown;
    camera.patches = memory->count;
    camera.motion = bm_best_proposal(memory);
    float squared_cutoff = 0.25F;
    for (int round = 0; round < BM_FIT_ROUNDS; round++) {
        bm_sum_fit(memory, camera.motion, squared_cutoff);
        const float votes = memory->sums[BM_FIT_VOTES];
        if (votes <= 0)
            return unknown;
        camera.is_rigid |= 2 * votes > memory->votes;
        camera.motion = bm_step_fit(memory->sums, camera.motion);
        camera.luma[0] = memory->sums[BM_FIT_LUMA_A] / votes;
        camera.luma[1] = memory->sums[BM_FIT_LUMA_B] / votes;
        /* 3.5 times the root mean square, but from 1/32 to 1 pixel. */
        squared_cutoff = bm_lesser(12 * memory->sums[BM_FIT_SCATTER] / votes + 1.0F / 1024, 1);
    }
    if (camera.is_rigid)
        camera.vote =
            bm_vector_of(bm_nearest(bm_within(camera.motion.shift.x, BM_MAX_RADIUS) * BM_PIXEL),
                         bm_nearest(bm_within(camera.motion.shift.y, BM_MAX_RADIUS) * BM_PIXEL));
    return bm_fit_is_convincing(memory->sums) ? camera : unknown;
}

#endif
