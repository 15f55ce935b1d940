/* FULL_SEARCH: each block's v of least sum |A(p) - B(p + v)|, or its square, by successive
 * elimination.
 *
 * A few likely vectors are tried first. Of the rest, only those are measured whose lower bound
 * (lower_bounds.h) does not rule them out. So the order changes the time, never the result.
 *
 * The usual blocks go through sieve.c. Of the others, those that fit side by side in a vector are
 * matched as one group, at the same v:
 *
 *     row y  | block 0: 16 bytes | block 1: 16 bytes | ...
 *
 * Costs are summed in 32 bits: 64 * 64 pixels of 255^2, or of four times 80^2, are under 2^28. */
#include "motion/cpu/lower_bounds.h"
#include "motion/cpu/sieve.h"
#include "motion/cpu/window.h"

/* A batch is a rectangle of candidates: a bit for each, a word for each row. */
enum { BATCH_WIDTH = 64, BATCH_HEIGHT = 8, MOST_GROUP_ROWS = 16 };

typedef struct group {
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
} group;

typedef struct batch {
    bm_area area;
    uint64_t survivors[BATCH_HEIGHT];
} batch;

static void offer(group *group, int block, bm_vector v, int32_t cost)
{
    int32_t *least = &group->least[block * group->lanes];
    if (cost < *least || (cost == *least && bm_precedes(v, group->best[block]))) {
        *least = cost;
        group->best[block] = v;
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
PRIMITIVE vec group_costs(const vec *a, const uint8_t *b, ptrdiff_t stride, int cost, int lanes,
                          int rows)
{
    vec sum = zeros();
#pragma GCC unroll 16
    for (int y = 0; y < MOST_GROUP_ROWS; y++, b += stride) {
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
__attribute__((noinline)) static vec group_ssd(const group *group, const uint8_t *b)
{
    const bmatch_plane *frames = group->job->features;
    const uint8_t *a = pixel_at(&frames[0], group->area.x, group->area.y);
    vec sum = zeros();
    for (int y = 0; y < group->area.height; y++)
        sum = add_cost(BM_SSD, load(a + y * frames[0].stride), load(b + y * frames[1].stride), sum);
    return gather_lanes(sum, group->lanes);
}

/* Only blocks whose cost is under `limits` can gain. */
PRIMITIVE void offer_all(group *group, bm_vector v, vec costs, vec limits, int lanes)
{
    int32_t values[LANES_32];
    store(values, costs);
    for (uint64_t good = mask_bits_32(less_s32(costs, limits)); good; good &= good - 1) {
        int lane = __builtin_ctzll(good);
        offer(group, lane / lanes, v, values[lane]);
    }
}

PRIMITIVE void match_group(group *group, const batch *batch, int cost, int lanes, int rows)
{
    const bmatch_plane *frames = group->job->features;
    const ptrdiff_t stride = frames[1].stride;
    const int size = bm_pixel_size(frames[1].format);
    const uint8_t *own = pixel_at(&frames[0], group->area.x, group->area.y);
    vec a[MOST_GROUP_ROWS];
#pragma GCC unroll 16
    for (int y = 0; y < MOST_GROUP_ROWS; y++)
        a[y] = load(own + y * stride);
    vec limits = add_32(load(group->least), splat_32(1));
    const uint8_t *first =
        pixel_at(&frames[1], group->area.x + batch->area.x, group->area.y + batch->area.y);
    for (int y = 0; y < batch->area.height; y++, first += stride) {
        for (uint64_t survivors = batch->survivors[y]; survivors; survivors &= survivors - 1) {
            const int x = __builtin_ctzll(survivors);
            vec costs = group_costs(a, first + x * size, stride, cost, lanes, rows);
            if (__builtin_expect(!mask_bits_32(less_s32(costs, limits)), true))
                continue;
            if (cost == BM_SSD)
                costs = group_ssd(group, first + x * size);
            offer_all(group, bm_vector_of(batch->area.x + x, batch->area.y + y), costs, limits,
                      lanes);
            limits = min_s32(limits, add_32(costs, splat_32(1)));
        }
    }
}

static void match_lone_block(group *group, const batch *batch)
{
    for (int row = 0; row < batch->area.height; row++) {
        for (uint64_t survivors = batch->survivors[row]; survivors; survivors &= survivors - 1) {
            bm_vector v = {batch->area.x + __builtin_ctzll(survivors), batch->area.y + row};
            bm_position at = {group->area.x + v.x, group->area.y + v.y, 0, 0};
            offer(group, 0, v, (int32_t)group->window.cost(&group->window, at));
        }
    }
}

PRIMITIVE void match_by_shape(group *group, const batch *batch, int cost)
{
    int rows = group->area.height;
    if (group->lanes == 4 && rows == 16)
        match_group(group, batch, cost, 4, 16);
    else if (group->lanes == 2 && rows == 8)
        match_group(group, batch, cost, 2, 8);
    else if (group->lanes == 1 && rows == 4)
        match_group(group, batch, cost, 1, 4);
    else
        match_group(group, batch, cost, group->lanes, rows);
}

static void match_batch(group *group, const batch *batch)
{
    if (!group->lanes)
        match_lone_block(group, batch);
    else if (group->job->cost == BM_SAD)
        match_by_shape(group, batch, BM_SAD);
    else
        match_by_shape(group, batch, BM_SSD);
}

/* Marks as survivors those of the first `width` candidates of each row that might beat the block's
 * best. */
PRIMITIVE void bound_block(const group *group, int block, batch *batch, int width, int cost,
                           int cell, int columns, int pairs)
{
    const cell_sums *sums = group->sums;
    const ptrdiff_t stride = sums->stride;
    const uint32_t *from = sums->words + (group->area.y + batch->area.y + cell - sums->y) * stride +
                           (group->area.x + block * group->area.width + batch->area.x - sums->x);
    const int length = bm_distance(group->best[block], bm_vector_of(0, 0));
    const uint32_t least = (uint32_t)group->least[block * group->lanes];
    const bm_area area = batch->area;
    const uint32_t *own = group->cells[block].words;
    for (int row = 0; row < area.height; row++, from += stride) {
        bool may_win_a_tie = bm_abs(area.y + row) <= length;
        vec limit = splat_32(least + may_win_a_tie);
        uint64_t survivors = 0;
#pragma GCC unroll 2
        for (int x = 0; x < width; x += LANES_32) {
            vec bounds = bound_costs(own, from + x, stride, cost, cell, columns, pairs);
            survivors |= mask_bits_32(less_s32(bounds, limit)) << x;
        }
        batch->survivors[row] |= survivors;
    }
}

PRIMITIVE void bound_by_shape(const group *group, batch *batch, int width, int cost)
{
    const int cell = group->sums->cell;
    const int columns = group->cells[0].columns;
    const int pairs = group->cells[0].pairs;
    for (int block = 0; block < group->count; block++) {
        if (cell == SMALL_CELL && columns == 2 && pairs == 1)
            bound_block(group, block, batch, width, cost, SMALL_CELL, 2, 1);
        else
            bound_block(group, block, batch, width, cost, cell, columns, pairs);
    }
}

static void search_batch(group *group, bm_area area)
{
    /* The usual radii leave one column over, which is cheaper to match than to bound. */
    int bounded = group->cells[0].pairs ? area.width - (area.width % LANES_32 == 1) : 0;
    batch batch = {.area = area};
    if (group->job->cost == BM_SAD)
        bound_by_shape(group, &batch, bounded, BM_SAD);
    else
        bound_by_shape(group, &batch, bounded, BM_SSD);
    for (int row = 0; row < area.height; row++)
        batch.survivors[row] = (batch.survivors[row] | ~low_bits(bounded)) & low_bits(area.width);
    match_batch(group, &batch);
}

static void search_band(group *group, int top)
{
    int first = bm_max(top, group->low.y);
    int rows = bm_min(top + BATCH_HEIGHT, group->high.y + 1) - first;
    for (int x = group->low.x; rows > 0 && x <= group->high.x; x += BATCH_WIDTH)
        search_batch(group, (bm_area){x, first, bm_min(BATCH_WIDTH, group->high.x + 1 - x), rows});
}

static void try_first(group *group, bm_node node)
{
    batch one = {{bm_clamp(node.x / BM_PIXEL, group->low.x, group->high.x),
                  bm_clamp(node.y / BM_PIXEL, group->low.y, group->high.y), 1, 1},
                 {1}};
    if (one.area.x | one.area.y || group->least[0] == INT32_MAX - 1)
        match_batch(group, &one);
}

/* Takes as many blocks from `column` on as fit in a vector. A vector that takes them wholly out
 * of the frame is left out: a shorter one has the same cost. */
static void form_group(group *group, int column, int end, int row)
{
    const bm_motion_job *job = group->job;
    const bm_area area = bm_block_area(job, column, row);
    const int bytes = job->block * bm_pixel_size(job->features[0].format);
    const bool packs = area.width == job->block && (bytes == 4 || bytes == 8 || bytes == 16);
    group->area = area;
    group->lanes = packs ? bytes / 4 : 0;
    group->count =
        packs ? bm_min(VEC_BYTES / bytes, bm_min(end, job->width / job->block) - column) : 1;
    group->low =
        bm_confine(bm_vector_of(1 - area.x - group->count * area.width, 1 - area.y - area.height),
                   job->radius);
    group->high =
        bm_confine(bm_vector_of(job->width - 1 - area.x, job->height - 1 - area.y), job->radius);
    store(group->least, splat_32(UINT32_MAX));
    for (int block = 0; block < group->count; block++)
        group->least[block * group->lanes] = INT32_MAX - 1;
    if (group->sums->cell == SMALL_CELL)
        sum_block_cells(group->cells, group->count, &job->features[0], area, SMALL_CELL);
    else
        sum_block_cells(group->cells, group->count, &job->features[0], area, group->sums->cell);
    if (!packs)
        bm_window_open(&group->window, job->features, area, job->cost);
}

static void search_group(group *group, const bm_motion_tile *tile, int column, int row)
{
    const bm_grid *grid = &group->job->whole;
    bm_node *nodes = grid->nodes + (ptrdiff_t)row * grid->columns + column;
    try_first(group, (bm_node){0});
    if (column > tile->left)
        try_first(group, nodes[-1]);
    for (int block = 0; row > tile->top && block < group->count; block++)
        try_first(group, nodes[block - grid->columns]);

    search_band(group, -BATCH_HEIGHT / 2);
    for (int y = BATCH_HEIGHT / 2; y <= bm_max(group->high.y, -group->low.y); y += BATCH_HEIGHT) {
        search_band(group, y);
        search_band(group, -y - BATCH_HEIGHT);
    }
    for (int block = 0; block < group->count; block++)
        nodes[block] = (bm_node){.x = (int16_t)(group->best[block].x * BM_PIXEL),
                                 .y = (int16_t)(group->best[block].y * BM_PIXEL)};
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

static bool is_empty(const bm_motion_tile *tile)
{
    return tile->left >= tile->right || tile->top >= tile->bottom;
}

static void search_groups(const bm_motion_job *job, const bm_motion_tile *tile)
{
    if (is_empty(tile))
        return;
    cell_sums sums = sum_cells(job, searched_area(job, tile), tile->scratch);
    group group;
    group.job = job;
    group.sums = &sums;
    clear_window(&group.window);
    for (int row = tile->top; row < tile->bottom; row++) {
        for (int column = tile->left; column < tile->right; column += group.count) {
            form_group(&group, column, tile->right, row);
            search_group(&group, tile, column, row);
        }
    }
}

void BM_PER_ISA(bm_motion_full_search)(const bm_motion_job *job, const bm_motion_step *step,
                                       const bm_motion_tile *tile)
{
    (void)step;
    bm_motion_tile whole = *tile, right = *tile, bottom = *tile;
    whole.right = right.left = bottom.right = bm_min(tile->right, job->width / job->block);
    whole.bottom = bottom.top = bm_min(tile->bottom, job->height / job->block);
    if (job->block != SIEVED_BLOCK || job->prefilter == BM_TEXTURE || is_empty(&whole)) {
        search_groups(job, tile);
        return;
    }
    sieve_blocks(job, &whole, searched_area(job, &whole));
    search_groups(job, &right);
    search_groups(job, &bottom);
}
