/* Seeded and extreme values for a stage's inputs. */
#ifndef BM_TESTS_SCRAMBLE_H
#define BM_TESTS_SCRAMBLE_H

#include "../unit/scenes.h"

enum spread { ANY_VALUE, BOTH_ENDS, NEARLY_ALL_LEAST, NEARLY_ALL_MOST, NEAR_THE_MOST, SPREADS };

static inline enum spread any_spread(uint64_t *state)
{
    return (enum spread)random_between(state, 0, SPREADS - 1);
}

static inline int scrambled(enum spread spread, int least, int most, uint64_t *state)
{
    switch (spread) {
    case ANY_VALUE: return random_between(state, least, most);
    case BOTH_ENDS: return random_between(state, 0, 1) ? most : least;
    case NEARLY_ALL_LEAST: return random_between(state, 0, 31) ? least : most;
    case NEARLY_ALL_MOST: return random_between(state, 0, 31) ? most : least;
    default: return random_between(state, bm_max(least, most - 64), most);
    }
}

/* Fills a U8 or U16 plane with values from 0 to `most`, and repeats its edges into `padding`. */
static inline void scramble(const bmatch_plane *plane, int most, int padding, uint64_t *state)
{
    const enum spread spread = any_spread(state);
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            put_sample(plane, x, y, scrambled(spread, 0, most, state));
    bm_pad_rows(plane, 0, plane->height, padding, padding);
}

static inline void scramble_nibbles(const bmatch_plane *plane, int most, uint64_t *state)
{
    const enum spread spreads[2] = {any_spread(state), any_spread(state)};
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0; x < plane->width; x++) {
            const int low = scrambled(spreads[0], 0, most, state);
            put_sample(plane, x, y, scrambled(spreads[1], 0, most, state) << 4 | low);
        }
    }
}

static inline void scramble_texture(const bmatch_plane *texture, int most, int padding,
                                    uint64_t *state)
{
    bmatch_plane bytes = *texture;
    bytes.format = BMATCH_U8;
    bytes.width *= 4;
    scramble(&bytes, most, 0, state);
    bm_pad_rows(texture, 0, texture->height, padding, padding);
}

#endif
