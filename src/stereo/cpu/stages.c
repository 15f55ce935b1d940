#include "stereo/cpu/stages.h"

/* Even tiles are the first view's strips, odd ones the second's. */
static void describe(const bm_stereo_level *level, int tile, void *scratch)
{
    BM_PER_ISA(bm_describe_view)(&level->views[tile % 2], tile / 2, scratch);
}

static void probe(const bm_stereo_level *level, int row, void *scratch)
{
    const bmatch_plane features[2] = {level->views[0].features, level->views[1].features};
    BM_PER_ISA(bm_probe_cells)(features, level->matched.range, false, &level->votes, row, scratch);
}

const bm_stereo_kernel_table BM_PER_ISA(bm_stereo_kernels) = {
    .stages =
        {
            [BM_STEREO_DESCRIBE] = describe,
            [BM_STEREO_PROBE] = probe,
            [BM_STEREO_SGM] = BM_PER_ISA(bm_stereo_sgm),
            [BM_STEREO_BLOCK] = BM_PER_ISA(bm_stereo_block),
            [BM_STEREO_LEFT_RIGHT_CHECK] = BM_PER_ISA(bm_stereo_left_right_check),
            [BM_STEREO_SPECKLE] = BM_PER_ISA(bm_stereo_speckle),
            [BM_STEREO_FILL] = BM_PER_ISA(bm_stereo_fill),
            [BM_STEREO_WEIGHTED_MEDIAN] = BM_PER_ISA(bm_stereo_weighted_median),
            [BM_STEREO_MEDIAN] = BM_PER_ISA(bm_stereo_median),
            [BM_STEREO_FINISH] = BM_PER_ISA(bm_stereo_finish),
        },
    .describe = BM_PER_ISA(bm_describe_view),
    .probe = BM_PER_ISA(bm_probe_cells),
    .find_patch = BM_PER_ISA(bm_find_patch),
    .fit_patch = BM_PER_ISA(bm_fit_patch),
};
