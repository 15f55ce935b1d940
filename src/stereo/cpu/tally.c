/* TALLY: counts each disparity's pairs of agreeing cells, and keeps a few as witnesses. A pair
 * competes for one of the bin's places, so that the witnesses are different pairs. Sums and maxima
 * take their terms in any order; here they are one tile. */
#include <string.h>

#include "stereo/cpu/kernels.h"

void bm_setup_tally(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    const bm_range searched = survey->probe.searched;
    const bmatch_plane *votes = &survey->probe.votes;
    memset(survey->bins, 0, (size_t)bm_range_length(searched) * sizeof *survey->bins);
    for (int y = 0; y < votes->height; y++) {
        const int16_t *row = BM_ROW(int16_t, votes, y);
        for (int x = 0; x < votes->width; x++) {
            if (row[x] == BM_NO_VOTE)
                continue;
            bool wide = x + 1 < votes->width && bm_abs(row[x + 1] - row[x]) <= 1;
            bool tall =
                y + 1 < votes->height && bm_abs(BM_ROW(int16_t, votes, y + 1)[x] - row[x]) <= 1;
            if (!wide && !tall)
                continue;
            bm_vote_bin *bin = &survey->bins[row[x] - searched.min];
            int64_t *place = &bin->witnesses[(x + 2 * y + y / 2) % BM_WITNESSES];
            int64_t key = bm_witness_key((bm_witness){bm_agreeing_cells(votes, x, y), !wide, x, y});
            *place = key > *place ? key : *place;
            bin->pairs += wide + tall;
        }
    }
}
