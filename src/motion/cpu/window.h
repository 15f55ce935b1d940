/* A block's cost: the sum of |A(p) - B(p + v)| or of its square, with B interpolated bilinearly.
 *
 * The block of A is staged in strips 16 bytes wide, and a vector holds a row of a strip from each
 * of VEC_GROUPS bands:
 *
 *     vector y  | row y | row y + band | row y + 2 band | row y + 3 band |
 *
 * So the row below is in the next vector, and interpolation loads it only once. Sums have 32 bits,
 * and no block costs 2^28. */
#ifndef BM_MOTION_CPU_WINDOW_H
#define BM_MOTION_CPU_WINDOW_H

#include "motion/cpu/stages.h"

enum { STRIP = 16, MOST_WINDOW_VECTORS = 4 * BM_MAX_BLOCK * BM_MAX_BLOCK / VEC_BYTES };

typedef struct bm_window {
    const bmatch_plane *a, *b;
    bm_area area;
    int pixel_size;
    uint32_t (*cost)(const struct bm_window *window, bm_position position);
    const uint8_t *in_b; /* the area's top left */
    bm_area direct;      /* the vectors of is_direct: none but for the SAD of 16x16 bytes */
    bm_vector shape;     /* bytes and rows; the masks are for these */
    vec bytes[MOST_WINDOW_VECTORS];
    vec masks[MOST_WINDOW_VECTORS]; /* all ones inside the block */
} bm_window;

/* Where the vectors of a window lie in a plane. */
typedef struct strips {
    const uint8_t *from;
    ptrdiff_t stride;
    int bytes; /* across */
    int lines; /* vectors down a strip: the height of a band */
    int pixel_size;
} strips;

PRIMITIVE strips strips_at(const bmatch_plane *plane, int x, int y, bm_vector shape, int pixel_size)
{
    return (strips){BM_ROW(const uint8_t, plane, y) + x * pixel_size, plane->stride, shape.x,
                    (shape.y + VEC_GROUPS - 1) / VEC_GROUPS, pixel_size};
}

/* Runs the statement that follows for each `byte` and `line` at which a vector starts; `index` is
 * its place in a window. */
#define EACH_VECTOR(strips)                                                                        \
    for (int byte = 0, index = 0; byte < (strips).bytes; byte += STRIP)                            \
    _Pragma("GCC unroll 4") for (int line = 0; line < (strips).lines; line++, index++)

PRIMITIVE vec load_strip(strips s, int byte, int line)
{
    return load_groups(s.from + byte + line * s.stride, s.lines * s.stride);
}

PRIMITIVE vec sample_strip(strips s, int byte, int line, corner_weights weights)
{
    return bilinear_u8(load_strip(s, byte, line), load_strip(s, byte + s.pixel_size, line),
                       load_strip(s, byte, line + 1), load_strip(s, byte + s.pixel_size, line + 1),
                       weights);
}

PRIMITIVE vec add_cost(int cost, vec a, vec b, vec sum)
{
    return cost == BM_SAD ? vabsdiff4_add_pairs(a, b, sum)
                          : dp4a(vabsdiff4(a, b), vabsdiff4(a, b), sum);
}

/* Halfway between two pixels, interpolation is their mean. */
enum sampling { WHOLE, HALF_RIGHT, HALF_DOWN, BETWEEN };

/* `side` is that of a square of bytes that needs no masks, or 0 for any block. */
PRIMITIVE uint32_t measure(const bm_window *window, bm_position at, int cost, int side,
                           enum sampling sampling)
{
    const strips s = side ? strips_at(window->b, at.x, at.y, bm_vector_of(side, side), 1)
                          : strips_at(window->b, at.x, at.y, window->shape, window->pixel_size);
    const corner_weights weights = weigh_corners(at.right, at.down);
    vec sum = zeros();
    EACH_VECTOR(s)
    {
        vec b =
            sampling == BETWEEN ? sample_strip(s, byte, line, weights) : load_strip(s, byte, line);
        if (sampling == HALF_RIGHT)
            b = vavrg4(b, load_strip(s, byte + s.pixel_size, line));
        if (sampling == HALF_DOWN)
            b = vavrg4(b, load_strip(s, byte, line + 1));
        sum =
            add_cost(cost, window->bytes[index], side ? b : and_bits(b, window->masks[index]), sum);
    }
    return total_32(sum);
}

PRIMITIVE uint32_t measure_at(const bm_window *window, bm_position at, int cost, int side)
{
    switch (at.down * 8 + at.right) {
    case 0: return measure(window, at, cost, side, WHOLE);
    case 4: return measure(window, at, cost, side, HALF_RIGHT);
    case 4 * 8: return measure(window, at, cost, side, HALF_DOWN);
    default: return measure(window, at, cost, side, BETWEEN);
    }
}

static uint32_t sad_16(const bm_window *w, bm_position at) { return measure_at(w, at, BM_SAD, 16); }
static uint32_t ssd_16(const bm_window *w, bm_position at) { return measure_at(w, at, BM_SSD, 16); }
static uint32_t sad_any(const bm_window *w, bm_position at) { return measure_at(w, at, BM_SAD, 0); }
static uint32_t ssd_any(const bm_window *w, bm_position at) { return measure_at(w, at, BM_SSD, 0); }

static uint32_t cost_anywhere(const bm_window *window, bm_vector v)
{
    return window->cost(window, bm_displace(window->b, window->area, v));
}

/* Whether `v` takes the inlined path, on which nothing is masked, clamped or interpolated. */
PRIMITIVE bool is_direct(const bm_window *window, bm_vector v)
{
    return (unsigned)(v.x - window->direct.x) < (unsigned)window->direct.width &&
           (unsigned)(v.y - window->direct.y) < (unsigned)window->direct.height &&
           !((v.x | v.y) & (BM_PIXEL - 1));
}

/* Sums to the SAD at `x` and `y` pixels from a direct vector. */
PRIMITIVE vec direct_sad(const bm_window *window, bm_vector v, int x, int y)
{
    const ptrdiff_t stride = window->b->stride;
    const uint8_t *from = window->in_b + (v.y >> BM_PIXEL_BITS) * stride + (v.x >> BM_PIXEL_BITS);
    const strips s = {from, stride, STRIP, STRIP / VEC_GROUPS, 1};
    vec sum = zeros();
#pragma GCC unroll 8
    for (int line = 0; line < s.lines; line++)
        sum = add_cost(BM_SAD, window->bytes[line], load_strip(s, x, line + y), sum);
    return sum;
}

PRIMITIVE uint32_t bm_window_cost(const bm_window *window, bm_vector v)
{
    return is_direct(window, v) ? total_32(direct_sad(window, v, 0, 0)) : cost_anywhere(window, v);
}

PRIMITIVE bm_diamond bm_window_diamond(const bm_window *window, bm_vector v)
{
    if (!is_direct(window, v))
        return (bm_diamond){cost_anywhere(window, bm_vector_of(v.x - BM_PIXEL, v.y)),
                            cost_anywhere(window, bm_vector_of(v.x + BM_PIXEL, v.y)),
                            cost_anywhere(window, bm_vector_of(v.x, v.y - BM_PIXEL)),
                            cost_anywhere(window, bm_vector_of(v.x, v.y + BM_PIXEL))};
    /* The SAD of 256 bytes fits 16 bits, so two are totalled at once. */
    uint32_t across =
        total_32(or_bits(direct_sad(window, v, -1, 0), shl_32(direct_sad(window, v, 1, 0), 16)));
    uint32_t along =
        total_32(or_bits(direct_sad(window, v, 0, -1), shl_32(direct_sad(window, v, 0, 1), 16)));
    return (bm_diamond){across & UINT16_MAX, across >> 16, along & UINT16_MAX, along >> 16};
}

PRIMITIVE vec compensate_16(vec luma, bm_exposure exposure)
{
    vec scaled = mulhi_u16(shl_16(luma, BM_GAIN_BITS), splat_16(exposure.gain << BM_SHADE_BITS));
    return shr_s16(add_16(scaled, splat_16(exposure.offset + BM_SHADE / 2)), BM_SHADE_BITS);
}

PRIMITIVE void bm_window_compensate(bm_window *window, bm_exposure exposure)
{
    const strips s =
        strips_at(window->a, window->area.x, window->area.y, window->shape, window->pixel_size);
    EACH_VECTOR(s)
    {
        vec a = load_strip(s, byte, line);
        if (!bm_is_same_exposure(exposure))
            a = pack_u8(compensate_16(widen_low_u8(a), exposure),
                        compensate_16(widen_high_u8(a), exposure));
        window->bytes[index] = and_bits(a, window->masks[index]);
    }
}

/* `side` is as for `measure`. */
PRIMITIVE bm_block_sums sum_window(const bm_window *window, bm_position at, int side)
{
    const strips s =
        strips_at(window->b, at.x, at.y, side ? bm_vector_of(side, side) : window->shape, 1);
    const corner_weights weights = weigh_corners(at.right, at.down);
    vec luma = zeros(), squared_luma = zeros(), squared_error = zeros();
    vec predicted = zeros(), squared_predicted = zeros(), absolute_error = zeros();
    EACH_VECTOR(s)
    {
        vec a = window->bytes[index];
        vec b = sample_strip(s, byte, line, weights);
        b = side ? b : and_bits(b, window->masks[index]);
        luma = add_cost(BM_SAD, a, zeros(), luma);
        predicted = add_cost(BM_SAD, b, zeros(), predicted);
        squared_luma = dp4a(a, a, squared_luma);
        squared_predicted = dp4a(b, b, squared_predicted);
        squared_error = add_cost(BM_SSD, a, b, squared_error);
        absolute_error = add_cost(BM_SAD, a, b, absolute_error);
    }
    return (bm_block_sums){total_32(luma),          total_32(predicted),
                           total_32(squared_luma),  total_32(squared_predicted),
                           total_32(squared_error), total_32(absolute_error)};
}

/* The window is on the luma. Inlined, so that sums which nobody reads are not made. */
PRIMITIVE bm_block_sums bm_window_sums(const bm_window *window, bm_vector v)
{
    const bm_position at = bm_displace(window->b, window->area, v);
    return window->cost == sad_16 ? sum_window(window, at, 16) : sum_window(window, at, 0);
}

static void shape_window(bm_window *window, bm_vector shape)
{
    const int band = bm_divide_up(shape.y, VEC_GROUPS);
    int index = 0;
    for (int strip = 0; strip < shape.x; strip += STRIP)
        for (int line = 0; line < band; line++)
            window->masks[index++] =
                and_bits(first_bytes_of_groups(shape.x - strip),
                         first_bytes(bm_divide_up(shape.y - line, band) * STRIP));
    window->shape = shape;
}

PRIMITIVE void clear_window(bm_window *window)
{
    window->a = NULL;
    window->area = window->direct = (bm_area){0, 0, 0, 0};
    window->shape = bm_vector_of(0, 0);
}

static void adapt_window(bm_window *window, const bmatch_plane frames[2], bm_area area, int cost)
{
    window->a = &frames[0];
    window->b = &frames[1];
    window->pixel_size = bm_pixel_size(frames[0].format);
    bm_vector shape = {area.width * window->pixel_size, area.height};
    if (bm_distance(shape, window->shape) > 0)
        shape_window(window, shape);
    if (area.width == 16 && shape.x == 16 && shape.y == 16)
        window->cost = cost == BM_SAD ? sad_16 : ssd_16;
    else
        window->cost = cost == BM_SAD ? sad_any : ssd_any;
    window->direct.width = window->cost == sad_16 ? (frames[1].width + STRIP) * BM_PIXEL : 0;
    window->direct.height = (frames[1].height + STRIP) * BM_PIXEL;
}

/* The window must have been cleared once, and keeps to one cost from then on. */
PRIMITIVE void bm_window_open(bm_window *window, const bmatch_plane frames[2], bm_area area,
                              int cost)
{
    if (window->a != frames || area.width != window->area.width ||
        area.height != window->area.height)
        adapt_window(window, frames, area, cost);
    window->area = area;
    window->in_b = BM_ROW(const uint8_t, &frames[1], area.y) + area.x;
    if (window->cost != sad_16) {
        bm_window_compensate(window, bm_same_exposure());
        return;
    }
    window->direct.x = -(area.x + STRIP) * BM_PIXEL;
    window->direct.y = -(area.y + STRIP) * BM_PIXEL;
    const strips s = strips_at(&frames[0], area.x, area.y, bm_vector_of(STRIP, STRIP), 1);
    EACH_VECTOR(s) { window->bytes[index] = load_strip(s, byte, line); }
}

/* Rows of blocks span more rows of pixels than the processor's own prefetcher follows. So each
 * block fetches its share of the cache lines below it. */
PRIMITIVE void fetch_next_row(const bm_window *window, int column)
{
    enum { SHARE = STRIP * STRIP / BM_ALIGNMENT, KEEP_IN_L2 = 2 };
    if (window->cost != sad_16)
        return;
    const int top = window->area.y + STRIP + column % (STRIP / SHARE) * SHARE;
    BM_UNROLL
    for (int i = 0; i < SHARE; i++) {
        __builtin_prefetch(BM_ROW(char, window->a, top + i) + window->area.x, 0, KEEP_IN_L2);
        __builtin_prefetch(BM_ROW(char, window->b, top + i + STRIP / 2) + window->area.x, 0,
                           KEEP_IN_L2);
    }
}

#endif
