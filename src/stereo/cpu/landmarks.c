/* LANDMARKS: see setup/landmark_rules.h. A tile is one landmark. */
#include "stereo/cpu/kernels.h"

static bool is_textured(const bmatch_plane *features, bm_vector corner)
{
    int texture = 0;
    for (int j = 0; j < BM_PATCH; j++)
        for (int i = 0; i < BM_PATCH; i++)
            texture +=
                bm_abs(BM_ROW(uint8_t, features, corner.y + j)[corner.x + i] - BM_FLAT_LAPLACIAN);
    return texture >= BM_LEAST_PATCH_TEXTURE;
}

static void follow(const bm_survey *survey, bm_patch_track track, bm_landmark *landmark)
{
    const bool masked = survey->sources[0].masked || survey->sources[1].masked;
    bm_patch_shift shift;
    do {
        shift =
            bm_survey_kernels(survey)->fit_patch(survey->luma[track.level], track.centres, masked);
    } while (bm_follow_shift(&track, shift, survey->finest, landmark));
}

void bm_setup_landmarks(bm_survey *survey, int tile, void *scratch)
{
    const bmatch_plane features[2] = {survey->views[0].features, survey->views[1].features};
    const bm_patch_search search = bm_plan_patch_search(&survey->search, &features[0], tile);
    bm_landmark *landmark = &survey->landmarks[tile];
    *landmark = (bm_landmark){.outcome = BM_LANDMARK_FLAT};
    if (!search.in_view || !is_textured(&features[0], search.corner))
        return;
    const bm_patch_match match = bm_survey_kernels(survey)->find_patch(features, &search, scratch);
    landmark->outcome = BM_LANDMARK_LOST;
    landmark->rough =
        bm_vector_of(match.corner.x - search.corner.x, match.corner.y - search.corner.y);
    if (bm_is_worth_following(match))
        follow(survey, bm_start_track(survey->search.level, search.corner, match.corner), landmark);
}
