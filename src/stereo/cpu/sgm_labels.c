/* Which disparities an SGM tile searches: its shear and its labels. */
#include "stereo/cpu/sgm_sweep.h"

static int choose_shear(const bm_tile *tile)
{
    uint8_t counts[2 * BM_MAX_SHEAR + 1] = {0};
    for (int i = 0; i < BM_SHEAR_SAMPLES; i++)
        counts[bm_shear_sample(tile->level, tile->x, tile->y, i) + BM_MAX_SHEAR]++;
    int median = 0;
    for (int seen = counts[0]; seen < BM_SHEAR_SAMPLES / 2;)
        seen += counts[++median];
    return bm_shear_of(median - BM_MAX_SHEAR);
}

/* Each coarse value serves 2x2 pixels. */
PRIMITIVE void store_prior(uint8_t *at, vec priors, int lift)
{
    vec labels = sub_16(priors, splat_16(lift));
    store(at, or_bits(and_bits(labels, splat_16(255)), shl_16(labels, 8)));
}

static void take_priors(bm_tile *tile, uint8_t *chosen)
{
    const bm_stereo_level *level = tile->level;
    int columns = (tile->width + 1) / 2 + BM_SGM_APRON;
    int rows = (tile->height + 1) / 2 + BM_SGM_APRON;
    int shift = level->coarser.fraction_bits - 1;
    vec half = splat_16(1 << shift >> 1);
    vec origin = splat_16(bm_prior_of(level, 0));
    for (int j = 0; j < rows; j++) {
        const int16_t *coarse =
            CLAMPED_ROW(int16_t, &level->coarser.values, (tile->y - BM_SGM_APRON) / 2 + j) +
            (tile->x - BM_SGM_APRON) / 2;
        int lifts[2] = {bm_lift(tile->shear, 2 * j - BM_SGM_APRON),
                        bm_lift(tile->shear, 2 * j + 1 - BM_SGM_APRON)};
        int16_t priors[BM_LINE];
        for (int i = 0; i < columns; i += LANES_16) {
            vec prior = add_16(shr_u16(add_16(load(coarse + i), half), shift), origin);
            store(priors + i, prior);
            store_prior(tile->prior + 2 * j * BM_PRIOR_STRIDE + 2 * i, prior, lifts[0]);
            store_prior(tile->prior + (2 * j + 1) * BM_PRIOR_STRIDE + 2 * i, prior, lifts[1]);
        }
        for (int i = bm_first_label_sample(j); i < columns; i += BM_LABEL_SAMPLE_STEP)
            chosen[priors[i] - lifts[0]] = 1;
    }
}

static void take_votes(const bm_tile *tile, uint8_t *chosen)
{
    const bmatch_plane *votes = &tile->level->votes;
    int left = bm_max(tile->x - BM_SGM_APRON, 0) / BM_PROBE_CELL_WIDTH;
    int top = bm_max(tile->y - BM_SGM_APRON, 0) / BM_PROBE_CELL_HEIGHT;
    int right = bm_divide_up(tile->x + tile->width + BM_SGM_APRON, BM_PROBE_CELL_WIDTH);
    int bottom = bm_divide_up(tile->y + tile->height + BM_SGM_APRON, BM_PROBE_CELL_HEIGHT);
    right = bm_min(right, votes->width);
    bottom = bm_min(bottom, votes->height);
    chosen[-BM_LABEL_MARGIN] = 1; /* stands for no vote, so that the common case takes no branch */
    for (int y = top; y < bottom; y++) {
        const int16_t *row = BM_ROW(int16_t, votes, y);
        int origin = tile->level->matched.range.min + bm_vote_lift(tile->shear, tile->y, y);
        for (int x = left; x < right; x++) {
            int label = row[x] == BM_NO_VOTE ? -BM_LABEL_MARGIN : row[x] - origin;
            if (!chosen[label] && bm_agreeing_cells(votes, x, y) > 0)
                chosen[label] = 1;
        }
    }
}

void choose_labels(bm_tile *tile)
{
    const bm_stereo_level *level = tile->level;
    int length = bm_range_length(level->matched.range);
    uint8_t *chosen = tile->chosen + BM_LABEL_MARGIN;
    memset(tile->chosen, !level->coarser.values.data, (size_t)length + 2 * BM_LABEL_MARGIN);
    tile->shear = bm_may_shear(level) ? choose_shear(tile) : 0;
    if (level->coarser.values.data)
        take_priors(tile, chosen);
    if (level->votes.data)
        take_votes(tile, chosen);

    int count = 0;
    int beyond = tile->shear ? BM_MAX_LIFT : 0;
    tile->run_count = 0;
    for (int label = -beyond; label < length + beyond; label++) {
        if (!(chosen[label - 1] | chosen[label] | chosen[label + 1]))
            continue;
        tile->run_count += count == 0 || tile->labels[count - 1] != label - 1;
        tile->label_bytes[count] = (uint32_t)(label & 255) * 0x01010101U;
        tile->labels[count++] = label;
        tile->run_ends[tile->run_count - 1] = count;
    }
    tile->label_count = count;
}
