/* Where a level's planes lie, for every back end. This is the one place where memory is reused. */
#include "stereo/pipeline.h"

bool bm_stereo_level_is_probed(const bm_stereo_job *job, int index)
{
    return index >= bm_finest_index(&job->settings) && index + 1 < job->level_count &&
           bm_range_length(job->levels[index].matched.range) <= BM_MAX_PROBED_RANGE;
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
    bool smooth = level->settings.method == BM_SGM;
    level->median = smooth ? first : second;
    level->result = second;
}

static bmatch_plane take_cell_plane(bm_layout *layout, const bm_stereo_level *level,
                                    const bm_stereo_storage *storage, int items)
{
    return bm_take_plane(layout, BMATCH_U16, bm_cells_across(level), bm_cells_down(level) * items,
                         storage->map_padding, 0);
}

static void take_pooled_cells(bm_layout *layout, bm_stereo_level *level,
                              const bm_stereo_storage *storage)
{
    bm_cells *cells = &level->cells;
    cells->cues = take_cell_plane(layout, level, storage, BM_CUES);
    cells->ratings = take_cell_plane(layout, level, storage, BM_RATINGS);
    bm_facet_fit fit = {.columns = bm_cells_across(level), .rows = bm_cells_down(level)};
    bm_take_facet_planes(layout, &fit);
    cells->row_moments = fit.row_moments;
    cells->facets = fit.facets;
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
    /* The confidence is written once the costs have been checked and pooled. */
    level->certainty = level->confidence = level->cost;
    if (bm_has_cells(&level->settings)) {
        level->certainty = take_map(&after_match, level, storage, BMATCH_U8);
        take_pooled_cells(&after_match, level, storage);
    }
    if (after_match.used > layout->used)
        layout->used = after_match.used;
}

/* The cells take their luma from the first view's half, so with them the top level has one too. */
static void take_halves(bm_layout *layout, bm_stereo_level *level, bool top,
                        const bm_stereo_storage *storage)
{
    int halved_views = top ? bm_has_cells(&level->settings) : 2;
    for (int i = 0; i < halved_views; i++)
        level->views[i].half =
            bm_take_plane(layout, BMATCH_U16, bm_at_level(level->width, 1),
                          bm_at_level(level->height, 1), storage->map_padding, 0);
}

static void take_matched_level(bm_layout *layout, bm_stereo_level *level, bool probed,
                               const bm_stereo_storage *storage)
{
    for (int i = 0; i < 2; i++)
        level->views[i].usable = storage->take_usable(layout, level, &level->views[i]);
    if (level->settings.method == BM_SGM)
        level->views[0].guide = storage->take_guide(layout, level);
    level->matched.values = take_map(layout, level, storage, BMATCH_U16);
    level->cost = take_map(layout, level, storage, BMATCH_U8);
    level->margin = take_map(layout, level, storage, BMATCH_U8);
    take_features_and_maps(layout, level, storage);
    if (probed)
        level->votes = bm_take_votes(layout, level->width, level->height, storage->map_padding);
    if (!bm_has_cells(&level->settings))
        return;
    for (int i = 0; i < 2; i++)
        level->cells.activity[i] = take_cell_plane(layout, level, storage, 1);
    level->cells.noise = bm_take_plane(layout, BMATCH_U32, BM_NOISE_SUMS, 1, 0, 0);
}

static void take_upsampled_level(bm_layout *layout, bm_stereo_level *level,
                                 const bm_stereo_storage *storage)
{
    level->result = take_map(layout, level, storage, BMATCH_U16);
    level->state = take_map(layout, level, storage, BMATCH_U8);
    level->confidence = take_map(layout, level, storage, BMATCH_U8);
}

static void link_levels(bm_stereo_level *level, bm_stereo_level *coarser)
{
    for (int view = 0; view < 2; view++)
        coarser->views[view].source.image = level->views[view].half;
    level->coarser = coarser->matched;
    level->coarser.values = coarser->result;
    level->coarser_cells = coarser->cells;
    level->coarser_guide = coarser->views[0].guide;
    level->coarser_state = coarser->state;
    level->coarser_confidence = coarser->confidence;
}

void bm_take_stereo_planes(bm_layout *layout, bm_stereo_job *job, const bm_stereo_storage *storage)
{
    for (int i = 0; i < job->level_count; i++) {
        bm_stereo_level *level = &job->levels[i];
        take_halves(layout, level, i + 1 == job->level_count, storage);
        if (i < bm_finest_index(&job->settings))
            take_upsampled_level(layout, level, storage);
        else
            take_matched_level(layout, level, bm_stereo_level_is_probed(job, i), storage);
    }
    for (int i = 0; i + 1 < job->level_count; i++)
        link_levels(&job->levels[i], &job->levels[i + 1]);
}

bmatch_plane bm_take_votes(bm_layout *layout, int width, int height, int padding)
{
    return bm_take_plane(layout, BMATCH_U16, bm_divide_up(width, BM_PROBE_CELL_WIDTH),
                         bm_divide_up(height, BM_PROBE_CELL_HEIGHT), padding, 0);
}
