/* Which disparities an SGM tile searches. */
#include "stereo/cpu/sgm_sweep.h"

/* A prior may lie one outside the range, and a mark's neighbours are read. */
enum { CHOSEN_MARGIN = 4 };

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
        int16_t priors[BM_LINE];
        for (int i = 0; i < columns; i += LANES_16) {
            vec prior = add_16(shr_u16(add_16(load(coarse + i), half), shift), origin);
            store(priors + i, prior);
            vec twice = or_bits(and_bits(prior, splat_16(255)), shl_16(prior, 8));
            store(tile->prior + 2 * j * BM_PRIOR_STRIDE + 2 * i, twice);
            store(tile->prior + (2 * j + 1) * BM_PRIOR_STRIDE + 2 * i, twice);
        }
        for (int i = 0; i < columns; i++)
            chosen[priors[i]] = 1;
    }
}

static void take_votes(const bm_tile *tile, uint8_t *chosen)
{
    const bmatch_plane *votes = &tile->level->votes;
    int least = tile->level->matched.range.min;
    int left = bm_max(tile->x - BM_SGM_APRON, 0) / BM_PROBE_CELL_WIDTH;
    int top = bm_max(tile->y - BM_SGM_APRON, 0) / BM_PROBE_CELL_HEIGHT;
    int right = bm_divide_up(tile->x + tile->width + BM_SGM_APRON, BM_PROBE_CELL_WIDTH);
    int bottom = bm_divide_up(tile->y + tile->height + BM_SGM_APRON, BM_PROBE_CELL_HEIGHT);
    right = bm_min(right, votes->width);
    bottom = bm_min(bottom, votes->height);
    chosen[-CHOSEN_MARGIN] = 1; /* stands for no vote, so that the common case takes no branch */
    for (int y = top; y < bottom; y++) {
        const int16_t *row = BM_ROW(int16_t, votes, y);
        for (int x = left; x < right; x++) {
            int label = row[x] == BM_NO_VOTE ? -CHOSEN_MARGIN : row[x] - least;
            if (!chosen[label] && bm_agreeing_cells(votes, x, y) > 0)
                chosen[label] = 1;
        }
    }
}

void choose_labels(bm_tile *tile)
{
    const bm_stereo_level *level = tile->level;
    int length = bm_range_length(level->matched.range);
    uint8_t *chosen = tile->chosen + CHOSEN_MARGIN;
    memset(tile->chosen, !level->coarser.values.data, (size_t)length + 2 * CHOSEN_MARGIN);
    if (level->coarser.values.data)
        take_priors(tile, chosen);
    if (level->votes.data)
        take_votes(tile, chosen);

    int count = 0;
    tile->run_count = 0;
    for (int label = 0; label < length; label++) {
        if (!(chosen[label - 1] | chosen[label] | chosen[label + 1]))
            continue;
        tile->run_count += count == 0 || tile->labels[count - 1] != label - 1;
        tile->label_bytes[count] = (uint32_t)(label & 255) * 0x01010101U;
        tile->labels[count++] = label;
        tile->run_ends[tile->run_count - 1] = count;
    }
    tile->label_count = count;
}
