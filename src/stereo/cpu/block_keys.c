/* The block method where its sums are small, as with the default settings: a column's sum fits 7
 * bits, and a window's 11. The running sums are those of block.c, but a column takes a byte, and a
 * window's sum leaves room for its place, so that one minimum finds the winner:
 *
 *     key = sum << 5 | 31 - (vector of the chunk << 4 | byte of the group)
 *
 * Place p is the disparity range.max - p, so the last place of a tie wins. A vector of bytes widens
 * into its even and its odd places. A pixel keeps all its odd keys and then all its even ones,
 * which puts a winner's two neighbours side by side. Places past the range have NO_KEY. */
#include "simd/orders.h"
#include "simd/windows.h"
#include "stereo/cpu/block_winners.h"

enum {
    PLACE_BITS = BM_BLOCK_PLACE_BITS,
    LAST_CODE = (1 << PLACE_BITS) - 1,
    NO_KEY = UINT16_MAX,
    MAX_CHUNK = 2, /* vectors of bytes whose keys differ in their code */
    FOLD = 8,      /* pixels that are folded into each other */
    BATCH = 32     /* pixels whose keys stay in the first-level cache until the second pass */
};

/* The rows that enter and leave the window. The first view's pixels are repeated to words. */
typedef struct row_pair {
    const uint32_t *own[2];
    const uint8_t *other[2];
} row_pair;

/* Some vectors of places, on their way along a row. */
typedef struct chunk {
    row_pair rows;
    uint8_t *columns;
    ptrdiff_t window_back; /* from a column to the one that leaves as it enters */
    vec keys[MAX_CHUNK][2], factors[MAX_CHUNK][2];
} chunk;

static int padded_places(const bm_block_tile *tile) { return tile->buffers.shape.depth / 2; }

/* A chunk's columns follow `window` columns of zeros. The last pixels are computed in whole folds.
 */
static int kept_columns(const bm_block_tile *tile)
{
    return tile->level->settings.window + tile->buffers.shape.columns;
}

static void repeat_bytes(uint32_t *words, const uint8_t *bytes, int count)
{
    for (int x = 0; x < count; x += LANES_16) {
        vec pairs = mul_16(load_u8_as_16(bytes + x), splat_16(0x101));
        store_zipped_16(words + x, pairs, pairs);
    }
}

/* While the window fills, the leaving row is the same in both views and so costs nothing. */
static row_pair stage_rows(const bm_block_tile *tile, int entering, bool filling)
{
    const bm_stereo_level *level = tile->level;
    const bm_block_buffers *buffers = &tile->buffers;
    int window = level->settings.window;
    int x = tile->x - window / 2;
    int count = bm_round_up(tile->width, FOLD) + window - 1;
    int other_count = count + padded_places(tile) - 1;
    row_pair rows;
    for (int j = 0; j < 2; j++) {
        int y = entering - j * window;
        uint32_t *words = (void *)(buffers->pairs[0] + j * buffers->pair_step);
        rows.own[j] = words;
        if (j && filling) {
            memset(words, 0, (size_t)count * sizeof *words);
            rows.other[j] = memset(buffers->spare[j], 0, (size_t)other_count);
            continue;
        }
        repeat_bytes(words,
                     clamped_span(CLAMPED_ROW(uint8_t, &level->views[0].features, y), level->width,
                                  x, count, buffers->spare[j]),
                     count);
        rows.other[j] =
            clamped_span(CLAMPED_ROW(uint8_t, &level->views[1].features, y), level->width,
                         x - level->matched.range.max, other_count, buffers->spare[j]);
    }
    return rows;
}

/* Where a row's keys for the 16-bit lanes of `place` and `parity` wait between batches. */
PRIMITIVE uint8_t *waiting_keys(const bm_block_tile *tile, int place, int parity)
{
    return tile->buffers.running + 2 * place + parity * VEC_BYTES;
}

/* A chunk that starts a row has sums of 0. */
PRIMITIVE chunk open_chunk(const bm_block_tile *tile, const row_pair *rows, int place, int vectors,
                           bool starts_row)
{
    int window = tile->level->settings.window;
    int length = bm_range_length(tile->level->matched.range);
    chunk chunk;
    chunk.rows =
        (row_pair){{rows->own[0], rows->own[1]}, {rows->other[0] + place, rows->other[1] + place}};
    chunk.window_back = (ptrdiff_t)window * vectors * VEC_BYTES;
    chunk.columns =
        tile->buffers.columns + (ptrdiff_t)place * kept_columns(tile) + chunk.window_back;
    BM_UNROLL
    for (int i = 0; i < 2 * vectors; i++) {
        int v = i / 2, parity = i % 2;
        vec bytes = add_16(shl_16(lane_numbers_16(), 1), splat_16(parity));
        vec code = sub_16(splat_16(LAST_CODE - 16 * v), and_bits(bytes, splat_16(15)));
        mask_16 in_range =
            less_s16(bytes, splat_16(bm_clamp(length - place - v * VEC_BYTES, 0, VEC_BYTES)));
        chunk.factors[v][parity] = select_16(in_range, splat_16(1 << PLACE_BITS), zeros());
        chunk.keys[v][parity] = starts_row
                                    ? select_16(in_range, code, splat_16(NO_KEY))
                                    : load(waiting_keys(tile, place + v * VEC_BYTES, parity));
    }
    return chunk;
}

PRIMITIVE void close_chunk(const bm_block_tile *tile, const chunk *chunk, int place, int vectors)
{
    BM_UNROLL
    for (int i = 0; i < 2 * vectors; i++)
        store(waiting_keys(tile, place + i / 2 * VEC_BYTES, i % 2), chunk->keys[i / 2][i % 2]);
}

/* Moves a column down a row, and the window on by that column. */
PRIMITIVE void advance_column(chunk *chunk, ptrdiff_t column, int vectors)
{
    const row_pair *rows = &chunk->rows;
    vec own[2] = {splat_32(rows->own[0][column]), splat_32(rows->own[1][column])};
    BM_UNROLL
    for (int v = 0; v < vectors; v++) {
        uint8_t *sums = chunk->columns + (column * vectors + v) * VEC_BYTES;
        vec entering = vabsdiff4_small(own[0], load(rows->other[0] + column + v * VEC_BYTES));
        vec leaving = vabsdiff4_small(own[1], load(rows->other[1] + column + v * VEC_BYTES));
        vec sum = add_8(load(sums), sub_8(entering, leaving));
        store(sums, sum);
        vec change = sub_8(sum, load(sums - chunk->window_back));
        chunk->keys[v][0] = add_16(chunk->keys[v][0], scale_even_s8(change, chunk->factors[v][0]));
        chunk->keys[v][1] = add_16(chunk->keys[v][1], scale_odd_s8(change, chunk->factors[v][1]));
    }
}

PRIMITIVE void advance_apron(const bm_block_tile *tile, const row_pair *rows, int columns,
                             int place, int vectors)
{
    chunk chunk = open_chunk(tile, rows, place, vectors, true);
    for (int column = 0; column < columns; column++)
        advance_column(&chunk, column, vectors);
    close_chunk(tile, &chunk, place, vectors);
}

/* Returns the least key of each lane. `odd_keys` is where the pixel keeps those of the chunk. */
PRIMITIVE vec advance_pixel(chunk *chunk, ptrdiff_t column, uint8_t *odd_keys, ptrdiff_t to_even,
                            int vectors)
{
    advance_column(chunk, column, vectors);
    vec least = splat_16(NO_KEY);
    BM_UNROLL
    for (int v = 0; v < vectors; v++) {
        store(odd_keys + to_even + v * VEC_BYTES, chunk->keys[v][0]);
        store(odd_keys + v * VEC_BYTES, chunk->keys[v][1]);
        vec both = min_u16(chunk->keys[v][0], chunk->keys[v][1]);
        least = v ? min_u16(least, both) : both;
    }
    return least;
}

/* Takes in the least keys that one group of a chunk has for LANES_16 pixels. `last_index` is that
 * of the group's first place. */
PRIMITIVE void offer_keys(vec *sum, vec *index, vec keys, int last_index)
{
    vec code = and_bits(xor_bits(keys, splat_16(LAST_CODE)), splat_16(LAST_CODE));
    vec places =
        add_16(and_bits(code, splat_16(15)), mul_16(shr_u16(code, 4), splat_16(VEC_BYTES)));
    vec indices = sub_16(splat_16(last_index), places);
    vec sums = shr_u16(keys, PLACE_BITS);
    *index = select_16(less_s16(sums, *sum), indices,
                       select_16(equal_16(sums, *sum), min_s16(indices, *index), *index));
    *sum = min_s16(sums, *sum);
}

/* Searches one chunk for `count` pixels, which are those of `winners` from `first` on. */
PRIMITIVE void search_chunk(const bm_block_tile *tile, const row_pair *rows, ptrdiff_t column,
                            int count, group_winners *winners, int first, int place, int vectors)
{
    ptrdiff_t step = bm_window_step(tile->buffers.shape.depth), to_even = padded_places(tile);
    uint8_t *keys = tile->buffers.windows + place;
    uint8_t folded[BATCH / FOLD * VEC_BYTES] = {0};
    chunk chunk = open_chunk(tile, rows, place, vectors, false);
    for (int i = 0; i < count; i += FOLD) {
        vec pairs[FOLD / 2];
        BM_UNROLL
        for (int j = 0; j < FOLD / 2; j++, column += 2, keys += 2 * step) {
            vec left = advance_pixel(&chunk, column, keys, to_even, vectors);
            pairs[j] =
                fold_two(left, advance_pixel(&chunk, column + 1, keys + step, to_even, vectors));
        }
        store(folded + i / FOLD * VEC_BYTES, fold_four(pairs, false));
    }
    close_chunk(tile, &chunk, place, vectors);

    int last_index = bm_range_length(tile->level->matched.range) - 1 - place;
    for (int i = 0; i < count; i += LANES_16) {
        vec sum = place ? load(winners->sum.narrow + first + i) : splat_16(INT16_MAX);
        vec index = place ? load(winners->index + first + i) : zeros();
        BM_UNROLL
        for (int group = 0; group < VEC_GROUPS; group++)
            offer_keys(&sum, &index,
                       load_groups(folded + i / FOLD * VEC_BYTES + 16 * group, VEC_BYTES),
                       last_index - 16 * group);
        store(winners->sum.narrow + first + i, sum);
        store(winners->index + first + i, index);
    }
}

/* Notes how the sums rise on both sides of each winner, and excludes all three from the search for
 * the second best. Past the ends of the range the rise is meaningless, and unused. */
static void note_winners(const bm_block_tile *tile, int count, group_winners *winners, int first)
{
    int last = bm_range_length(tile->level->matched.range) - 1;
    vec evens = splat_16(padded_places(tile) / 2);
    /* In keys, from the one before the pixel's first. */
    uint16_t own[BATCH], neighbours[BATCH];
    for (int i = 0; i < count; i += LANES_16) {
        vec places = sub_16(splat_16(last), load(winners->index + first + i));
        mask_16 even = equal_16(and_bits(places, splat_16(1)), zeros());
        vec halves = shr_u16(places, 1), next = add_16(halves, splat_16(1));
        store(own + i, add_where_16(even, next, evens));
        store(neighbours + i, select_16(even, halves, add_16(next, evens)));
    }
    uint16_t pairs[2 * BATCH] = {0};
    ptrdiff_t step = bm_window_step(tile->buffers.shape.depth) / 2;
    uint16_t *keys = (uint16_t *)(void *)tile->buffers.windows - 1;
    BM_UNROLL_UP_TO(4)
    for (int i = 0; i < count; i++, keys += step) {
        uint16_t *pair = keys + neighbours[i];
        memcpy(pairs + 2 * i, pair, 2 * sizeof *pair);
        memset(pair, 0xff, 2 * sizeof *pair);
        keys[own[i]] = NO_KEY;
    }
    for (int i = 0; i < count; i += LANES_16) {
        vec sum = load(winners->sum.narrow + first + i);
        vec low = shr_u16(load(pairs + 2 * i), PLACE_BITS);
        vec high = shr_u16(load(pairs + 2 * i + LANES_16), PLACE_BITS);
        store(winners->rise_above + first + i,
              sub_16(pack_s16(even_u16(low), even_u16(high)), sum));
        store(winners->rise_below + first + i, sub_16(pack_s16(odd_u16(low), odd_u16(high)), sum));
    }
}

static void search_batch(const bm_block_tile *tile, const row_pair *rows, int column, int count,
                         group_winners *winners, int first)
{
    int places = padded_places(tile), place = 0;
    for (; place + MAX_CHUNK * VEC_BYTES <= places; place += MAX_CHUNK * VEC_BYTES)
        search_chunk(tile, rows, column, count, winners, first, place, MAX_CHUNK);
    if (VEC_BYTES == BM_ALIGNMENT && place < places)
        search_chunk(tile, rows, column, count, winners, first, place, 1);
    note_winners(tile, count, winners, first);

    pixel_values least;
    least_of_pixels(&tile->buffers, count, &least);
    for (int i = 0; i < count; i += LANES_16) {
        vec keys = load(least.narrow + i);
        store(winners->second.narrow + first + i,
              select_16(equal_16(keys, splat_16(NO_KEY)), splat_16(INT16_MAX),
                        shr_u16(keys, PLACE_BITS)));
    }
}

void advance_keyed_row(const bm_block_tile *tile, int y, int top)
{
    const bm_stereo_level *level = tile->level;
    const row_pair rows = stage_rows(tile, y + level->settings.window / 2, y <= top);
    int apron = level->settings.window - 1;
    int columns = y < top ? apron + bm_round_up(tile->width, FOLD) : apron;
    int places = padded_places(tile), place = 0;
    for (; place + MAX_CHUNK * VEC_BYTES <= places; place += MAX_CHUNK * VEC_BYTES)
        advance_apron(tile, &rows, columns, place, MAX_CHUNK);
    if (VEC_BYTES == BM_ALIGNMENT && place < places)
        advance_apron(tile, &rows, columns, place, 1);
    for (int x = 0; y >= top && x < tile->width; x += BM_BLOCK_GROUP) {
        int count = bm_min(BM_BLOCK_GROUP, tile->width - x);
        group_winners winners;
        if (count < BM_BLOCK_GROUP)
            memset(&winners, 0, sizeof winners);
        for (int i = 0; i < count; i += BATCH)
            search_batch(tile, &rows, apron + x + i, bm_min(BATCH, count - i), &winners, i);
        write_block_winners(level, &tile->buffers, &winners, tile->x + x, y, count);
    }
}
