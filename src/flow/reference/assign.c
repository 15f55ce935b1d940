/* ASSIGN, naively: each pixel lists its cell's candidates, and samples every tap afresh. */
#include "flow/field_rules.h"
#include "flow/reference/stages.h"

/* (column, row) is the cell's first node. */
static int list_candidates(float_vector *list, const float_stage *stage, int column, int row)
{
    static const bm_vector places[BM_NEAR_NODES] = {{0, 0},  {1, 0},  {0, 1},  {1, 1},
                                                    {0, -1}, {1, -1}, {-1, 0}, {2, 0},
                                                    {-1, 1}, {2, 1},  {0, 2},  {1, 2}};
    int count = 0;
    for (int i = 0; i < BM_NEAR_NODES && count < BM_MOST_CANDIDATES; i++) {
        const float_vector v = latest_at(stage, column + places[i].x, row + places[i].y);
        bool differs = true;
        for (int j = 0; j < count; j++)
            differs &= distance(v, list[j]) > BM_SETTLE_TOLERANCE;
        if (differs)
            list[count++] = v;
    }
    return count;
}

static double cost_at(const bm_float_frame texture[2], int x, int y, float_vector pixels)
{
    const int left = x + (int)floor(pixels.x), top = y + (int)floor(pixels.y);
    const double right = x + pixels.x - left, down = y + pixels.y - top;
    double sampled[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        const double weight = (corner % 2 ? right : 1 - right) * (corner / 2 ? down : 1 - down);
        const float *word = pixel_at(&texture[1], left + corner % 2, top + corner / 2);
        for (int i = 0; i < 4; i++)
            sampled[i] += weight * (double)word[i];
    }
    double sad = 0;
    for (int i = 0; i < 4; i++)
        sad += fabs((double)value_at(&texture[0], x, y, i) - rounded(sampled[i]));
    return fmin(sad, BM_MOST_PIXEL_COST);
}

static double score_at(const bm_float_flow_level *level, int x, int y, float_vector v)
{
    const float_vector pixels = scaled(in_units(v, NODE_UNIT / 8.0), 1.0 / 8);
    double score = 0;
    for (int j = y - BM_SUPPORT_SPACING; j <= y + BM_SUPPORT_SPACING; j += BM_SUPPORT_SPACING) {
        for (int i = x - BM_SUPPORT_SPACING; i <= x + BM_SUPPORT_SPACING; i += BM_SUPPORT_SPACING) {
            const double unlike = fabs(grey_at(level->luma, i, j) - grey_at(level->luma, x, y));
            score += fmax(BM_FULL_SUPPORT - floor(unlike / 2), 1) *
                     cost_at(level->texture, i, j, pixels);
        }
    }
    return score;
}

void bm_float_flow_assign(const float_stage *stage, int x, int y)
{
    float_vector list[BM_MOST_CANDIDATES];
    const int count = list_candidates(list, stage, x / BM_ASSIGN_CELL * 2, y / BM_ASSIGN_CELL * 2);
    float_vector winner = list[0];
    double least = INFINITY;
    for (int i = 0; i < count && count > 1; i++) {
        const double score = score_at(stage->level, x, y, list[i]);
        if (score < least) {
            least = score;
            winner = list[i];
        }
    }
    const float_vector own = latest_at(stage, x / BM_NODE_SPACING, y / BM_NODE_SPACING);
    const float_vector v = distance(own, winner) <= BM_SETTLE_TOLERANCE ? own : winner;
    put_vector(&stage->flow->next_field, x, y, scaled(v, (double)FIELD_UNIT / NODE_UNIT));
}
