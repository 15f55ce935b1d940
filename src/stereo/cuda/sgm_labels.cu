/* Which disparities the SGM tiles search, with a block for each: its shear and its labels, as
 * sgm_rules.h defines them. */
#include "stereo/cuda/sgm_tile.h"

enum { MOST_WORDS = (BM_MAX_RANGE_LENGTH + 2 * BM_MAX_LIFT + WARP - 1) / WARP };

struct label_choice : tile_area {
    uint32_t *wanted; /* bit i stands for the label i - BM_MAX_LIFT */
    int shear;
};

/* A warp takes a sample per lane, and finds the lower median by bisection. */
BM_DEVICE int choose_shear(const bm_stereo_level &level, int left, int top)
{
    static_assert((int)BM_SHEAR_SAMPLES == WARP && 2 * BM_MAX_SHEAR < 32, "five steps of one warp");
    const int sample = bm_shear_sample(&level, left, top, thread_x() % WARP);
    int median = -BM_MAX_SHEAR;
    BM_UNROLL
    for (int step = 16; step > 0; step /= 2)
        if (count_bits(warp_ballot(sample < median + step)) < BM_SHEAR_SAMPLES / 2)
            median += step;
    return bm_shear_of(median);
}

/* Neighbouring pixels mostly want the same, so a look saves most of the atomics. */
BM_DEVICE void want_around(const label_choice &tile, const bm_stereo_level &level, int label)
{
    const int beyond = tile.shear ? BM_MAX_LIFT : 0;
    const int last = bm_range_length(level.matched.range) - 1 + beyond;
    for (int i = BM_MAX_LIFT + bm_max(label - 1, -beyond);
         i <= BM_MAX_LIFT + bm_min(label + 1, last); i++)
        if (!(atomic_read(&tile.wanted[i / WARP]) >> i % WARP & 1))
            atomic_or(&tile.wanted[i / WARP], 1U << i % WARP);
}

/* A thread takes one sample (i, j) of the coarser map under the span. */
BM_DEVICE void want_priors(const label_choice &tile, const bm_stereo_level &level)
{
    enum { SIDE = BM_SGM_SPAN / 2, ACROSS = (SIDE - 1) / BM_LABEL_SAMPLE_STEP + 1 };
    static_assert(ACROSS * SIDE <= BM_LABEL_THREADS, "a thread for each sample");
    const int j = thread_x() / ACROSS;
    const int i = thread_x() % ACROSS * BM_LABEL_SAMPLE_STEP + bm_first_label_sample(j);
    if (2 * i >= tile.width + 2 * APRON || 2 * j >= tile.height + 2 * APRON)
        return;
    const int value = nearest_pixel<int16_t>(level.coarser.values, (tile.left - APRON) / 2 + i,
                                             (tile.top - APRON) / 2 + j);
    want_around(tile, level, bm_prior_of(&level, value) - bm_lift(tile.shear, 2 * j - APRON));
}

BM_DEVICE void want_votes(const label_choice &tile, const bm_stereo_level &level)
{
    static_assert(BM_SGM_SPAN / BM_PROBE_CELL_WIDTH + 2 <= WARP &&
                      BM_SGM_SPAN / BM_PROBE_CELL_HEIGHT + 2 <= BM_LABEL_THREADS / WARP,
                  "a thread for each cell");
    const int x = bm_max(tile.left - APRON, 0) / BM_PROBE_CELL_WIDTH + thread_x() % WARP;
    const int y = bm_max(tile.top - APRON, 0) / BM_PROBE_CELL_HEIGHT + thread_x() / WARP;
    const int right = bm_min(tile.left + tile.width + APRON, level.width);
    const int bottom = bm_min(tile.top + tile.height + APRON, level.height);
    if (x * BM_PROBE_CELL_WIDTH >= right || y * BM_PROBE_CELL_HEIGHT >= bottom)
        return;
    const int vote = pixel<int16_t>(level.votes, x, y);
    if (vote != BM_NO_VOTE && bm_agreeing_cells(&level.votes, x, y) > 0)
        want_around(tile, level,
                    vote - level.matched.range.min - bm_vote_lift(tile.shear, tile.top, y));
}

/* Lists the wanted labels, by one warp, and returns how many they are. */
BM_DEVICE int list_wanted(int16_t *labels, const uint32_t *wanted, int words)
{
    const int lane = thread_x();
    int count = 0;
    for (int word = 0; word < words; word++) {
        const uint32_t bits = wanted[word];
        if (bits >> lane & 1)
            labels[count + count_bits(bits & ((1U << lane) - 1))] =
                (int16_t)(word * WARP + lane - BM_MAX_LIFT);
        count += count_bits(bits);
    }
    if (count + lane <= bm_round_up(count, GROUP))
        labels[count + lane] = NO_LABEL;
    if (lane == 0)
        labels[-1] = NO_LABEL;
    return count;
}

/* A word of the bits of the whole range. */
BM_DEVICE uint32_t whole_range(int length, int word)
{
    static_assert(BM_MAX_LIFT % WARP == 0, "label 0 starts a word");
    const int first = word * WARP - BM_MAX_LIFT;
    if (first < 0 || first >= length)
        return 0;
    return UINT32_MAX >> bm_max(first + WARP - length, 0);
}

BM_KERNEL(stereo_sgm_labels, BM_LABEL_THREADS, bm_gpu_sgm, given)
{
    BM_BLOCK_SHARED uint32_t wanted[MOST_WORDS];
    const bm_stereo_level &level = given.level;
    const bool top_level = !level.coarser.values.data;
    const int length = bm_range_length(level.matched.range);
    const int words = bm_divide_up(length + 2 * BM_MAX_LIFT, WARP);
    for (int i = thread_x(); i < words; i += BM_LABEL_THREADS)
        wanted[i] = top_level ? whole_range(length, i) : 0;
    sync_block();
    const tile_area area = area_of_tile(level, block_x());
    const label_choice tile = {area, wanted,
                               bm_may_shear(&level) ? choose_shear(level, area.left, area.top) : 0};
    if (!top_level)
        want_priors(tile, level);
    if (level.votes.data)
        want_votes(tile, level);
    sync_block();
    bm_tile_choice &choice = choice_of_tile(given, block_x());
    if (thread_x() == WARP) {
        choice.shear = tile.shear;
        choice.tuning = bm_tuning_of(&level);
    } else if (thread_x() < WARP) {
        const int count = list_wanted(labels_of(choice), wanted, words);
        if (thread_x() == 0)
            choice.count = count;
    }
}
