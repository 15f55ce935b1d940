/* Finds patches of the first view in the second, without assuming that rows correspond. */
#include <math.h>

#include "base/tiles.h"
#include "stereo/setup/survey.h"

enum {
    WANTED_LANDMARKS = 200,
    FAR_LANDMARKS = 48, /* for the costly search over much of the height */
    LEAST_SPACING = 6,
    LEAST_TEXTURE = 48, /* a patch's summed distance from the flat feature */
    FLAT_FEATURE = 4 * BM_STEREO_TEXTURE_CLIP,
    MAX_MOVES = 3,
    LANDMARKS_PER_TILE = 4
};

static const double least_correlation = 0.7;

typedef struct search {
    bm_survey *survey;
    int level;
    int rows; /* searched above and below */
    int across, down;
    bmatch_plane features[2];
} search;

/* The four differences of the texture word add up to a Laplacian, which sees both directions. */
static void add_planes(const bm_view_planes *view)
{
    for (int y = 0; y < view->features.height; y++) {
        uint64_t *row = BM_ROW(uint64_t, &view->features, y); /* the bytes are too small to carry */
        ptrdiff_t step = view->plane_step / 8;
        for (int x = 0; x < bm_divide_up(view->features.width, 8); x++)
            row[x] += row[x + step] + row[x + 2 * step] + row[x + 3 * step];
    }
}

static void describe_level(search *job)
{
    bm_layout layout = {(uintptr_t)job->survey->workspace, 0};
    bm_view_planes views[2];
    for (int i = 0; i < 2; i++) {
        views[i] = (bm_view_planes){.source = bm_survey_source(job->survey, job->level, i)};
        bm_take_survey_features(&layout, &views[i], BM_TEXTURE);
        job->features[i] = views[i].features;
    }
    bm_describe_views(job->survey, views, 2);
    add_planes(&views[0]);
    add_planes(&views[1]);
}

static bool is_textured(const bmatch_plane *features, int x, int y)
{
    int texture = 0;
    for (int j = 0; j < BM_PATCH; j++)
        for (int i = 0; i < BM_PATCH; i++)
            texture += bm_abs(BM_ROW(uint8_t, features, y + j)[x + i] - FLAT_FEATURE);
    return texture >= LEAST_TEXTURE;
}

static int whole_move(float shift) { return (shift > 0.6F) - (shift < -0.6F); }

/* Moves the second patch by whole pixels until what is left is a fraction. */
static bool settle(const bm_survey *survey, int level, int x[2], int y[2], bm_patch_shift *shift)
{
    bool masked = survey->sources[0].masked || survey->sources[1].masked;
    for (int moves = 0;; moves++) {
        *shift = survey->kernels->fit_patch(survey->luma[level], x, y, masked);
        if (shift->correlation == 0 || moves == MAX_MOVES ||
            (whole_move(shift->dx) == 0 && whole_move(shift->dy) == 0))
            return shift->correlation > 0 && fabsf(shift->dx) < 1 && fabsf(shift->dy) < 1;
        x[1] += whole_move(shift->dx);
        y[1] += whole_move(shift->dy);
    }
}

/* From the patches' centres on the searched level down to the finest. */
static void follow(const search *job, int x[2], int y[2], bm_landmark *landmark)
{
    int level = job->level;
    bm_patch_shift shift;
    for (;; level--) {
        if (!settle(job->survey, level, x, y, &shift))
            return;
        if (level <= job->survey->finest)
            break;
        x[0] *= 2;
        y[0] *= 2;
        x[1] = 2 * x[1] + (int)floorf(2 * shift.dx + 0.5F);
        y[1] = 2 * y[1] + (int)floorf(2 * shift.dy + 0.5F);
    }
    if (shift.correlation < least_correlation)
        return;
    double scale = 1 << level;
    *landmark = (bm_landmark){.outcome = BM_LANDMARK_FOUND,
                              .x = scale * x[0],
                              .y = scale * y[0],
                              .disparity = scale * (x[0] - x[1] - (double)shift.dx),
                              .drop = scale * (y[1] - y[0] + (double)shift.dy),
                              .drop_variance = scale * scale * shift.dy_variance};
}

static void find_landmark(const search *job, int index, void *scratch)
{
    bm_landmark *landmark = &job->survey->landmarks[index];
    int last_x = job->features[0].width - BM_PATCH;
    int last_y = job->features[0].height - BM_PATCH;
    int x = (2 * (index % job->across) + 1) * last_x / (2 * job->across);
    int y = (2 * (index / job->across) + 1) * last_y / (2 * job->down);
    *landmark = (bm_landmark){.outcome = BM_LANDMARK_FLAT};
    if (!is_textured(&job->features[0], x, y))
        return;
    landmark->outcome = BM_LANDMARK_LOST;
    int reach = bm_max(job->features[0].width / 2, 128 >> job->level);
    bm_range xs = {bm_max(x - reach, 0), bm_min(x + reach, last_x)};
    bm_range ys = {bm_max(y - job->rows, 0), bm_min(y + job->rows, last_y)};
    bm_patch_match match = job->survey->kernels->find_patch(job->features, x, y, xs, ys, scratch);
    if (10 * (match.cost + 4) < 9 * match.rival_cost)
        follow(job, (int[2]){x + BM_PATCH / 2, match.x + BM_PATCH / 2},
               (int[2]){y + BM_PATCH / 2, match.y + BM_PATCH / 2}, landmark);
}

static void find_some_landmarks(void *argument, int tile, int worker)
{
    const search *job = argument;
    int end = bm_min((tile + 1) * LANDMARKS_PER_TILE, job->survey->landmark_count);
    for (int index = tile * LANDMARKS_PER_TILE; index < end; index++)
        find_landmark(job, index, bm_survey_scratch(job->survey, worker));
}

/* True if enough of the textured patches were found. */
static bool search_level(bm_survey *survey, int level, int rows, int wanted)
{
    if (level < survey->finest)
        bm_survey_all_levels(survey);
    search job = {.survey = survey, .level = level, .rows = rows};
    describe_level(&job);
    int width = job.features[0].width - BM_PATCH + 1;
    int height = job.features[0].height - BM_PATCH + 1;
    double spacing = fmax(sqrt((double)width * height / wanted), LEAST_SPACING);
    job.down = bm_clamp((int)(height / spacing + 0.5), 1, wanted);
    job.across = bm_clamp((int)(width / spacing + 0.5), 1, BM_MAX_LANDMARKS / job.down);
    survey->landmark_count = job.across * job.down;
    bm_run_tiles(survey->threads, bm_divide_up(survey->landmark_count, LANDMARKS_PER_TILE),
                 find_some_landmarks, &job);

    survey->textured_count = survey->found_count = 0;
    for (int i = 0; i < survey->landmark_count; i++) {
        survey->textured_count += survey->landmarks[i].outcome != BM_LANDMARK_FLAT;
        survey->found_count += survey->landmarks[i].outcome == BM_LANDMARK_FOUND;
    }
    return survey->found_count > 0 && 5 * survey->found_count >= survey->textured_count;
}

static int near_rows(const bm_survey *survey, int level)
{
    return bm_divide_up(bm_correctable_rows(survey), 1 << level);
}

/* Fine grain may leave nothing to match on a small copy, so a search that fails is tried again on
 * larger ones; and then far above and below, to tell unrectified views from unrelated ones. If
 * that fails too, the best of the ordinary searches stands. */
void bm_find_landmarks(bm_survey *survey)
{
    survey->landmark_count = survey->textured_count = survey->found_count = 0;
    if (bm_min(survey->width, survey->height) < BM_FITTED_PATCH)
        return;
    int best_level = survey->top;
    int most_found = 0;
    for (int level = survey->top; level >= 0; level--) {
        if (search_level(survey, level, near_rows(survey, level), WANTED_LANDMARKS))
            return;
        best_level = survey->found_count > most_found ? level : best_level;
        most_found = bm_max(most_found, survey->found_count);
    }
    for (int level = survey->top; level >= survey->finest; level--)
        if (search_level(survey, level, survey->luma[level][0].height / 4, FAR_LANDMARKS))
            return;
    search_level(survey, best_level, near_rows(survey, best_level), WANTED_LANDMARKS);
}
