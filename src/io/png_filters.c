/* A filtered byte is the true one less a prediction from the bytes to its left, above it, and above
 * left. So a row cannot be vectorised, but a diagonal can: lanes are the band's rows, each one
 * pixel behind the row above it.
 *
 *     row 0   . . . x      x: the bytes of one vector
 *     row 1   . . x
 *     row 2   . x
 *
 * What lies above a lane is then what the lane before it gave one pixel earlier. */
#include "io/png_filters.h"

#include <png.h>

#include "simd/baseline.h"
#include "simd/transpose.h"

static_assert(VEC_BYTES == IO_BAND_ROWS, "a lane for each row");

/* 255 in the lanes whose filter reads that neighbour, else 0. */
typedef struct lane_filters {
    vec left, above, corner;
    mask_8 average;
} lane_filters;

static lane_filters filters_of(const io_band *band)
{
    vec filters = load(band->filters);
    vec all = splat_8(255);
    mask_8 average = equal_8(filters, splat_8(PNG_FILTER_VALUE_AVG));
    vec corner = select_8(equal_8(filters, splat_8(PNG_FILTER_VALUE_PAETH)), all, zeros());
    vec both = select_8(average, all, corner);
    return (lane_filters){select_8(equal_8(filters, splat_8(PNG_FILTER_VALUE_SUB)), all, both),
                          select_8(equal_8(filters, splat_8(PNG_FILTER_VALUE_UP)), all, both),
                          corner, average};
}

/* The first of a, b and c that is nearest to a + b - c. That lies |b - c| from a and |a - c| from
 * b. From c it lies the difference of those if c is between a and b, and else their sum. */
PRIMITIVE vec paeth(vec a, vec b, vec c)
{
    vec from_a = vabsdiff4(b, c);
    vec from_b = vabsdiff4(a, c);
    vec between =
        or_bits(min_u8(subs_u8(a, c), subs_u8(c, b)), min_u8(subs_u8(c, a), subs_u8(b, c)));
    vec from_c = select_8(equal_8(between, zeros()), splat_8(255), vabsdiff4(from_a, from_b));
    return select_8(at_most_u8(min_u8(from_a, from_b), from_c),
                    select_8(at_most_u8(from_a, from_b), a, b), c);
}

/* None, Sub and Up are Paeth with zeros for the neighbours that they do not read. */
PRIMITIVE vec predict(const lane_filters *filters, vec left, vec above, vec corner, bool averages)
{
    vec mean = sub_8(vavrg4(left, above), and_bits(xor_bits(left, above), splat_8(1)));
    vec nearest = paeth(and_bits(left, filters->left), and_bits(above, filters->above),
                        and_bits(corner, filters->corner));
    return averages ? select_8(filters->average, mean, nearest) : nearest;
}

PRIMITIVE void unfilter(const io_band *band, const uint8_t *above, size_t row_size, int pixel_size,
                        bool averages)
{
    enum { FIRST = IO_MAX_PIXEL_SIZE, END = FIRST + VEC_BYTES };
    const lane_filters filters = filters_of(band);
    ptrdiff_t diagonal_step = (ptrdiff_t)io_band_stride(row_size) - pixel_size;
    /* The diagonals of one block, after the last of the block before; and what is above each. */
    uint8_t bytes[END][VEC_BYTES] = {{0}};
    uint8_t uppers[END][VEC_BYTES] = {{0}};
    for (size_t x = 0; x < row_size + (size_t)(IO_BAND_ROWS - 1) * (size_t)pixel_size;
         x += VEC_BYTES) {
        uint8_t *block = (uint8_t *)bytes + FIRST * VEC_BYTES;
        transpose_columns(block, VEC_BYTES, band->rows + x, diagonal_step);
        for (int i = FIRST; i < END; i++) {
            vec left = load(bytes[i - pixel_size]);
            vec upper =
                slide_bytes(load(above + x + (i - FIRST) - (VEC_BYTES - 1)), left, VEC_BYTES - 1);
            store(uppers[i], upper);
            store(bytes[i], add_8(load(bytes[i]), predict(&filters, left, upper,
                                                          load(uppers[i - pixel_size]), averages)));
        }
        transpose_columns(band->rows + x, diagonal_step, block, VEC_BYTES);
        memcpy(bytes, bytes + VEC_BYTES, FIRST * sizeof *bytes);
        memcpy(uppers, uppers + VEC_BYTES, FIRST * sizeof *uppers);
    }
}

void io_unfilter_band(const io_band *band, const uint8_t *above, size_t row_size, int pixel_size)
{
    if (memchr(band->filters, PNG_FILTER_VALUE_AVG, sizeof band->filters))
        unfilter(band, above, row_size, pixel_size, true);
    else
        unfilter(band, above, row_size, pixel_size, false);
}
