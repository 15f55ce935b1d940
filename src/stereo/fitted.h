/* The constants that tests/bench/fit.py fits, and rewrites here. Each line gives the limits within
 * which the script keeps it. The rules that use them say what they mean. */
#ifndef BM_STEREO_FITTED_H
#define BM_STEREO_FITTED_H

enum {
    /* sgm_rules.h: the coarse levels, and the finest on clean pairs and on the noisiest. Factors
     * are in 1/64, the prior penalty in 1/16 and slopes in 1/8. */
    BM_COARSE_ROW_P1 = 63,       /* 16 to 255 */
    BM_COARSE_COLUMN_P1 = 29,    /* 16 to 255 */
    BM_CLEAN_NOISE = 94,         /* 32 to 255 */
    BM_NOISE_SPAN = 194,         /* 16 to 255 */
    BM_CLEAN_GAIN = 48,          /* 16 to 128 */
    BM_NOISY_GAIN = 8,           /* 8 to 128 */
    BM_NOISY_BLUR = 60,          /* 0 to 63 */
    BM_CLEAN_ROW_P1 = 65,        /* 16 to 255 */
    BM_NOISY_ROW_P1 = 52,        /* 16 to 255 */
    BM_CLEAN_COLUMN_P1 = 47,     /* 16 to 255 */
    BM_NOISY_COLUMN_P1 = 141,    /* 16 to 255 */
    BM_CLEAN_P2 = 43,            /* 16 to 128 */
    BM_NOISY_P2 = 71,            /* 16 to 128 */
    BM_NOISY_PRIOR_PENALTY = 16, /* 16 to 128 */
    BM_CLEAN_LEAST_SLOPE = 16,   /* 16 to 255 */
    BM_NOISY_LEAST_SLOPE = 72,   /* 16 to 255 */

    /* rules.h */
    BM_FULL_TAP_WEIGHT = 12, /* 2 to 30 */

    /* cell_rules.h, the facets and pull_rules.h, each in the units of what it is added to. */
    BM_MISMATCH_FLOOR = 30, /* 4 to 200 */
    BM_LEAST_EDGE = 66,     /* 1 to 240 */
    BM_RIDGE = 8,           /* 8 to 200 */

    /* Their logarithms in 1/64 nat: the constant term, and what 64 steps of each cue add. */
    BM_WEIGHT_MISMATCH = -40,  /* -400 to 400 */
    BM_WEIGHT_CERTAINTY = 238, /* -400 to 400 */

    BM_ROW_EDGE = 238,            /* -600 to 400 */
    BM_COLUMN_EDGE = 198,         /* -600 to 400 */
    BM_EDGE_LUMA_STEP = 235,      /* -400 to 600 */
    BM_EDGE_VALUE_STEP = 730,     /* -400 to 1000 */
    BM_EDGE_CERTAINTY = 120,      /* -400 to 400 */
    BM_EDGE_WIDE_MISMATCH = -116, /* -400 to 400 */
    BM_EDGE_NOISE = -80,          /* -400 to 400 */

    BM_PULL = 100,              /* -600 to 600 */
    BM_PULL_WIDE_MISMATCH = 63, /* -400 to 400 */
    BM_PULL_CERTAINTY = 110,    /* -400 to 400 */
    BM_PULL_SPAN = -212,        /* -400 to 400 */
    BM_PULL_NOISE = 42,         /* -400 to 400 */
    BM_PULL_SUPPORT = 106,      /* -400 to 400 */
    BM_PULL_DISTANCE = -40,     /* -255 to 255 */

    BM_TRUST = 110,                /* -600 to 800 */
    BM_TRUST_WIDE_MISMATCH = -35,  /* -400 to 400 */
    BM_TRUST_CELL_CERTAINTY = 110, /* -400 to 400 */
    BM_TRUST_SUPPORT = 38,         /* -400 to 400 */
    BM_TRUST_CERTAINTY = 55,       /* -255 to 255 */
    BM_TRUST_MOVED = -38,          /* -255 to 255 */
};

#endif
