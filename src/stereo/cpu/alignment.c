/* ALIGNMENT: a serial fit to some two hundred landmarks, as one tile. */
#include "stereo/cpu/kernels.h"
#include "stereo/setup/survey.h"

void bm_setup_alignment(bm_survey *survey, int tile, void *scratch)
{
    (void)tile;
    (void)scratch;
    survey->fit = bm_fit_rows(survey);
}
