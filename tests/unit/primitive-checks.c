/* Every primitive of one instruction set against a scalar formula. */
#include "base/half.h"
#include "check.h"
#include "primitives.h"
#include "simd/floats.h"
#include "simd/gathers.h"
#include "simd/median.h"
#include "simd/nibbles.h"
#include "simd/orders.h"
#include "simd/planar.h"
#include "simd/sliding.h"
#include "simd/transpose.h"
#include "simd/windows.h"

enum { ROUNDS = 600, STRIDE = 67 };

typedef union lanes {
    uint8_t u8[VEC_BYTES];
    int8_t s8[VEC_BYTES];
    uint16_t u16[LANES_16];
    int16_t s16[LANES_16];
    uint32_t u32[LANES_32];
    int32_t s32[LANES_32];
    float f32[LANES_32];
} lanes;

/* The operands, which A, B, C and D load. */
static lanes a, b, c, d;
#define A load(&a)
#define B load(&b)
#define C load(&c)
#define D load(&d)

static void compare(const char *call, const lanes *result, const lanes *expected)
{
    CHECK(memcmp(result->u8, expected->u8, VEC_BYTES) == 0, "%s", call);
}

/* Lane i of `field` in the result of `call` must be `value`. */
#define EXPECT(field, type, call, value)                                                           \
    do {                                                                                           \
        static lanes result, expected;                                                             \
        store(&result, call);                                                                      \
        for (int i = 0; i < BM_COUNT(expected.field); i++)                                         \
            expected.field[i] = (type)(value);                                                     \
        compare(#call, &result, &expected);                                                        \
    } while (0)
#define EXPECT_8(call, value) EXPECT(u8, uint8_t, call, value)
#define EXPECT_16(call, value) EXPECT(u16, uint16_t, call, value)
#define EXPECT_32(call, value) EXPECT(u32, uint32_t, call, value)
#define EXPECT_FLOATS(call, value) EXPECT(f32, float, float_bits(call), value)

/* Noise, or lanes of one width at or beside the ends of their signed and unsigned ranges. */
static void fill(lanes *operand, uint64_t *state)
{
    const int kind = random_between(state, 0, 7);
    const int spread = random_between(state, 0, 1);
    for (int i = 0; i < VEC_BYTES; i++) {
        uint32_t sign = random_bits(state) >> 31;
        uint32_t offset = (uint32_t)random_between(state, -1 - spread, spread);
        switch (kind) {
        case 0: operand->u8[i] = (uint8_t)((sign << 7) + offset); break;
        case 1: operand->u16[i / 2] = (uint16_t)((sign << 15) + offset); break;
        case 2: operand->u32[i / 4] = (sign << 31) + offset; break;
        case 3: operand->u8[i] = sign ? 255 : 0; break;
        case 4: operand->u8[i] = spread ? 255 : 0; break;
        default: operand->u8[i] = (uint8_t)(random_bits(state) >> 24);
        }
    }
}

/* For primitives that take only small bytes; `most` is one less than a power of two. */
static void limit_bytes(int most)
{
    lanes *operands[] = {&a, &b, &c, &d};
    for (int n = 0; n < 4; n++)
        for (int i = 0; i < VEC_BYTES; i++)
            operands[n]->u8[i] &= (uint8_t)most;
}

static void check_memory(const uint8_t *bytes)
{
    static uint8_t turned[16][STRIDE];
    EXPECT_8(load(bytes + 1), bytes[i + 1]);
    EXPECT_8(load_groups(bytes, STRIDE), bytes[i / 16 * STRIDE + i % 16]);
    EXPECT_8(load_rows_32(bytes, STRIDE), bytes[i / 32 * STRIDE + i % 32]);
    EXPECT_16(load_u8_as_16(bytes + 1), bytes[i + 1]);
    EXPECT_8(load_planar(bytes, STRIDE, 4).plane[3], bytes[3 * STRIDE + i]);
    EXPECT_8(load_planar(bytes, STRIDE, 1).plane[1], 0);
    EXPECT_8(zeros(), 0);
    EXPECT_8(splat_8(a.u8[0]), a.u8[0]);
    EXPECT_16(splat_16(a.s16[0]), a.s16[0]);
    EXPECT_32(splat_32(a.u32[0]), a.u32[0]);

    memset(turned, 0, sizeof turned);
    transpose_columns(turned[0], STRIDE, bytes, STRIDE);
    for (int x = 0; x < 16; x++)
        EXPECT_8(load(turned[x]), bytes[i * STRIDE + x]);
}

static void check_sums(void)
{
    EXPECT_8(and_bits(A, B), a.u8[i] & b.u8[i]);
    EXPECT_8(or_bits(A, B), a.u8[i] | b.u8[i]);
    EXPECT_8(xor_bits(A, B), a.u8[i] ^ b.u8[i]);
    EXPECT_8(add_8(A, B), a.u8[i] + b.u8[i]);
    EXPECT_8(sub_8(A, B), a.u8[i] - b.u8[i]);
    EXPECT_16(add_16(A, B), a.u16[i] + b.u16[i]);
    EXPECT_16(sub_16(A, B), a.u16[i] - b.u16[i]);
    EXPECT_32(add_32(A, B), a.u32[i] + b.u32[i]);
    EXPECT_32(sub_32(A, B), a.u32[i] - b.u32[i]);
    EXPECT_32(add_pairs_32(A), a.u32[i] + (i % 2 ? 0 : a.u32[i | 1]));
    EXPECT_8(adds_u8(A, B), bm_min(a.u8[i] + b.u8[i], UINT8_MAX));
    EXPECT_8(subs_u8(A, B), bm_max(a.u8[i] - b.u8[i], 0));
    EXPECT_16(adds_u16(A, B), bm_min(a.u16[i] + b.u16[i], UINT16_MAX));
    EXPECT_16(subs_u16(A, B), bm_max(a.u16[i] - b.u16[i], 0));
    EXPECT_16(adds_s16(A, B), bm_clamp(a.s16[i] + b.s16[i], INT16_MIN, INT16_MAX));
    EXPECT_16(subs_s16(A, B), bm_clamp(a.s16[i] - b.s16[i], INT16_MIN, INT16_MAX));
    EXPECT_8(vavrg4(A, B), (a.u8[i] + b.u8[i] + 1) / 2);
    EXPECT_16(vavrg2(A, B), (a.u16[i] + b.u16[i] + 1) / 2);
    EXPECT_16(low_less_high_u8(A), a.u16[i] % 256 - a.u16[i] / 256);
}

static void check_extremes(void)
{
    EXPECT_8(min_u8(A, B), bm_min(a.u8[i], b.u8[i]));
    EXPECT_8(max_u8(A, B), bm_max(a.u8[i], b.u8[i]));
    EXPECT_16(min_s16(A, B), bm_min(a.s16[i], b.s16[i]));
    EXPECT_16(max_s16(A, B), bm_max(a.s16[i], b.s16[i]));
    EXPECT_16(median_s16(A, B, splat_16(7)), bm_median_3(a.s16[i], b.s16[i], 7));
    EXPECT_16(min_u16(A, B), bm_min(a.u16[i], b.u16[i]));
    EXPECT_16(max_u16(A, B), bm_max(a.u16[i], b.u16[i]));
    EXPECT_32(min_s32(A, B), bm_min(a.s32[i], b.s32[i]));
    EXPECT_32(max_s32(A, B), bm_max(a.s32[i], b.s32[i]));
    EXPECT_8(abs_s8(A), bm_abs(a.s8[i]));
    EXPECT_16(abs_s16(A), bm_abs(a.s16[i]));
}

static void check_products_and_shifts(int count)
{
    EXPECT_16(mul_16(A, B), (int64_t)a.u16[i] * b.u16[i]);
    EXPECT_16(mulhi_u16(A, B), (int64_t)a.u16[i] * b.u16[i] / 65536);
    EXPECT_16(mulround_s16(A, max_s16(B, splat_16(-INT16_MAX))),
              (a.s16[i] * bm_max(b.s16[i], -INT16_MAX) + 16384) >> 15);
    EXPECT_16(mulround_s16(max_s16(A, splat_16(-INT16_MAX)), B),
              (bm_max(a.s16[i], -INT16_MAX) * b.s16[i] + 16384) >> 15);
    EXPECT_32(dp2a_s16(A, B),
              (int64_t)a.s16[2 * i] * b.s16[2 * i] + a.s16[2 * i + 1] * b.s16[2 * i + 1]);
    EXPECT_8(select_8(at_most_u8(A, splat_8(15)), square_small_u8(A), B),
             a.u8[i] <= 15 ? a.u8[i] * a.u8[i] : b.u8[i]);
    EXPECT_8(shr_u8(A, count % 8), a.u8[i] >> count % 8);
    EXPECT_16(shl_16(A, count % 16), a.u16[i] << count % 16);
    EXPECT_16(shr_u16(A, count % 16), a.u16[i] >> count % 16);
    EXPECT_16(shr_s16(A, count % 16), a.s16[i] >> count % 16);
    EXPECT_32(shl_32(A, count), a.u32[i] << count);
    EXPECT_32(shr_u32(A, count), a.u32[i] >> count);
    EXPECT_32(shr_s32(A, count), a.s32[i] >> count);
}

static void check_masks(void)
{
    EXPECT_8(select_8(equal_8(A, B), C, D), (a.u8[i] == b.u8[i] ? c : d).u8[i]);
    EXPECT_8(select_8(at_most_u8(A, B), C, D), (a.u8[i] <= b.u8[i] ? c : d).u8[i]);
    EXPECT_16(select_16(equal_16(A, B), C, D), (a.u16[i] == b.u16[i] ? c : d).u16[i]);
    EXPECT_16(select_16(less_s16(A, B), C, D), (a.s16[i] < b.s16[i] ? c : d).u16[i]);
    EXPECT_32(select_32(less_s32(A, B), C, D), (a.s32[i] < b.s32[i] ? c : d).u32[i]);
    EXPECT_16(add_where_16(less_s16(A, B), C, D), c.u16[i] + (a.s16[i] < b.s16[i]) * d.u16[i]);
    EXPECT_16(count_16(less_s16(A, B), C), c.u16[i] + (a.s16[i] < b.s16[i]));
}

static void check_reductions(void)
{
    uint64_t bits_8 = 0, bits_16 = 0, bits_32 = 0;
    int least_16 = UINT16_MAX, least_32 = INT32_MAX;
    uint32_t total = 0;
    for (int i = 0; i < VEC_BYTES; i++) {
        bits_8 |= (uint64_t)(a.u8[i] <= b.u8[i]) << i;
        bits_16 |= (uint64_t)(a.u16[i / 2] == b.u16[i / 2]) << i / 2;
        bits_32 |= (uint64_t)(a.s32[i / 4] < b.s32[i / 4]) << i / 4;
        least_16 = bm_min(least_16, a.u16[i / 2]);
        least_32 = bm_min(least_32, a.s32[i / 4]);
        total += i % 4 ? 0 : a.u32[i / 4];
    }
    CHECK(mask_bits_8(at_most_u8(A, B)) == bits_8, "%llx", (unsigned long long)bits_8);
    CHECK(mask_bits_16(equal_16(A, B)) == bits_16, "%llx", (unsigned long long)bits_16);
    CHECK(mask_bits_32(less_s32(A, B)) == bits_32, "%llx", (unsigned long long)bits_32);
    CHECK(any_16(equal_16(A, B)) == (bits_16 != 0), "%llx", (unsigned long long)bits_16);
    CHECK(least_u16(A) == least_16, "%d", least_16);
    CHECK(least_s32(A) == least_32, "%d", least_32);
    CHECK(total_32(A) == total, "%u", total);
}

static void check_widths(void)
{
    EXPECT_16(widen_low_u8(A), a.u8[i]);
    EXPECT_16(widen_high_u8(A), a.u8[LANES_16 + i]);
    EXPECT_32(widen_low_u16(A), a.u16[i]);
    EXPECT_32(widen_high_u16(A), a.u16[LANES_32 + i]);
    EXPECT_8(pack_u8(A, B), bm_clamp((i < LANES_16 ? a : b).s16[i % LANES_16], 0, UINT8_MAX));
    EXPECT_16(pack_s16(A, B),
              bm_clamp((i < LANES_32 ? a : b).s32[i % LANES_32], INT16_MIN, INT16_MAX));
    EXPECT_16(even_u8(A), a.u8[2 * i]);
    EXPECT_16(odd_u8(A), a.u8[2 * i + 1]);
    EXPECT_32(even_u16(A), a.u16[2 * i]);
    EXPECT_32(odd_u16(A), a.u16[2 * i + 1]);
}

/* Byte i where lanes of `size` bytes come from a and b in turn, from their byte `start` on. */
static int zipped(int i, int size, int start)
{
    return (i / size % 2 ? &b : &a)->u8[start + i / (2 * size) * size + i % size];
}

static int slid(int i) { return (i < VEC_BYTES ? &a : &b)->u8[i % VEC_BYTES]; }

#define EXPECT_ZIPS(bits)                                                                          \
    EXPECT_8(zip_low_##bits(A, B), zipped(i % 16, (bits) / 8, i / 16 * 16));                       \
    EXPECT_8(zip_high_##bits(A, B), zipped(i % 16, (bits) / 8, i / 16 * 16 + 8))

static void check_shuffles(void)
{
    EXPECT_ZIPS(8);
    EXPECT_ZIPS(16);
    EXPECT_ZIPS(32);
    EXPECT_ZIPS(64);
    EXPECT_8(zip_low_groups(A, B), zipped(i, 16, 0));
    EXPECT_8(zip_high_groups(A, B), zipped(i + VEC_BYTES, 16, 0));
    EXPECT_8(slide_bytes(A, B, 1), slid(i + 1));
    EXPECT_8(slide_bytes(A, B, 2), slid(i + 2));
    EXPECT_8(slide_bytes(A, B, 8), slid(i + 8));
    EXPECT_8(slide_bytes(A, B, 15), slid(i + 15));
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void check_gathers(const uint8_t *bytes)
{
    int32_t offsets[LANES_32];
    vec parts[LANES_32];
    uint32_t totals[LANES_32] = {0};
    for (int i = 0; i < LANES_32; i++) {
        offsets[i] = a.u8[i] - 128;
        parts[i] = load(bytes + i * STRIDE);
        for (int j = 0; j < LANES_32; j++)
            totals[i] += word_at(bytes + i * STRIDE + 4 * j);
    }
    EXPECT_32(gather_32(bytes + 128, offsets), word_at(bytes + a.u8[i]));
    EXPECT_8(load_u8_as_words(bytes, STRIDE), bytes[i / 32 * STRIDE + i % 32 / 4]);
    EXPECT_32(load_triples(bytes), word_at(bytes + 3 * i));
    const ptrdiff_t groups[] = {a.u8[0], a.u8[1], a.u8[2], a.u8[3]};
    EXPECT_8(gather_groups(bytes, groups), bytes[groups[i / 16] + i % 16]);
    lanes starts;
    for (int i = 0; i < LANES_16; i++)
        starts.u16[i] = b.u8[i] % 15;
    EXPECT_8(pick_pairs(A, load(&starts)), a.u8[i / 16 * 16 + starts.u16[i / 2] + i % 2]);
    EXPECT_32(totals_32(parts), totals[i]);
    for (int i = 0; i < 4; i++)
        CHECK((first_byte_lowest(a.u32[0]) >> 8 * i & 255) == a.u8[i], "byte %d", i);
}

static void check_orders(void)
{
    EXPECT_8(join_u8(even_u8(A), odd_u8(B)), (i % 2 ? b : a).u8[i]);
    EXPECT_32(extend_s16(A), (int16_t)(a.u32[i] & 0xffff));
    EXPECT_32(widen_low_s16(A), a.s16[i]);
    EXPECT_32(widen_high_s16(A), a.s16[LANES_32 + i]);
    EXPECT_16(unzip_even_s16(A, B), (i < LANES_32 ? a : b).s16[2 * i % LANES_16]);
    EXPECT_16(unzip_odd_s16(A, B), (i < LANES_32 ? a : b).s16[2 * i % LANES_16 + 1]);
}

/* `room` may be negative, or more than a vector. */
static void check_stores(int room)
{
    static uint8_t to[4 * STRIDE];
    store_zipped_16(to, A, B);
    EXPECT_8(load(to), zipped(i, 2, 0));
    EXPECT_8(load(to + VEC_BYTES), zipped(i + VEC_BYTES, 2, 0));

    memset(to, 7, sizeof to);
    store_groups(to, STRIDE, A);
    EXPECT_8(load_groups(to, STRIDE), a.u8[i]);
    EXPECT_8(load_groups(to + 16, STRIDE), 7);

    memset(to, 7, sizeof to);
    store_within(to, A, room);
    EXPECT_8(load(to), i < room ? a.u8[i] : 7);
    EXPECT_8(load(to + VEC_BYTES), 7);
}

static int weighted_median(const lanes *taps, const lanes *weights, int lane)
{
    int median = INT16_MAX;
    for (int i = 0; i < MEDIAN_TAPS; i++) {
        int above = 0, total = 0;
        for (int j = 0; j < MEDIAN_TAPS; j++) {
            above += taps[j].s16[lane] > taps[i].s16[lane] ? weights[j].s16[lane] : 0;
            total += weights[j].s16[lane];
        }
        median = 2 * above <= total ? bm_min(median, taps[i].s16[lane]) : median;
    }
    return median;
}

/* Light weights often split evenly. */
static void check_median(int most_weight, uint64_t *state)
{
    static lanes taps[MEDIAN_TAPS], weights[MEDIAN_TAPS];
    vec tap_vectors[MEDIAN_TAPS], weight_vectors[MEDIAN_TAPS];
    for (int i = 0; i < MEDIAN_TAPS; i++) {
        fill(&taps[i], state);
        for (int lane = 0; lane < LANES_16; lane++)
            weights[i].s16[lane] = (int16_t)random_between(state, i == 4, most_weight);
        tap_vectors[i] = load(&taps[i]);
        weight_vectors[i] = load(&weights[i]);
    }
    EXPECT_16(weighted_median_s16(tap_vectors, weight_vectors), weighted_median(taps, weights, i));
}

static int distance(int x, int y) { return bm_abs(x - y); }
static int squared_distance(int x, int y) { return (x - y) * (x - y); }
static int product(int x, int y) { return x * y; }

static uint32_t over_word(int (*term)(int, int), int word)
{
    int sum = 0;
    for (int i = 4 * word; i < 4 * word + 4; i++)
        sum += term(a.u8[i], b.u8[i]);
    return (uint32_t)sum;
}

/* The first word of the lane's group of a, against b from the lane's place plus `start` on. */
static int sliding_sad(int lane, int start)
{
    int group = lane / SLIDING_PLACES * 16, sum = 0;
    for (int k = 0; k < 4; k++)
        sum += bm_abs(a.u8[group + k] - b.u8[group + start + lane % SLIDING_PLACES + k]);
    return sum;
}

static void check_video_instructions(int right, int down)
{
    EXPECT_8(vabsdiff4(A, B), distance(a.u8[i], b.u8[i]));
    EXPECT_32(dp4a(A, B, C), c.u32[i] + over_word(product, i));
    EXPECT_32(vabsdiff4_add(A, B, C), c.u32[i] + over_word(distance, i));
    EXPECT_32(vabsdiff4_add_pairs(A, B, C),
              c.u32[i] + (i % 2 ? 0 : over_word(distance, i) + over_word(distance, i | 1)));
    EXPECT_8(bilinear_u8(A, B, C, D, weigh_corners(right, down)),
             ((a.u8[i] * (8 - right) + b.u8[i] * right) * (8 - down) +
              (c.u8[i] * (8 - right) + d.u8[i] * right) * down + 32) /
                 64);

    EXPECT_8(load_for_sliding(b.u8), b.u8[i / 16 * SLIDING_PLACES + i % 16]);
    EXPECT_8(splat_word(a.u8 + 1), a.u8[1 + i % 4]);
    const vec words = zip_low_64(zip_low_32(A, A), zip_low_32(A, A));
    EXPECT_16(add_sliding_sads(words, B, false, C), c.u16[i] + sliding_sad(i, 0));
    EXPECT_16(add_sliding_sads(words, B, true, C), c.u16[i] + sliding_sad(i, 4));

    static lanes rough;
    store(&rough, rough_squares_of_words(add_rough_squares(A, B, zeros())));
    for (int i = 0; i < LANES_32; i++)
        CHECK(rough.u32[i] <= over_word(squared_distance, i), "%u", rough.u32[i]);
}

/* Leaves the operands small. */
static void check_small_bytes(void)
{
    EXPECT_16(dot_pairs_u8(A, and_bits(B, splat_8(63))),
              a.u8[2 * i] * (b.u8[2 * i] & 63) + a.u8[2 * i + 1] * (b.u8[2 * i + 1] & 63));
    EXPECT_16(scale_even_s8(A, shr_u16(B, 9)), a.s8[2 * i] * (b.u16[i] >> 9));
    EXPECT_16(scale_odd_s8(A, shr_u16(B, 9)), a.s8[2 * i + 1] * (b.u16[i] >> 9));
    EXPECT_16(weigh_pairs_u8(A, 1, 3), a.u8[2 * i] + 3 * a.u8[2 * i + 1]);
    limit_bytes(127);
    EXPECT_8(vabsdiff4_small(A, B), distance(a.u8[i], b.u8[i]));
    EXPECT_32(rough_squares_of_words(add_rough_squares(A, B, add_rough_squares(B, A, zeros()))),
              2 * over_word(squared_distance, i));
    int total = 7 * LANES_32;
    for (int i = 0; i < VEC_BYTES; i++)
        total += (a.u8[i] - b.u8[i]) * (c.u8[i] - d.u8[i]);
    CHECK(total_32(dp4a_differences(A, B, C, D, splat_32(7))) == (uint32_t)total, "%d", total);

    limit_bytes(63);
    const planar first = {{A, B, C, D}}, second = {{B, C, D, A}};
    EXPECT_8(vabsdiff4_planar(first, second, 4).plane[2], distance(c.u8[i], d.u8[i]));
    EXPECT_8(vabsdiff4_add_planar(first, second, 1), distance(a.u8[i], b.u8[i]));
    EXPECT_8(vabsdiff4_add_planar(first, second, 4),
             distance(a.u8[i], b.u8[i]) + distance(b.u8[i], c.u8[i]) + distance(c.u8[i], d.u8[i]) +
                 distance(d.u8[i], a.u8[i]));

    limit_bytes(7);
    const planar small = {{A, B, C, D}};
    EXPECT_8(dp4a_planar(small, 1), a.u8[i] * a.u8[i]);
    EXPECT_8(dp4a_planar(small, 4),
             a.u8[i] * a.u8[i] + b.u8[i] * b.u8[i] + c.u8[i] * c.u8[i] + d.u8[i] * d.u8[i]);

    EXPECT_8(join_nibbles(A, B), a.u8[i] + 16 * b.u8[i]);
    EXPECT_8(nibbles_of(join_nibbles(A, B), 0), a.u8[i]);
    EXPECT_8(nibbles_of(join_nibbles(A, B), 1), b.u8[i]);
    const planar word = {{join_nibbles(A, B), join_nibbles(C, D)}};
    const planar other = {{join_nibbles(C, D), join_nibbles(B, A)}};
    EXPECT_8(sad_of_nibbles(word, other), distance(a.u8[i], c.u8[i]) + distance(b.u8[i], d.u8[i]) +
                                              distance(c.u8[i], b.u8[i]) +
                                              distance(d.u8[i], a.u8[i]));
    EXPECT_8(ssd_of_nibbles(word, other),
             squared_distance(a.u8[i], c.u8[i]) + squared_distance(b.u8[i], d.u8[i]) +
                 squared_distance(c.u8[i], b.u8[i]) + squared_distance(d.u8[i], a.u8[i]));
}

/* The products are exact, so that fusing changes nothing. */
static void check_floats(void)
{
    static uint16_t halves[LANES_32];
    const floats x = as_floats(scale_to_float(shr_s32(A, 22), 1));
    const floats y = as_floats(scale_to_float(shr_s32(B, 22), 1));
    EXPECT(f32, float, scale_to_float(A, 0.3F), (float)a.s32[i] * 0.3F);
    EXPECT_FLOATS(abs_floats(x), bm_abs(a.s32[i] >> 22));
    EXPECT_FLOATS(multiply_add(x, x, y), (a.s32[i] >> 22) * (a.s32[i] >> 22) + (b.s32[i] >> 22));
    for (int i = 0; i < LANES_32; i++)
        halves[i] = bm_half_from_float(a.u8[i]);
    EXPECT_FLOATS(load_halves(halves), a.u8[i]);
    EXPECT_FLOATS(splat_half(halves[1]), a.u8[1]);
}

static int run(void)
{
    static uint8_t bytes[(VEC_BYTES + 1) * STRIDE];
    uint64_t state = 1;
    for (int i = 0; i < BM_COUNT(bytes); i++)
        bytes[i] = (uint8_t)(random_bits(&state) >> 24);
    for (int round = 0; round < ROUNDS; round++) {
        fill(&a, &state);
        fill(&b, &state);
        fill(&c, &state);
        fill(&d, &state);
        check_memory(bytes + round % STRIDE);
        check_sums();
        check_extremes();
        check_products_and_shifts(round % 32);
        check_masks();
        check_reductions();
        check_widths();
        check_shuffles();
        check_gathers(bytes + round % STRIDE);
        check_orders();
        check_stores(round % (VEC_BYTES + 8) - 4);
        check_median(round % 2 ? 2 : INT16_MAX / MEDIAN_TAPS, &state);
        check_video_instructions(round % 8, round / 8 % 8);
        check_floats();
        check_small_bytes();
    }
    return checks_done();
}

const primitive_suite BM_PER_ISA(primitive_suites) = {run};
