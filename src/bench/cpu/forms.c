/* The benchmark's tiled forms. A vector's lanes are neighbouring pixels in stereo, and neighbouring
 * values of dx in motion. Sums travel as bits: floats that are not negative sort like integers. */
#include "bench/job.h"

#include "simd/floats.h"

enum { MOST_UNROLLED = 8 };

/* Constants at every call, so that each combination compiles to a loop of its own. */
typedef struct variant {
    int form, cost, unroll;
} variant;

typedef int32_t integers __attribute__((vector_size(VEC_BYTES)));

PRIMITIVE bool holds_bytes(variant v) { return v.form == BM_UNPACKED || v.form == BM_PACKED; }
PRIMITIVE int pixels_per_lane(variant v) { return holds_bytes(v) ? 4 : 1; }

PRIMITIVE const char *element_at(variant v, const bmatch_plane *plane, int x, int y)
{
    return BM_ROW(const char, plane, y) + x * (v.form == BM_HALF ? 2 : 4);
}

PRIMITIVE vec load_elements(variant v, const void *from)
{
    return v.form == BM_HALF ? float_bits(load_halves(from)) : load(from);
}

PRIMITIVE vec splat_element(variant v, const void *from)
{
    return v.form == BM_HALF ? float_bits(splat_half(*(const uint16_t *)from))
                             : splat_32(*(const uint32_t *)from);
}

/* All ones in the first `count` bytes of each word, from 1 to 3. */
PRIMITIVE vec word_mask(int count)
{
    static const uint8_t ramp[] = {255, 255, 255, 0, 0, 0};
    uint32_t word;
    memcpy(&word, ramp + 3 - count, sizeof word);
    return splat_32(word);
}

PRIMITIVE vec add_unpacked(int cost, vec a, vec b, vec sum)
{
    const vec low = splat_32(255);
    BM_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
        vec difference = sub_32(and_bits(shr_u32(a, shift), low), and_bits(shr_u32(b, shift), low));
        integers square;
        memcpy(&square, &difference, sizeof square);
        square *= square;
        vec magnitude = max_s32(difference, sub_32(zeros(), difference));
        sum = add_32(sum, cost == BM_SAD ? magnitude : load(&square));
    }
    return sum;
}

PRIMITIVE vec add_cost(variant v, vec a, vec b, vec sum)
{
    if (v.form == BM_UNPACKED)
        return add_unpacked(v.cost, a, b, sum);
    if (v.form == BM_PACKED)
        return v.cost == BM_SAD ? vabsdiff4_add(a, b, sum)
                                : dp4a(vabsdiff4(a, b), vabsdiff4(a, b), sum);
    floats difference = as_floats(a) - as_floats(b);
    return float_bits(v.cost == BM_SAD ? as_floats(sum) + abs_floats(difference)
                                       : multiply_add(difference, difference, as_floats(sum)));
}

PRIMITIVE vec replace_part(variant v, vec sum, vec leaving, vec entering)
{
    if (holds_bytes(v))
        return add_32(sub_32(sum, leaving), entering);
    return float_bits(as_floats(sum) - as_floats(leaving) + as_floats(entering));
}

/* Adds the lane-wide step of A at `at` to each sum; `offsets` lead from B's pixel to each
 * candidate, in bytes. */
PRIMITIVE void add_step(variant v, const bm_bench_job *job, int kind, bm_vector at,
                        const ptrdiff_t *offsets, const vec *mask, vec *sums)
{
    const char *own = element_at(v, &job->frames[0], at.x, at.y);
    const char *other = element_at(v, &job->frames[1], at.x, at.y);
    vec a = kind == BMATCH_STEREO ? load_elements(v, own) : splat_element(v, own);
    BM_UNROLL
    for (int i = 0; i < v.unroll; i++) {
        vec b = load_elements(v, other + offsets[i]);
        sums[i] = mask ? add_cost(v, and_bits(a, *mask), and_bits(b, *mask), sums[i])
                       : add_cost(v, a, b, sums[i]);
    }
}

PRIMITIVE void sum_area(variant v, const bm_bench_job *job, int kind, bm_area area,
                        const ptrdiff_t *offsets, vec *sums)
{
    const int rest = area.width % pixels_per_lane(v);
    const int end = area.x + area.width - rest;
    const vec mask = word_mask(bm_max(rest, 1));
    BM_UNROLL
    for (int i = 0; i < v.unroll; i++)
        sums[i] = zeros();
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < end; x += pixels_per_lane(v))
            add_step(v, job, kind, bm_vector_of(x, y), offsets, NULL, sums);
        if (rest)
            add_step(v, job, kind, bm_vector_of(end, y), offsets, &mask, sums);
    }
}

PRIMITIVE ptrdiff_t offset_of(variant v, const bm_bench_job *job, int dx, int dy)
{
    return dy * job->frames[1].stride + dx * (v.form == BM_HALF ? 2 : 4);
}

/* Each lane's least cost so far, and what had it first. */
typedef struct leader {
    vec cost, label;
} leader;

PRIMITIVE void challenge(leader *best, vec cost, int label)
{
    best->label = select_32(less_s32(cost, best->cost), splat_32((uint32_t)label), best->label);
    best->cost = min_s32(cost, best->cost);
}

/* ---- Stereo: running sums down a strip, one vector wide ---- */

PRIMITIVE void sweep_strip(variant v, const bm_bench_job *job, bm_area strip, int first,
                           leader *rows)
{
    const int size = job->size;
    vec ring[BM_BENCH_MAX_WINDOW][MOST_UNROLLED];
    vec sums[MOST_UNROLLED];
    ptrdiff_t offsets[MOST_UNROLLED];
    BM_UNROLL
    for (int i = 0; i < v.unroll; i++) {
        sums[i] = zeros();
        offsets[i] = offset_of(v, job, -first - i, 0);
    }
    for (int row = 1 - size, slot = 0; row < strip.height; row++) {
        vec line[MOST_UNROLLED];
        bm_area entering = {strip.x - size / 2, strip.y + row + size / 2, size, 1};
        sum_area(v, job, BMATCH_STEREO, entering, offsets, line);
        BM_UNROLL
        for (int i = 0; i < v.unroll; i++) {
            sums[i] = replace_part(v, sums[i], row > 0 ? ring[slot][i] : zeros(), line[i]);
            ring[slot][i] = line[i];
            if (row >= 0 && first + i <= job->range.max)
                challenge(&rows[row], sums[i], first + i);
        }
        slot = slot + 1 < size ? slot + 1 : 0;
    }
}

PRIMITIVE void match_strip(variant v, const bm_bench_job *job, bm_area strip)
{
    leader rows[BM_BENCH_MAX_TILE];
    for (int row = 0; row < strip.height; row++)
        rows[row] = (leader){splat_32(INT32_MAX), zeros()};
    for (int first = job->range.min; first <= job->range.max; first += v.unroll)
        sweep_strip(v, job, strip, first, rows);
    for (int row = 0; row < strip.height; row++)
        store(BM_ROW(int32_t, &job->winners, strip.y + row) + strip.x, rows[row].label);
}

/* ---- Motion ---- */

/* 0, -1, 1, -2 and so on: the order in which ties fall. The last repeats. */
PRIMITIVE int nth_dy(int index, int radius)
{
    index = bm_min(index, 2 * radius);
    return index % 2 ? -(index + 1) / 2 : index / 2;
}

/* For each dx from `first` on, the best dy. */
PRIMITIVE leader match_columns(variant v, const bm_bench_job *job, bm_area block, int first)
{
    const int radius = job->range.max;
    leader best = {splat_32(INT32_MAX), zeros()};
    for (int index = 0; index <= 2 * radius; index += v.unroll) {
        vec sums[MOST_UNROLLED];
        ptrdiff_t offsets[MOST_UNROLLED];
        BM_UNROLL
        for (int i = 0; i < v.unroll; i++)
            offsets[i] = offset_of(v, job, first, nth_dy(index + i, radius));
        sum_area(v, job, BMATCH_MOTION, block, offsets, sums);
        BM_UNROLL
        for (int i = 0; i < v.unroll; i++)
            challenge(&best, sums[i], nth_dy(index + i, radius));
    }
    return best;
}

PRIMITIVE bm_vector match_block(variant v, const bm_bench_job *job, bm_area block)
{
    int32_t least = INT32_MAX;
    bm_vector best = {0, 0};
    for (int first = job->range.min; first <= job->range.max; first += LANES_32) {
        leader columns = match_columns(v, job, block, first);
        int32_t costs[LANES_32];
        int32_t dys[LANES_32];
        store(costs, columns.cost);
        store(dys, columns.label);
        for (int i = 0; i < LANES_32 && first + i <= job->range.max; i++) {
            bm_vector candidate = {first + i, dys[i]};
            if (costs[i] < least || (costs[i] == least && bm_precedes(candidate, best))) {
                least = costs[i];
                best = candidate;
            }
        }
    }
    return best;
}

PRIMITIVE void match_tile(variant v, const bm_bench_job *shared_job, bm_area tile)
{
    const bm_bench_job job = *shared_job; /* which no store can change */
    if (job.kind == BMATCH_STEREO) {
        for (int x = tile.x; x < tile.x + tile.width; x += LANES_32)
            match_strip(v, &job, (bm_area){x, tile.y, LANES_32, tile.height});
        return;
    }
    for (int row = tile.y; row < tile.y + tile.height; row++) {
        int32_t *winners = BM_ROW(int32_t, &job.winners, row);
        for (int column = tile.x; column < tile.x + tile.width; column++)
            winners[column] =
                bm_vector_code(match_block(v, &job, bm_bench_block(&job, column, row)));
    }
}

#define KERNEL(name, form, unroll)                                                                 \
    static void name(const bm_bench_job *job, bm_area tile)                                        \
    {                                                                                              \
        if (job->cost == BM_SAD)                                                                   \
            match_tile((variant){form, BM_SAD, unroll}, job, tile);                                \
        else                                                                                       \
            match_tile((variant){form, BM_SSD, unroll}, job, tile);                                \
    }
KERNEL(tiled_float, BM_TILED_FLOAT, 8)
KERNEL(half, BM_HALF, 8)
KERNEL(unpacked, BM_UNPACKED, 8)
KERNEL(packed_1, BM_PACKED, 1)
KERNEL(packed_4, BM_PACKED, 4)
KERNEL(packed_8, BM_PACKED, 8)

const bm_bench_kernel_table BM_PER_ISA(bm_bench_kernels) = {
    tiled_float, HAS_HALVES ? half : NULL, unpacked, packed_1, packed_4, packed_8};
