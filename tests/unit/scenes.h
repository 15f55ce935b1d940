/* Endless seeded scenes, and planes painted with them. */
#ifndef BM_TESTS_SCENES_H
#define BM_TESTS_SCENES_H

#include "planes.h"

enum fill { NOISE, EXTREMES, BLOTCHES, STRIPES, FLAT, OPPOSITE, FILL_COUNT };

static inline int noise_at(int x, int y)
{
    uint64_t state = (uint64_t)(x + 4096) * 0x9e3779b97f4a7c15U ^ (uint64_t)(y + 4096) << 40;
    state ^= random_bits(&state);
    return (int)(random_bits(&state) >> 24);
}

/* An endless 8-bit scene. */
static inline int scene_at(enum fill fill, int x, int y)
{
    switch (fill) {
    case NOISE: return noise_at(x, y);
    case EXTREMES: return noise_at(x, y) < 128 ? 0 : 255;
    case BLOTCHES: return noise_at(x >> 3, y >> 3) / 2 + noise_at((x + y) >> 2, y >> 1) / 8 + 40;
    case STRIPES: return (x + y) & 2 ? 200 : 30; /* full of ties */
    default: return 255;
    }
}

static inline void put_sample(const bmatch_plane *plane, int x, int y, int value)
{
    if (plane->format == BMATCH_U8)
        BM_ROW(uint8_t, plane, y)[x] = (uint8_t)bm_clamp(value, 0, UINT8_MAX);
    else
        BM_ROW(uint16_t, plane, y)[x] = (uint16_t)bm_clamp(value, 0, UINT16_MAX);
}

/* The scene moved by (dx, dy), times `gain`, plus `offset`. */
static inline void paint(const bmatch_plane *plane, enum fill fill, int dx, int dy, double gain,
                         int offset)
{
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            put_sample(plane, x, y, (int)(scene_at(fill, x - dx, y - dy) * gain) + offset);
}

#endif
