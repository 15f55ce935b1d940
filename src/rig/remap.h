/* Bilinear resampling through a fixed-point table. */
#ifndef BM_RIG_REMAP_H
#define BM_RIG_REMAP_H

#include "rig/model.h"

/* Pixels go in runs of a fixed length, which compilers vectorise without a remainder loop. */
enum { REMAP_RUN = 32, REMAP_BITS = 7, REMAP_ONE = 1 << REMAP_BITS };

/* Each pixel blends the four raw ones from (x, y) to (x + 1, y + 1). */
typedef struct remap_run {
    uint16_t x[REMAP_RUN], y[REMAP_RUN];
    uint8_t right[REMAP_RUN], lower[REMAP_RUN]; /* the weights of x + 1 and y + 1, 0 to REMAP_ONE */
} remap_run;

typedef struct remap_table {
    remap_run *runs;
    int runs_per_row;
    bmatch_plane mask; /* 255 or 0; its rows are padded to whole runs */
    int64_t inside;    /* pixels that are 255 */
} remap_table;

/* `raw` is at least 2x2. False when memory is short; the table must be freed either way. */
bool remap_build(remap_table *table, const camera_eye *eye, camera_size raw, camera_size rectified);
void remap_free(remap_table *table);

/* U8 or U16 planes. Here and below, what lies outside the raw image becomes 0. */
void remap_luma(const remap_table *table, const bmatch_plane *raw, const bmatch_plane *rectified);

/* Packed rows. */
void remap_rgb(const remap_table *table, const uint8_t *raw, int raw_width, uint8_t *rectified);

/* A pixel is 255 where nothing that it blends is 0. */
void remap_mask(const remap_table *table, const bmatch_plane *raw, const bmatch_plane *rectified);

#endif
