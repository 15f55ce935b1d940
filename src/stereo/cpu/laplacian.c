/* LAPLACIAN: the four differences of the texture word add up to a Laplacian, which sees both
 * directions in one plane. A tile is a view. */
#include "stereo/cpu/kernels.h"

static_assert(2 * BM_MAX_TEXTURE_DIFFERENCE <= 15, "sixteen sums share a word, and none carries");

void bm_setup_laplacian(bm_survey *survey, int tile, void *scratch)
{
    (void)scratch;
    const bmatch_plane features = survey->views[tile].features;
    const ptrdiff_t step = survey->views[tile].plane_step / 8;
    const uint64_t low_nibbles = 0x0f0f0f0f0f0f0f0f;
    for (int y = 0; y < features.height; y++) {
        uint64_t *row = BM_ROW(uint64_t, &features, y);
        for (int x = 0; x < bm_divide_up(features.width, 8); x++) {
            const uint64_t pairs = row[x] + row[x + step];
            row[x] = (pairs & low_nibbles) + (pairs >> 4 & low_nibbles);
        }
    }
}
