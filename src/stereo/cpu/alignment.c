/* ALIGNMENT: a serial fit to some two hundred landmarks, as one tile. */
#include "stereo/cpu/kernels.h"

void bm_setup_alignment(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    survey->fit = bm_fit_rows(survey, bm_survey_kernels(survey)->sum_rows);
}
