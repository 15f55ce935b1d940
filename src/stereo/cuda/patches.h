/* Searching a row of the set-up's features for a patch or a cell, by its SAD. */
#ifndef BM_STEREO_CUDA_PATCHES_H
#define BM_STEREO_CUDA_PATCHES_H

#include "stereo/cuda/pixels.h"
#include "stereo/cuda/setup_launch.h"

enum { PLACES = 4 }; /* that a thread tries at once: those in one aligned word */

/* 4 * WORDS by ROWS features, in registers. */
template <int WORDS, int ROWS> struct patch {
    uint32_t at[ROWS][WORDS];
};

using probe_cell = patch<BM_PROBE_CELL_WIDTH / 4, BM_PROBE_CELL_HEIGHT>;

/* Rows below the plane repeat its last. */
BM_DEVICE const uint32_t *feature_row(const bmatch_plane &features, int y)
{
    return BM_ROW(const uint32_t, &features, bm_min(y, features.height - 1));
}

template <int WORDS, int ROWS>
BM_DEVICE void load_patch(patch<WORDS, ROWS> &own, const bmatch_plane &features, int x, int y)
{
    BM_UNROLL
    for (int j = 0; j < ROWS; j++) {
        BM_UNROLL
        for (int i = 0; i < WORDS; i++)
            own.at[j][i] = unaligned_word(feature_row(features, y + j), x + 4 * i);
    }
}

template <int WORDS, int ROWS> BM_DEVICE int texture_of(const patch<WORDS, ROWS> &own, int flat)
{
    uint32_t sum = 0;
    BM_UNROLL
    for (int i = 0; i < ROWS * WORDS; i++)
        sum = vabsdiff4_add(own.at[i / WORDS][i % WORDS], (uint32_t)flat * 0x01010101U, sum);
    return (int)sum;
}

/* The words that hold the first feature of any of these places. */
BM_DEVICE bm_range words_of(bm_range places) { return {places.min >> 2, places.max >> 2}; }

/* Calls visit(place, phase, cost) for those of the word's places that are among `places`, where
 * phase = place modulo PLACES. */
template <int WORDS, int ROWS, typename F>
BM_DEVICE void try_word(const patch<WORDS, ROWS> &own, const bmatch_plane &features, int word,
                        int y, bm_range places, F visit)
{
    uint32_t costs[PLACES] = {};
    BM_UNROLL
    for (int j = 0; j < ROWS; j++) {
        const uint32_t *row = feature_row(features, y + j) + word;
        BM_UNROLL
        for (int i = 0; i < WORDS; i++) {
            const uint32_t low = row[i], high = row[i + 1];
            BM_UNROLL
            for (uint32_t phase = 0; phase < PLACES; phase++)
                costs[phase] = vabsdiff4_add(
                    own.at[j][i], phase ? funnel_right(low, high, 8 * phase) : low, costs[phase]);
        }
    }
    BM_UNROLL
    for (int phase = 0; phase < PLACES; phase++) {
        const int place = PLACES * word + phase;
        if (place >= places.min && place <= places.max)
            visit(place, phase, costs[phase]);
    }
}

/* The same for the calling thread's share of all `places`, which LANES neighbours divide. */
template <int LANES, int WORDS, int ROWS, typename F>
BM_DEVICE void try_places(const patch<WORDS, ROWS> &own, const bmatch_plane &features, int y,
                          bm_range places, F visit)
{
    const bm_range words = words_of(places);
    for (int word = words.min + thread_x() % LANES; word <= words.max; word += LANES)
        try_word(own, features, word, y, places, visit);
}

/* Among the lanes that share a cell. */
BM_DEVICE uint32_t cell_min(uint32_t value)
{
    BM_UNROLL
    for (int step = BM_CELL_LANES / 2; step > 0; step /= 2)
        value = min_u32(value, shuffle_xor(value, step));
    return value;
}

/* For a probe's kernel, whose blocks take BM_SEARCHED_CELLS cells of the row block_y(). */
BM_DEVICE int own_cell() { return grid_x() / BM_CELL_LANES; }

BM_DEVICE void write_vote(const bm_gpu_votes &job, int vote)
{
    if (own_cell() < job.probe.votes.width && thread_x() % BM_CELL_LANES == 0)
        pixel<int16_t>(job.probe.votes, own_cell(), block_y()) = (int16_t)vote;
}

/* The first block does so, which saves TALLY a launch. */
BM_DEVICE void clear_bins(const bm_gpu_votes &job)
{
    if (block_x() == 0 && block_y() == 0)
        for (int i = thread_x(); i < bm_range_length(job.probe.searched); i += BM_SEARCH_THREADS)
            job.bins[i] = {};
}

#endif
