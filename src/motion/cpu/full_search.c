/* The exhaustive search. Blocks that fit side by side in a vector are matched as one team.
 *
 * A few likely vectors are tried first. Of the rest, only those are measured whose lower bound
 * does not rule them out for the whole team. So the order changes the time, never the result. */
#include "motion/cpu/lower_bounds.h"
#include "motion/cpu/window.h"

/* Candidates are sifted a patch at a time: a bit for each, a word for each row. */
enum { PATCH_WIDTH = 64, PATCH_HEIGHT = 8, MOST_TEAM_ROWS = 16 };

enum { USUAL_WIDTH = 32 }; /* what is sifted of a row at the default radius */

typedef struct team {
    const bm_motion_job *job;
    const cell_sums *sums;
    bm_area area;        /* of the first block */
    int count;           /* of blocks */
    int lanes;           /* 32-bit lanes that each block has of a vector; 0 for a lone block */
    bm_vector low, high; /* the candidates, in pixels */
    bm_vector best[LANES_32];
    int32_t least[LANES_32]; /* block i's cost is at i * lanes; other lanes hold -1 */
    block_cells cells[LANES_32];
    bm_window window; /* of a lone block */
} team;

typedef struct patch {
    bm_area area;
    uint64_t alive[PATCH_HEIGHT];
} patch;

static void offer(team *team, int block, bm_vector v, int32_t cost)
{
    int32_t *least = &team->least[block * team->lanes];
    if (cost < *least || (cost == *least && bm_precedes(v, team->best[block]))) {
        *least = cost;
        team->best[block] = v;
    }
}

/* From a sum for each word to each block's, in the first of its lanes. */
PRIMITIVE vec gather_pairs(vec pairs, int lanes)
{
    return lanes == 4 ? add_32(pairs, zip_high_64(pairs, pairs)) : pairs;
}
PRIMITIVE vec gather_lanes(vec words, int lanes)
{
    return lanes == 1 ? words : gather_pairs(add_pairs_32(words), lanes);
}

/* Each block's SAD, or a close lower bound on its SSD. */
PRIMITIVE vec team_costs(const vec *a, const uint8_t *b, ptrdiff_t stride, int cost, int lanes,
                         int rows)
{
    vec sum = zeros();
#pragma GCC unroll 16
    for (int y = 0; y < MOST_TEAM_ROWS; y++, b += stride) {
        if (y >= rows)
            break;
        if (cost == BM_SSD)
            sum = add_rough_squares(a[y], load(b), sum);
        else if (lanes == 1)
            sum = vabsdiff4_add(a[y], load(b), sum);
        else
            sum = vabsdiff4_add_pairs(a[y], load(b), sum);
    }
    return cost == BM_SAD ? gather_pairs(sum, lanes)
                          : gather_lanes(rough_squares_of_words(sum), lanes);
}

/* Kept apart, or the compiler would hold all rows of B in registers for this rare case. */
__attribute__((noinline)) static vec team_ssd(const team *team, const uint8_t *b)
{
    const bmatch_plane *frames = team->job->features;
    const uint8_t *a = pixel_at(&frames[0], team->area.x, team->area.y);
    vec sum = zeros();
    for (int y = 0; y < team->area.height; y++)
        sum = add_cost(BM_SSD, load(a + y * frames[0].stride), load(b + y * frames[1].stride), sum);
    return gather_lanes(sum, team->lanes);
}

/* Only blocks whose cost is under `limits` can gain. */
PRIMITIVE void offer_all(team *team, bm_vector v, vec costs, vec limits, int lanes)
{
    int32_t values[LANES_32];
    store(values, costs);
    for (uint64_t good = mask_bits_32(less_s32(costs, limits)); good; good &= good - 1) {
        int lane = __builtin_ctzll(good);
        offer(team, lane / lanes, v, values[lane]);
    }
}

PRIMITIVE void match_team(team *team, const patch *patch, int cost, int lanes, int rows)
{
    const bmatch_plane *frames = team->job->features;
    const ptrdiff_t stride = frames[1].stride;
    const int size = bm_pixel_size(frames[1].format);
    const uint8_t *own = pixel_at(&frames[0], team->area.x, team->area.y);
    vec a[MOST_TEAM_ROWS];
#pragma GCC unroll 16
    for (int y = 0; y < MOST_TEAM_ROWS; y++)
        a[y] = load(own + y * stride);
    vec limits = add_32(load(team->least), splat_32(1));
    const uint8_t *first =
        pixel_at(&frames[1], team->area.x + patch->area.x, team->area.y + patch->area.y);
    for (int y = 0; y < patch->area.height; y++, first += stride) {
        for (uint64_t alive = patch->alive[y]; alive; alive &= alive - 1) {
            const int x = __builtin_ctzll(alive);
            vec costs = team_costs(a, first + x * size, stride, cost, lanes, rows);
            if (__builtin_expect(!mask_bits_32(less_s32(costs, limits)), true))
                continue;
            if (cost == BM_SSD)
                costs = team_ssd(team, first + x * size);
            offer_all(team, bm_vector_of(patch->area.x + x, patch->area.y + y), costs, limits,
                      lanes);
            limits = min_s32(limits, add_32(costs, splat_32(1)));
        }
    }
}

static void match_lone_block(team *team, const patch *patch)
{
    for (int row = 0; row < patch->area.height; row++) {
        for (uint64_t alive = patch->alive[row]; alive; alive &= alive - 1) {
            bm_vector v = {patch->area.x + __builtin_ctzll(alive), patch->area.y + row};
            bm_position at = {team->area.x + v.x, team->area.y + v.y, 0, 0};
            offer(team, 0, v, (int32_t)team->window.cost(&team->window, at));
        }
    }
}

PRIMITIVE void match_by_shape(team *team, const patch *patch, int cost)
{
    int rows = team->area.height;
    if (team->lanes == 4 && rows == 16)
        match_team(team, patch, cost, 4, 16);
    else if (team->lanes == 2 && rows == 8)
        match_team(team, patch, cost, 2, 8);
    else if (team->lanes == 1 && rows == 4)
        match_team(team, patch, cost, 1, 4);
    else
        match_team(team, patch, cost, team->lanes, rows);
}

static void match_patch(team *team, const patch *patch)
{
    if (!team->lanes)
        match_lone_block(team, patch);
    else if (team->job->cost == BM_SAD)
        match_by_shape(team, patch, BM_SAD);
    else
        match_by_shape(team, patch, BM_SSD);
}

/* Revives the first `width` candidates of each row where they might beat the block's best. */
PRIMITIVE void sift_block(const team *team, int block, patch *patch, int width, int cost, int cell,
                          int columns, int pairs)
{
    const cell_sums *sums = team->sums;
    const ptrdiff_t stride = sums->stride;
    const uint32_t *from = sums->words + (team->area.y + patch->area.y + cell - sums->y) * stride +
                           (team->area.x + block * team->area.width + patch->area.x - sums->x);
    const int length = bm_distance(team->best[block], bm_vector_of(0, 0));
    const uint32_t least = (uint32_t)team->least[block * team->lanes];
    const bm_area area = patch->area;
    const uint32_t *own = team->cells[block].words;
    for (int row = 0; row < area.height; row++, from += stride) {
        bool may_win_a_tie = bm_abs(area.y + row) <= length;
        vec limit = splat_32(least + may_win_a_tie);
        uint64_t alive = 0;
#pragma GCC unroll 2
        for (int x = 0; x < width; x += LANES_32) {
            vec bounds = bound_costs(own, from + x, stride, cost, cell, columns, pairs);
            alive |= mask_bits_32(less_s32(bounds, limit)) << x;
        }
        patch->alive[row] |= alive;
    }
}

PRIMITIVE void sift_by_shape(const team *team, patch *patch, int width, int cost)
{
    const int cell = team->sums->cell;
    const int columns = team->cells[0].columns;
    const int pairs = team->cells[0].pairs;
    for (int block = 0; block < team->count; block++) {
        if (cell == SMALL_CELL && columns == 4 && pairs == 2 && width == USUAL_WIDTH)
            sift_block(team, block, patch, USUAL_WIDTH, cost, SMALL_CELL, 4, 2);
        else if (cell == SMALL_CELL && columns == 4 && pairs == 2)
            sift_block(team, block, patch, width, cost, SMALL_CELL, 4, 2);
        else if (cell == SMALL_CELL && columns == 2 && pairs == 1)
            sift_block(team, block, patch, width, cost, SMALL_CELL, 2, 1);
        else
            sift_block(team, block, patch, width, cost, cell, columns, pairs);
    }
}

static uint64_t low_bits(int count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

static void search_patch(team *team, bm_area area)
{
    /* The usual radii leave one column over, which is cheaper to match than to bound. */
    int sifted = team->cells[0].pairs ? area.width - (area.width % LANES_32 == 1) : 0;
    patch patch = {.area = area};
    if (team->job->cost == BM_SAD)
        sift_by_shape(team, &patch, sifted, BM_SAD);
    else
        sift_by_shape(team, &patch, sifted, BM_SSD);
    for (int row = 0; row < area.height; row++)
        patch.alive[row] = (patch.alive[row] | ~low_bits(sifted)) & low_bits(area.width);
    match_patch(team, &patch);
}

static void search_band(team *team, int top)
{
    int first = bm_max(top, team->low.y);
    int rows = bm_min(top + PATCH_HEIGHT, team->high.y + 1) - first;
    for (int x = team->low.x; rows > 0 && x <= team->high.x; x += PATCH_WIDTH)
        search_patch(team, (bm_area){x, first, bm_min(PATCH_WIDTH, team->high.x + 1 - x), rows});
}

static void try_first(team *team, bm_node node)
{
    patch one = {{bm_clamp(node.x / BM_PIXEL, team->low.x, team->high.x),
                  bm_clamp(node.y / BM_PIXEL, team->low.y, team->high.y), 1, 1},
                 {1}};
    if (one.area.x | one.area.y || team->least[0] == INT32_MAX - 1)
        match_patch(team, &one);
}

/* Takes as many blocks from `column` on as fit in a vector. A vector that takes them wholly out
 * of the frame is left out: a shorter one has the same cost. */
static void form_team(team *team, int column, int end, int row)
{
    const bm_motion_job *job = team->job;
    const bm_area area = bm_block_area(job, column, row);
    const int bytes = job->block * bm_pixel_size(job->features[0].format);
    const bool packs = area.width == job->block && (bytes == 4 || bytes == 8 || bytes == 16);
    team->area = area;
    team->lanes = packs ? bytes / 4 : 0;
    team->count =
        packs ? bm_min(VEC_BYTES / bytes, bm_min(end, job->width / job->block) - column) : 1;
    team->low = bm_confine(
        bm_vector_of(1 - area.x - team->count * area.width, 1 - area.y - area.height), job->radius);
    team->high =
        bm_confine(bm_vector_of(job->width - 1 - area.x, job->height - 1 - area.y), job->radius);
    store(team->least, splat_32(UINT32_MAX));
    for (int block = 0; block < team->count; block++)
        team->least[block * team->lanes] = INT32_MAX - 1;
    if (team->sums->cell == SMALL_CELL)
        sum_block_cells(team->cells, team->count, &job->features[0], area, SMALL_CELL);
    else
        sum_block_cells(team->cells, team->count, &job->features[0], area, team->sums->cell);
    if (!packs)
        open_window(&team->window, job->features, area, job->cost);
}

static void search_team(team *team, const bm_motion_tile *tile, int column, int row)
{
    const bm_grid *grid = &team->job->whole;
    bm_node *nodes = grid->nodes + (ptrdiff_t)row * grid->columns + column;
    try_first(team, (bm_node){0});
    if (column > tile->left)
        try_first(team, nodes[-1]);
    for (int block = 0; row > tile->top && block < team->count; block++)
        try_first(team, nodes[block - grid->columns]);

    search_band(team, -PATCH_HEIGHT / 2);
    for (int y = PATCH_HEIGHT / 2; y <= bm_max(team->high.y, -team->low.y); y += PATCH_HEIGHT) {
        search_band(team, y);
        search_band(team, -y - PATCH_HEIGHT);
    }
    for (int block = 0; block < team->count; block++)
        nodes[block] = (bm_node){.x = (int16_t)(team->best[block].x * BM_PIXEL),
                                 .y = (int16_t)(team->best[block].y * BM_PIXEL)};
}

/* What the tile's blocks may see of B. */
static bm_area searched_area(const bm_motion_job *job, const bm_motion_tile *tile)
{
    int left = bm_max(tile->left * job->block - job->radius, -BM_MAX_BLOCK);
    int top = bm_max(tile->top * job->block - job->radius, -job->block);
    int right = bm_min(tile->right * job->block + job->radius, job->width + BM_MAX_BLOCK);
    int bottom = bm_min(tile->bottom * job->block + job->radius, job->height + job->block);
    return (bm_area){left, top, right - left, bottom - top};
}

void BM_PER_ISA(bm_motion_full_search)(const bm_motion_job *job, const bm_motion_step *step,
                                       const bm_motion_tile *tile)
{
    (void)step;
    cell_sums sums = sum_cells(job, searched_area(job, tile), tile->scratch);
    team team;
    team.job = job;
    team.sums = &sums;
    clear_window(&team.window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column += team.count) {
            form_team(&team, column, tile->right, row);
            search_team(&team, tile, column, row);
        }
    }
}
