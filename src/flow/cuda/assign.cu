/* ASSIGN. First a thread lists the candidates of each of the block's cells. Then a warp takes a
 * cell at a time: it puts the costs of all pixels under its taps into shared memory, a byte for
 * each candidate, and scores all candidates at once in 16-bit lanes. */
#include "flow/cuda/stages.h"

enum {
    CELLS = BM_ASSIGN_TILE * BM_ASSIGN_TILE,
    WARPS = BM_FLOW_THREADS / WARP,
    SPAN = BM_ASSIGN_CELL + 2 * BM_SUPPORT_SPACING,
    EVEN_BYTES = 0x00ff00ff
};
static_assert(BM_MOST_CANDIDATES == 4, "a word holds a pixel's costs");

struct listed_cell {
    bm_vector candidates[BM_MOST_CANDIDATES];
    int count;
};

/* The first pixel of one of the block's cells. */
BM_DEVICE bm_vector corner_of(int cell)
{
    return {(block_x() * BM_ASSIGN_TILE + cell % BM_ASSIGN_TILE) * BM_ASSIGN_CELL,
            (block_y() * BM_ASSIGN_TILE + cell / BM_ASSIGN_TILE) * BM_ASSIGN_CELL};
}

/* bm_bilinear of each byte, two at a time. */
BM_DEVICE uint32_t sample(const uint32_t *from, int pitch, bm_position at)
{
    uint32_t even = 0x00200020, odd = even;
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t word = from[i / 2 * pitch + i % 2];
        const int weight = (i % 2 ? at.right : 8 - at.right) * (i / 2 ? at.down : 8 - at.down);
        even += (word & EVEN_BYTES) * (uint32_t)weight;
        odd += prmt(word, 0, 0x4341) * (uint32_t)weight;
    }
    return prmt(even << 2, odd << 2, 0x7351);
}

BM_DEVICE void stage_costs(uint32_t *costs, const bm_flow_level &level, bm_vector corner,
                           const listed_cell &cell)
{
    const int side = BM_ASSIGN_CELL + 2 * BM_ASSIGN_APRON;
    const int unread = BM_ASSIGN_APRON - BM_SUPPORT_SPACING;
    const bm_area area = {corner.x - BM_ASSIGN_APRON, corner.y - BM_ASSIGN_APRON, side, side};
    const int pitch = (int)level.texture[0].stride / (int)sizeof(uint32_t);
    const uint32_t *a = &pixel<uint32_t>(level.texture[0], {area.x + unread, area.y + unread});
    BM_UNROLL_BY(1)
    for (int candidate = 0; candidate < cell.count; candidate++) {
        const bm_position at = bm_displace(&level.texture[1], area, cell.candidates[candidate]);
        const uint32_t *b = &pixel<uint32_t>(level.texture[1], {at.x + unread, at.y + unread});
        BM_UNROLL
        for (int first = 0; first < SPAN * SPAN; first += WARP) {
            const int i = first + thread_x(), offset = i / SPAN * pitch + i % SPAN;
            if (i < SPAN * SPAN)
                reinterpret_cast<uint8_t *>(costs + i)[candidate] = (uint8_t)min_u32(
                    vabsdiff4_add(a[offset], sample(b + offset, pitch, at), 0), BM_MOST_PIXEL_COST);
        }
    }
}

/* `costs` points at the pixel's first tap. */
BM_DEVICE int find_winner(const uint32_t *costs, const bmatch_plane &luma, bm_vector at, int count)
{
    uint32_t even = 0, odd = 0;
    BM_UNROLL
    for (int tap = 0; tap < BM_TAPS; tap++) {
        const bm_vector offset = bm_tap_offset(tap);
        const uint32_t word = costs[((offset.y + 1) * SPAN + offset.x + 1) * BM_SUPPORT_SPACING];
        const uint32_t weight = (uint32_t)bm_support_weight(
            pixel<uint8_t>(luma, at), pixel<uint8_t>(luma, moved(at, offset, BM_SUPPORT_SPACING)));
        even += (word & EVEN_BYTES) * weight;
        odd += prmt(word, 0, 0x4341) * weight;
    }
    uint32_t key = UINT32_MAX;
    BM_UNROLL
    for (int i = 0; i < BM_MOST_CANDIDATES; i++)
        if (i < count)
            key = min_u32(key, ((i % 2 ? odd : even) >> i / 2 * 16) << 16 | (uint32_t)i);
    return (int)(key & 0xffff);
}

BM_DEVICE void assign_cell(const bm_flow_step &step, bm_vector corner, const listed_cell &cell,
                           uint32_t *costs)
{
    const bm_flow_level &level = step.level;
    if (cell.count > 1) {
        sync_warp();
        stage_costs(costs, level, corner, cell);
        sync_warp();
    }
    BM_UNROLL
    for (int first = 0; first < BM_ASSIGN_CELL; first += WARP / BM_ASSIGN_CELL) {
        const bm_vector place = {thread_x() % BM_ASSIGN_CELL, first + thread_x() / BM_ASSIGN_CELL};
        const bm_vector at = moved(corner, place);
        if (!is_within(at, level.width, level.height))
            continue;
        const bm_vector own = load_vector(
            level.nodes[0], {at.x >> BM_NODE_SPACING_BITS, at.y >> BM_NODE_SPACING_BITS});
        const int winner = cell.count > 1 ? find_winner(costs + place.y * SPAN + place.x,
                                                        level.luma[0], at, cell.count)
                                          : 0;
        store_field(step.to, at, bm_settle(own, cell.candidates[winner]));
    }
}

BM_KERNEL(flow_assign, BM_FLOW_THREADS, bm_gpu_flow_step, given)
{
    BM_BLOCK_SHARED listed_cell cells[CELLS];
    BM_BLOCK_SHARED uint32_t costs[WARPS][SPAN * SPAN];
    const bm_flow_level &level = given.step.level;
    if (thread_in_block() < CELLS) {
        listed_cell &cell = cells[thread_x()];
        const bm_vector corner = corner_of(thread_x());
        cell.count = bm_list_candidates(cell.candidates, &level.nodes[0], corner.x / BM_ASSIGN_CELL,
                                        corner.y / BM_ASSIGN_CELL);
    }
    sync_block();
    BM_UNROLL_BY(1)
    for (int i = thread_y(); i < CELLS; i += WARPS)
        if (is_within(corner_of(i), level.width, level.height))
            assign_cell(given.step, corner_of(i), cells[i], costs[thread_y()]);
}
