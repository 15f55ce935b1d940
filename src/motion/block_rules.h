/* How a block finds its vector. Beside what search_rules.h asks for, with bm_window_cost the job's
 * cost on the block's features, define
 *
 *     bm_diamond bm_window_diamond(const bm_window *window, bm_vector v);
 *     void bm_window_compensate(bm_window *window, bm_exposure exposure);
 *     bm_block_sums bm_window_sums(const bm_window *window, bm_vector v);
 *
 * Once a window is compensated, its costs take A's bytes through bm_compensate. It starts with
 * bm_same_exposure, and has that for the sums. */
#ifndef BM_MOTION_BLOCK_RULES_H
#define BM_MOTION_BLOCK_RULES_H

#include "motion/search_rules.h"
#include "motion/subpixel.h"
#include "motion/verdicts.h"

enum {
    BM_BYTES_PER_PENALTY = 32, /* a block pays 1 per pixel from the prior for so many bytes */
    BM_SSD_PENALTY_FACTOR = 4, /* squares are larger, so their penalty is too */
    BM_NOISE_VARIANCE = 1,     /* keeps the gain of a flat block near 1 */
    BM_MOST_STEPS = 16,
    BM_FAR = 32 * BM_PIXEL, /* see bm_try_blocks_around */
    BM_SEED_TOLERANCE = 24, /* the diamond search closes smaller gaps than this */

    /* Mean differences between a block's bytes and its match. */
    BM_FAIR_DIFFERENCE = 4,   /* up to this, the diamond search is left to REFINE */
    BM_POOR_DIFFERENCE = 8,   /* above this, a block scans its surroundings */
    BM_SHARP_SIXTEENTHS = 21, /* of a sharp minimum's cost: what its diamond's mean exceeds */
    BM_GUESS_REACH = 2,       /* what a seed may be off by where detail is too fine for its level */
    BM_RESCUE_REACH = 15,
    BM_RESCUE_STRIDE = 5,
};

BM_SHARED bm_penalty bm_block_penalty(const bm_motion_job *job, bm_area area, bm_vector prior)
{
    int bytes = area.width * area.height * bm_pixel_size(job->features[0].format);
    int weight = bm_divide_up(bytes, BM_BYTES_PER_PENALTY);
    bm_penalty penalty = {prior, job->cost == BM_SSD ? BM_SSD_PENALTY_FACTOR * weight : weight,
                          BM_PENALTY_REACH};
    if (job->raw || job->search == BM_FULL)
        penalty.weight = 0;
    return penalty;
}

/* A cost under this is clearly better than `cost`: by a third of the differences. */
BM_SHARED uint32_t bm_clearly_under(const bm_motion_job *job, uint32_t cost)
{
    return job->cost == BM_SSD ? cost * 4 / 9 : cost * 2 / 3;
}

/* What the blocks compensate. Only luma needs it, and the plain minimum allows none. */
BM_SHARED bm_lighting bm_block_lighting(const bm_motion_job *job)
{
    const bm_lighting unchanged = {bm_same_exposure(), false};
    return job->search == BM_FAST && job->prefilter == BM_LUMA && !job->raw ? *job->lighting
                                                                            : unchanged;
}

/* For a window that has just been opened. */
BM_MEASURING void bm_expose(bm_window *window, bm_exposure exposure)
{
    if (!bm_is_same_exposure(exposure))
        bm_window_compensate(window, exposure);
}

/* The exposure that gives A's block the mean and the contrast of B's. */
BM_SHARED bm_exposure bm_fit_exposure(bm_area area, bm_block_sums sums)
{
    int64_t count = (int64_t)area.width * area.height;
    int64_t noise = BM_NOISE_VARIANCE * count * count;
    int64_t from = count * sums.squared_luma - (int64_t)sums.luma * sums.luma + noise;
    int64_t to = count * sums.squared_predicted - (int64_t)sums.predicted * sums.predicted + noise;
    int gain = 0;
    for (int bit = BM_GAIN_LIMIT / 2; bit > 0; bit /= 2)
        gain += from * (gain + bit) * (gain + bit) <= to * BM_UNIT_GAIN * BM_UNIT_GAIN ? bit : 0;
    gain = bm_max(gain, BM_LEAST_GAIN);
    int64_t scaled = (int64_t)sums.luma * gain >> (BM_GAIN_BITS - BM_SHADE_BITS);
    bm_exposure exposure = {gain,
                            (int)((int64_t)sums.predicted * BM_SHADE / count - scaled / count)};
    return exposure;
}

/* Compensates a window that has just been opened, and returns by what. Any two flat blocks differ
 * only in exposure, so a block has its own only where the lighting is uneven, and where that halves
 * the cost at `v`. */
BM_MEASURING bm_exposure bm_choose_exposure(bm_window *window, bm_area area, bm_lighting lighting,
                                            bm_vector v)
{
    if (lighting.uneven) {
        const bm_exposure own = bm_fit_exposure(area, bm_window_sums(window, v));
        bm_window_compensate(window, own);
        const uint32_t cost = bm_window_cost(window, v);
        bm_window_compensate(window, lighting.exposure);
        if (cost >= bm_window_cost(window, v) / 2)
            return lighting.exposure;
        bm_window_compensate(window, own);
        return own;
    }
    bm_expose(window, lighting.exposure);
    return lighting.exposure;
}

/* The cost of a block whose bytes differ by so much on average. Such differences are about
 * Laplacian, so their mean square is twice their mean size squared. */
BM_SHARED uint32_t bm_cost_of(const bm_motion_job *job, bm_area area, int difference)
{
    int per_byte = job->cost == BM_SSD ? 2 * difference * difference : difference;
    return (uint32_t)(area.width * area.height * bm_pixel_size(job->features[0].format) * per_byte);
}

BM_SHARED void bm_offer_beside(bm_local_search *search, bm_vector from, int x, int y, uint32_t cost)
{
    bm_vector v = {from.x + x * BM_PIXEL, from.y + y * BM_PIXEL};
    if (cost < search->score && bm_may_reach(search, v))
        bm_offer(search, v, cost);
}

/* Small diamond search: moves a pixel at a time while that gains. Returns the costs around where it
 * ends. */
BM_MEASURING bm_diamond bm_diamond_search(bm_local_search *search, int most_steps)
{
    for (int steps = 0;; steps++) {
        const bm_vector from = search->best;
        const uint32_t before = search->score;
        const bm_diamond diamond = bm_window_diamond(search->window, from);
        if (steps == most_steps)
            return diamond;
        bm_offer_beside(search, from, -1, 0, diamond.left);
        bm_offer_beside(search, from, 1, 0, diamond.right);
        bm_offer_beside(search, from, 0, -1, diamond.up);
        bm_offer_beside(search, from, 0, 1, diamond.down);
        if (search->score == before)
            return diamond;
    }
}

/* `diamond` is around the best. */
BM_MEASURING void bm_try_subpixel(const bm_motion_job *job, bm_local_search *search,
                                  bm_diamond diamond)
{
    const bm_vector from = search->best;
    const bm_vector near = {diamond.right < diamond.left ? 1 : -1,
                            diamond.down < diamond.up ? 1 : -1};
    const bm_vector diagonal = {from.x + near.x * BM_PIXEL, from.y + near.y * BM_PIXEL};
    const bm_cost_stencil stencil = {search->cost,
                                     near.x > 0 ? diamond.right : diamond.left,
                                     near.x > 0 ? diamond.left : diamond.right,
                                     near.y > 0 ? diamond.down : diamond.up,
                                     near.y > 0 ? diamond.up : diamond.down,
                                     bm_window_cost(search->window, diagonal)};
    const bm_vector offset = bm_quadratic_minimum(stencil, job->cost, job->subpixel_bits);
    search->penalty.prior = from;
    search->score = search->cost;
    if (offset.x | offset.y)
        bm_try(search,
               bm_confine(bm_vector_of(from.x + near.x * offset.x, from.y + near.y * offset.y),
                          search->limit));
}

/* A block with much detail differs even at its true vector, but far more a pixel from there. */
BM_SHARED bool bm_is_sharp_minimum(uint32_t cost, bm_diamond diamond)
{
    uint64_t beside = (uint64_t)diamond.left + diamond.right + diamond.up + diamond.down;
    return 4 * beside > (uint64_t)cost * BM_SHARP_SIXTEENTHS;
}

/* A diamond search and, if that ends on a poor match, scans: around the seed, and for an object too
 * small for the seeds' level. */
BM_MEASURING void bm_improve(bm_local_search *search, uint32_t poor_cost, bm_vector guess)
{
    for (bool scanned = false;; scanned = true) {
        const bm_diamond diamond = bm_diamond_search(search, BM_MOST_STEPS);
        const uint32_t before = search->score;
        if (scanned || search->cost <= poor_cost || bm_is_sharp_minimum(search->cost, diamond))
            return;
        bm_scan(search, guess, BM_GUESS_REACH, 1);
        bm_scan(search, bm_vector_of(0, 0), BM_RESCUE_REACH, BM_RESCUE_STRIDE);
        if (search->score == before)
            return;
    }
}

BM_MEASURING bm_node bm_search_block(const bm_motion_job *job, const bm_motion_step *step,
                                     bm_window *window, bm_area area)
{
    int column = (area.x + area.width / 2) / (step->from.spacing << step->level);
    int row = (area.y + area.height / 2) / (step->from.spacing << step->level);
    bm_neighbours neighbours;
    bm_read_neighbours(&neighbours, &step->from, column, row, 1, 1 << step->level);
    bm_vector prior = bm_snap(bm_neighbours_median(&neighbours), BM_PIXEL);
    bm_vector guess = bm_snap(bm_vector_of(neighbours.x[4], neighbours.y[4]), BM_PIXEL);
    const bm_lighting lighting = bm_block_lighting(job);
    bm_choose_exposure(window, area, lighting, prior);

    bm_local_search search =
        bm_start_search(window, prior, bm_block_penalty(job, area, prior), job->radius);
    bm_try_neighbours(&search, &neighbours, BM_PIXEL, BM_SEED_TOLERANCE);
    if (prior.x | prior.y)
        bm_try(&search, bm_vector_of(0, 0));
    if (lighting.uneven || search.cost > bm_cost_of(job, area, BM_FAIR_DIFFERENCE))
        bm_improve(&search, bm_cost_of(job, area, BM_POOR_DIFFERENCE), guess);
    return bm_node_of(search.best, search.cost);
}

/* Leaves those a pixel away to the diamond search. Noise must not spread a fast mover's vector, so
 * one far from both the prior and the best has to be clearly better. */
BM_MEASURING void bm_try_blocks_around(const bm_motion_job *job, bm_local_search *search,
                                       const bm_neighbours *neighbours)
{
    bm_candidates candidates;
    bm_list_distinct(&candidates, neighbours, search->best, BM_PIXEL);
    for (int i = 0; i < candidates.count; i++) {
        const bm_vector v = candidates.vectors[i];
        const uint32_t cost = bm_window_cost(search->window, v);
        if (cost < search->score &&
            (bm_distance(v, search->penalty.prior) <= BM_FAR ||
             bm_distance(v, search->best) <= BM_FAR || cost < bm_clearly_under(job, search->cost)))
            bm_offer(search, v, cost);
    }
}

/* The search's best is the block's vector, and its cost the plain one. Leaves the same exposure. */
BM_MEASURING bm_local_search bm_refine_block(const bm_motion_job *job, bm_window *window,
                                             int column, int row)
{
    bm_node own = bm_node_at(&job->whole, column, row);
    bm_vector start = bm_vector_of(own.x, own.y);

    bm_neighbours neighbours;
    bm_read_neighbours(&neighbours, &job->whole, column, row, 1, 1);
    const bm_area area = bm_block_area(job, column, row);
    const bm_exposure exposure = bm_choose_exposure(window, area, bm_block_lighting(job), start);

    bm_penalty penalty = bm_block_penalty(job, area, bm_neighbours_median(&neighbours));
    bm_local_search search = bm_start_search(window, start, penalty, job->radius);
    if (job->search == BM_FAST)
        bm_try_blocks_around(job, &search, &neighbours);
    if (search.cost > 0 && (job->search == BM_FAST || job->subpixel_bits)) {
        bm_diamond diamond = bm_diamond_search(&search, job->search == BM_FAST ? BM_MOST_STEPS : 0);
        if (job->subpixel_bits)
            bm_try_subpixel(job, &search, diamond);
    }

    if (!bm_is_same_exposure(exposure)) {
        bm_window_compensate(window, bm_same_exposure());
        search.cost = bm_window_cost(window, search.best);
    }
    return search;
}

#endif
