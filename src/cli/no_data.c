#include "cli/no_data.h"

#include <math.h>
#include <stdbool.h>

#include "base/arithmetic.h"
#include "base/plane.h"

static bool has_data(const bmatch_plane *mask, int left, int top, int side)
{
    for (int y = top; y < bm_min(top + side, mask->height); y++)
        for (int x = left; x < bm_min(left + side, mask->width); x++)
            if (BM_ROW(const uint8_t, mask, y)[x])
                return true;
    return false;
}

void cli_mask_vectors(const bmatch_plane *mask, int side, const bmatch_plane *vectors)
{
    for (int y = 0; mask && y < vectors->height; y++) {
        float *vector = BM_ROW(float, vectors, y);
        for (int x = 0; x < vectors->width; x++, vector += 2)
            if (!has_data(mask, x * side, y * side, side))
                vector[0] = vector[1] = NAN;
    }
}

/* False outside the frame. */
static bool is_masked(const bmatch_plane *mask, int x, int y)
{
    return mask && x >= 0 && y >= 0 && x < mask->width && y < mask->height &&
           !BM_ROW(const uint8_t, mask, y)[x];
}

void cli_mask_status(const bmatch_plane *const masks[2], const bmatch_plane *flow,
                     const bmatch_plane *status)
{
    for (int y = 0; (masks[0] || masks[1]) && y < status->height; y++) {
        const float *vector = BM_ROW(const float, flow, y);
        uint8_t *row = BM_ROW(uint8_t, status, y);
        for (int x = 0; x < status->width; x++, vector += 2) {
            if (is_masked(masks[0], x, y))
                row[x] = BMATCH_PIXEL_MASKED;
            else if (is_masked(masks[1], x + (int)lroundf(vector[0]), y + (int)lroundf(vector[1])))
                row[x] = BMATCH_PIXEL_OUT_OF_VIEW;
        }
    }
}
