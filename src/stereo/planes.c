/* Where a level's planes lie, for every back end. This is the one place where memory is reused. */
#include "stereo/pipeline.h"

enum { MAX_PROBED_RANGE = 320 }; /* a longer range is left to the probe of a coarser level */

bool bm_stereo_level_is_probed(const bm_stereo_job *job, int index)
{
    return index + 1 < job->level_count &&
           bm_range_length(job->levels[index].matched.range) <= MAX_PROBED_RANGE;
}

static bmatch_plane take_map(bm_layout *layout, const bm_stereo_level *level,
                             const bm_stereo_storage *storage, int format)
{
    return bm_take_plane(layout, format, level->width, level->height, storage->map_padding, 0);
}

/* Each map is read last by the stage that writes the next, so two buffers serve in turn. */
static void take_maps(bm_layout *layout, bm_stereo_level *level, const bm_stereo_storage *storage)
{
    const bmatch_plane first = take_map(layout, level, storage, BMATCH_U16);
    const bmatch_plane second = take_map(layout, level, storage, BMATCH_U16);
    level->checked = level->filled = first;
    level->kept = level->weighted = second;
    level->median = level->settings.method == BM_SGM ? first : second;
}

/* Nothing reads the features once the level is matched, so what comes after takes their place. */
static void take_features_and_maps(bm_layout *layout, bm_stereo_level *level,
                                   const bm_stereo_storage *storage)
{
    bm_layout after_match = *layout;
    for (int i = 0; i < 2; i++)
        storage->take_features(layout, level, &level->views[i]);
    level->state = take_map(&after_match, level, storage, BMATCH_U8);
    if (!level->settings.raw)
        take_maps(&after_match, level, storage);
    if (after_match.used > layout->used)
        layout->used = after_match.used;
}

static void take_level(bm_layout *layout, bm_stereo_job *job, int index,
                       const bm_stereo_storage *storage)
{
    bm_stereo_level *level = &job->levels[index];
    for (int i = 0; i < 2; i++) {
        level->views[i].usable = storage->take_usable(layout, level, &level->views[i]);
        if (index + 1 < job->level_count)
            level->views[i].half = take_map(layout, level + 1, storage, BMATCH_U16);
    }
    if (level->settings.method == BM_SGM)
        level->views[0].guide = storage->take_guide(layout, level);
    take_features_and_maps(layout, level, storage);
    level->matched.values = take_map(layout, level, storage, BMATCH_U16);
    /* The left-right check reads the costs last, and the confidence is written after it. */
    level->cost = level->confidence = take_map(layout, level, storage, BMATCH_U8);
    level->margin = take_map(layout, level, storage, BMATCH_U8);
    if (bm_stereo_level_is_probed(job, index))
        level->votes = bm_take_votes(layout, level->width, level->height, storage->map_padding);
}

void bm_take_stereo_planes(bm_layout *layout, bm_stereo_job *job, const bm_stereo_storage *storage)
{
    for (int i = 0; i < job->level_count; i++)
        take_level(layout, job, i, storage);
    for (int i = 0; i + 1 < job->level_count; i++) {
        bm_stereo_level *level = &job->levels[i];
        bm_stereo_level *coarser = &job->levels[i + 1];
        level->coarser = coarser->matched;
        level->coarser.values = coarser->filled;
        for (int view = 0; view < 2; view++)
            coarser->views[view].source.image = level->views[view].half;
    }
}

bmatch_plane bm_take_votes(bm_layout *layout, int width, int height, int padding)
{
    return bm_take_plane(layout, BMATCH_U16, bm_divide_up(width, BM_PROBE_CELL_WIDTH),
                         bm_divide_up(height, BM_PROBE_CELL_HEIGHT), padding, 0);
}
