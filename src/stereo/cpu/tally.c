/* TALLY: see setup/vote_rules.h. Sums and maxima take their terms in any order; here they are one
 * tile. */
#include <string.h>

#include "stereo/cpu/kernels.h"

void bm_setup_tally(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    const bm_range searched = survey->probe.searched;
    const bmatch_plane votes = survey->probe.votes;
    memset(survey->bins, 0, (size_t)bm_range_length(searched) * sizeof *survey->bins);
    for (int y = 0; y < votes.height; y++) {
        for (int x = 0; x < votes.width; x++) {
            const bm_cell_tally cell = bm_tally_cell(&votes, x, y);
            if (!cell.pairs)
                continue;
            bm_vote_bin *bin = &survey->bins[cell.vote - searched.min];
            int64_t *seat = &bin->witnesses[cell.seat];
            *seat = cell.key > *seat ? cell.key : *seat;
            bin->pairs += cell.pairs;
        }
    }
}
