/* How a block finds its vector. Beside what motion_walk.h asks for, with bm_window_cost the job's
 * cost on the block's features, define
 *     bm_cross bm_window_cross(const bm_window *window, bm_vector v);
 *     void bm_window_relight(bm_window *window, bm_light light);
 *     bm_block_sums bm_window_sums(const bm_window *window, bm_vector v);
 * The cross is bm_window_cost on the four sides. After relighting, costs take A's bytes through
 * bm_relight. A window starts in bm_same_light, and is in it for the sums. */
#ifndef BM_MOTION_BLOCK_RULES_H
#define BM_MOTION_BLOCK_RULES_H

#include "motion/search_rules.h"
#include "motion/subpixel.h"

enum {
    BM_BYTES_PER_PENALTY = 32, /* a block pays 1 per pixel from the prior for so many bytes */
    BM_LATTICE = 8,
    BM_CLEAR_BRIGHTNESS = 3,       /* a change that motion alone seldom feigns */
    BM_LEAST_CLEARLY_CHANGED = 40, /* nodes of the lattice */
    BM_LEAST_CHANGED = 52,
    BM_NOISE_VARIANCE = 1, /* keeps the gain of a flat block near 1 */
    BM_MOST_STEPS = 16,
    BM_GUIDE_TOLERANCE = 24, /* the descent closes smaller gaps than this */

    /* Mean differences between a block's bytes and its match. */
    BM_FAIR_DIFFERENCE = 4,   /* up to this, the descent is left to REFINE */
    BM_POOR_DIFFERENCE = 8,   /* above this, a block scans its surroundings */
    BM_SHARP_SIXTEENTHS = 21, /* of a match's cost: what its sides exceed where it stands out */
    BM_GUESS_REACH = 2,       /* what the guide may be off by where detail is too fine for it */
    BM_RESCUE_REACH = 15,
    BM_RESCUE_STRIDE = 5,
};

BM_SHARED bm_penalty bm_block_penalty(const bm_motion_job *job, bm_area area, bm_vector prior)
{
    int bytes = area.width * area.height * bm_pixel_size(job->features[0].format);
    int weight = bm_divide_up(bytes, BM_BYTES_PER_PENALTY);
    bm_penalty penalty = {prior, job->cost == BM_SSD ? 4 * weight : weight, BM_PENALTY_REACH};
    if (job->raw || job->search == BM_FULL)
        penalty.weight = 0;
    return penalty;
}

/* Whether the light has changed over much of the frame, by a lattice of nodes. Any two flat blocks
 * differ only in light, so no block may decide that alone. */
BM_SHARED bool bm_light_has_changed(const bm_grid *guide)
{
    int changed = 0;
    int clearly_changed = 0;
    for (int i = 0; i < BM_LATTICE * BM_LATTICE; i++) {
        bm_node node =
            bm_node_at(guide, (i % BM_LATTICE * 2 + 1) * guide->columns / (2 * BM_LATTICE),
                       (i / BM_LATTICE * 2 + 1) * guide->rows / (2 * BM_LATTICE));
        changed += node.brightness != 0;
        clearly_changed += bm_abs(node.brightness) >= BM_CLEAR_BRIGHTNESS;
    }
    return changed >= BM_LEAST_CHANGED || clearly_changed >= BM_LEAST_CLEARLY_CHANGED;
}

/* The light that gives A's block the mean and the contrast of B's. */
BM_SHARED bm_light bm_fit_light(bm_area area, bm_block_sums sums)
{
    int64_t count = (int64_t)area.width * area.height;
    int64_t noise = BM_NOISE_VARIANCE * count * count;
    int64_t from = count * sums.squared_luma - (int64_t)sums.luma * sums.luma + noise;
    int64_t to = count * sums.squared_predicted - (int64_t)sums.predicted * sums.predicted + noise;
    int gain = 0;
    for (int bit = 128; bit > 0; bit /= 2)
        gain += from * (gain + bit) * (gain + bit) <= to * BM_UNIT_GAIN * BM_UNIT_GAIN ? bit : 0;
    gain = bm_max(gain, BM_UNIT_GAIN / 4);
    int64_t half = count * BM_UNIT_GAIN / 2;
    bm_light light = {gain, (int)((sums.predicted + count / 2) / count -
                                  ((int64_t)sums.luma * gain + half) / (2 * half))};
    return light;
}

/* Keeps the fitted light only where it explains much of the cost at `v`. */
BM_WALK bm_light bm_choose_light(bm_window *window, bm_area area, bm_vector v)
{
    uint32_t plain = bm_window_cost(window, v);
    bm_light light = bm_fit_light(area, bm_window_sums(window, v));
    bm_window_relight(window, light);
    if (bm_window_cost(window, v) < plain / 2)
        return light;
    bm_window_relight(window, bm_same_light());
    return bm_same_light();
}

/* The cost of a block whose bytes differ by so much on average. */
BM_SHARED uint32_t bm_cost_of(const bm_motion_job *job, bm_area area, int difference)
{
    int per_byte = job->cost == BM_SSD ? 2 * difference * difference : difference;
    return (uint32_t)(area.width * area.height * bm_pixel_size(job->features[0].format) * per_byte);
}

BM_SHARED void bm_offer_beside(bm_walk *walk, bm_vector from, int x, int y, uint32_t cost)
{
    bm_vector v = {from.x + x * BM_PIXEL, from.y + y * BM_PIXEL};
    if (bm_may_reach(walk, v))
        bm_offer(walk, v, cost);
}

/* Moves a pixel at a time while that gains. Returns the costs around where it ends. */
BM_WALK bm_cross bm_descend(bm_walk *walk, int most_steps)
{
    for (int steps = 0;; steps++) {
        const bm_vector from = walk->best;
        const uint32_t before = walk->score;
        const bm_cross cross = bm_window_cross(walk->window, from);
        if (steps == most_steps)
            return cross;
        bm_offer_beside(walk, from, -1, 0, cross.left);
        bm_offer_beside(walk, from, 1, 0, cross.right);
        bm_offer_beside(walk, from, 0, -1, cross.up);
        bm_offer_beside(walk, from, 0, 1, cross.down);
        if (walk->score == before)
            return cross;
    }
}

/* `cross` is around the best. */
BM_WALK void bm_try_fraction(const bm_motion_job *job, bm_walk *walk, bm_cross cross)
{
    const bm_vector from = walk->best;
    const bm_vector near = {cross.right < cross.left ? 1 : -1, cross.down < cross.up ? 1 : -1};
    const bm_vector diagonal = {from.x + near.x * BM_PIXEL, from.y + near.y * BM_PIXEL};
    const bm_bowl bowl = {walk->cost,
                          near.x > 0 ? cross.right : cross.left,
                          near.x > 0 ? cross.left : cross.right,
                          near.y > 0 ? cross.down : cross.up,
                          near.y > 0 ? cross.up : cross.down,
                          bm_window_cost(walk->window, diagonal)};
    const bm_vector offset = bm_bottom_of(bowl, job->cost, job->subpixel_bits);
    walk->penalty.prior = from;
    walk->score = walk->cost;
    if (offset.x | offset.y)
        bm_try(walk,
               bm_confine(bm_vector_of(from.x + near.x * offset.x, from.y + near.y * offset.y),
                          walk->limit));
}

/* A block with much detail differs even at its true vector, but far more a pixel from there. */
BM_SHARED bool bm_stands_out(uint32_t cost, bm_cross cross)
{
    uint64_t beside = (uint64_t)cross.left + cross.right + cross.up + cross.down;
    return 4 * beside > (uint64_t)cost * BM_SHARP_SIXTEENTHS;
}

/* Descends and, if that ends on a poor match, scans around the guide's guess, and for an object
 * too small for the guide. */
BM_WALK void bm_improve(bm_walk *walk, uint32_t poor_cost, bm_vector guess)
{
    for (bool scanned = false;; scanned = true) {
        const bm_cross cross = bm_descend(walk, BM_MOST_STEPS);
        const uint32_t before = walk->score;
        if (scanned || walk->cost <= poor_cost || bm_stands_out(walk->cost, cross))
            return;
        bm_scan(walk, guess, BM_GUESS_REACH, 1);
        bm_scan(walk, bm_vector_of(0, 0), BM_RESCUE_REACH, BM_RESCUE_STRIDE);
        if (walk->score == before)
            return;
    }
}

/* The flag is bm_light_has_changed of the step's guide. */
BM_WALK bm_node bm_search_block(const bm_motion_job *job, const bm_motion_step *step,
                                bm_window *window, bm_area area, bool light_has_changed)
{
    int column = (area.x + area.width / 2) / (step->from.spacing << step->level);
    int row = (area.y + area.height / 2) / (step->from.spacing << step->level);
    bm_around around;
    bm_look_around(&around, &step->from, column, row, 1, 1 << step->level);
    bm_vector prior = bm_snap(bm_median_around(&around), BM_PIXEL);
    bm_vector guess = bm_snap(bm_vector_of(around.x[4], around.y[4]), BM_PIXEL);
    bm_light light = light_has_changed ? bm_choose_light(window, area, prior) : bm_same_light();

    bm_walk walk = bm_start_walk(window, prior, bm_block_penalty(job, area, prior), job->radius);
    bm_try_around(&walk, &around, BM_PIXEL, BM_GUIDE_TOLERANCE);
    if (prior.x | prior.y)
        bm_try(&walk, bm_vector_of(0, 0));
    if (light_has_changed || walk.cost > bm_cost_of(job, area, BM_FAIR_DIFFERENCE))
        bm_improve(&walk, bm_cost_of(job, area, BM_POOR_DIFFERENCE), guess);
    if (light_has_changed && bm_distance(walk.best, prior) > 0) {
        bm_window_relight(window, bm_same_light());
        light = bm_choose_light(window, area, walk.best);
    }
    bm_node node = {(int16_t)walk.best.x, (int16_t)walk.best.y, (int16_t)light.offset,
                    (int16_t)light.gain};
    return node;
}

/* The walk's best is the block's vector, and its cost the plain one. Leaves the same light. */
BM_WALK bm_walk bm_refine_block(const bm_motion_job *job, bm_window *window, int column, int row)
{
    bm_node own = bm_node_at(&job->whole, column, row);
    bm_vector start = bm_vector_of(own.x, own.y);

    bm_around around;
    bm_look_around(&around, &job->whole, column, row, 1, 1);
    bm_light light = {own.gain, own.brightness};
    bool relit = job->search == BM_FAST && !bm_is_same_light(light);
    if (relit)
        bm_window_relight(window, light);

    bm_penalty penalty =
        bm_block_penalty(job, bm_block_area(job, column, row), bm_median_around(&around));
    bm_walk walk = bm_start_walk(window, start, penalty, job->radius);
    if (job->search == BM_FAST)
        bm_try_around(&walk, &around, 1, 0);
    if (walk.cost > 0 && (job->search == BM_FAST || job->subpixel_bits)) {
        bm_cross cross = bm_descend(&walk, job->search == BM_FAST ? BM_MOST_STEPS : 0);
        if (job->subpixel_bits)
            bm_try_fraction(job, &walk, cross);
    }

    if (relit) {
        bm_window_relight(window, bm_same_light());
        walk.cost = bm_window_cost(window, walk.best);
    }
    return walk;
}

#endif
