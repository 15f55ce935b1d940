/* Disparity, depth and flow: from floats to the samples of each format. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/half.h"
#include "base/plane.h"
#include "io/encoder.h"
#include "io/writers.h"

#define MILLIMETRES ((io_png_scale){1000, 0})
#define FLO_UNKNOWN 1e10F

enum { MAX_VALUE = 65535, HALF_NAN = 0x7e00, STRAY_PERCENT = 2 };

/* The state of a row encoder. */
typedef struct conversion {
    io_png_scale scale;
    float unknown;         /* as float32 stores it */
    _Atomic int64_t unfit; /* known samples that the encoding cannot hold */
} conversion;

static bool is_known(float value) { return fabsf(value) <= FLT_MAX; }

static bool png_holds(io_png_scale scale, float value)
{
    return io_png_scale_fits(scale, (io_span){value, value});
}

static void encode_floats(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    const float *values = source;
    float unknown = ((const conversion *)rows->state)->unknown;
    for (ptrdiff_t i = 0, count = io_row_samples(rows); i < count; i++)
        io_put_float(encoded + 4 * i, is_known(values[i]) ? values[i] : unknown);
}

static void encode_halves(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    const float *values = source;
    int unfit = 0;
    for (ptrdiff_t i = 0, count = io_row_samples(rows); i < count; i++) {
        bool fits = fabsf(values[i]) <= BM_HALF_MAX;
        unfit += !fits && is_known(values[i]);
        io_put16(encoded + 2 * i, fits ? bm_half_from_float(values[i]) : HALF_NAN,
                 IO_LITTLE_ENDIAN);
    }
    ((conversion *)rows->state)->unfit += unfit;
}

static int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A known value is at least 1. With `drops_excess`, one past the greatest becomes unknown. */
BM_ALWAYS_INLINE void quantise(const io_rows *rows, const float *values, uint8_t *restrict encoded,
                               bool drops_excess)
{
    conversion *state = rows->state;
    float scale = (float)state->scale.scale, offset = (float)state->scale.offset;
    int unfit = 0;
    for (ptrdiff_t x = 0, width = rows->plane->width; x < width; x++) {
        float value = (values[x] - offset) * scale + 0.5F;
        int known = is_known(values[x]), dropped = drops_excess & (value >= MAX_VALUE + 1);
        unfit += known & dropped;
        /* Positive floats have the order of their bits, and integers clamp in fewer steps. */
        int32_t bits =
            bm_clamp(bits_of(value), bits_of(1), bits_of(MAX_VALUE)) & -(known & !dropped);
        memcpy(&value, &bits, sizeof value);
        io_put16(encoded + 2 * x, (uint16_t)(int)value, IO_BIG_ENDIAN);
    }
    state->unfit += unfit;
}

static void encode_disparities(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    quantise(rows, source, encoded, false);
}

static void encode_without_strays(const io_rows *rows, const void *source, uint8_t *encoded)
{
    const float *values = source;
    encode_disparities(rows, source, encoded);
    for (ptrdiff_t x = 0, width = rows->plane->width; x < width; x++)
        if (!png_holds(IO_KITTI_SCALE, values[x]))
            io_put16(encoded + 2 * x, 0, IO_BIG_ENDIAN);
}

static void encode_depths(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    quantise(rows, source, encoded, true);
}

/* R and G hold the vector, and B whether it is known, which one that does not fit is not. */
static void encode_kitti_flow(const io_rows *rows, const void *source, uint8_t *restrict encoded)
{
    const float *vector = source;
    for (int x = 0; x < rows->plane->width; x++, vector += 2, encoded += 6) {
        bool known = png_holds(IO_FLOW_SCALE, vector[0]) && png_holds(IO_FLOW_SCALE, vector[1]);
        for (int i = 0; i < 2; i++) {
            double value =
                known ? (vector[i] - IO_FLOW_SCALE.offset) * IO_FLOW_SCALE.scale + 0.5 : 0;
            value = value < MAX_VALUE ? value : MAX_VALUE;
            io_put16(encoded + 2 * i, (uint16_t)value, IO_BIG_ENDIAN);
        }
        io_put16(encoded + 4, known, IO_BIG_ENDIAN);
    }
}

static bool write_png(io_output *output, const io_rows *rows, const char *content, io_error *error)
{
    io_png_scale scale = ((const conversion *)rows->state)->scale;
    char note[2 * IO_SCALE_TEXT_SIZE];
    snprintf(note, sizeof note, "%s scale=%.15g offset=%.15g", content, scale.scale,
             scale.offset + 0.0);
    return io_encode_png(output, rows, note, error);
}

/* PFM, FLO or NPY. */
static bool write_floats(io_output *output, const io_encoding *encoding, const bmatch_plane *plane,
                         conversion *state, io_error *error)
{
    io_format format = encoding->format;
    bool half = format == IO_NPY && encoding->half;
    state->unknown = format == IO_PFM ? INFINITY : format == IO_FLO ? FLO_UNKNOWN : NAN;
    io_rows rows = {half ? encode_halves : encode_floats, plane, half ? 2 : 4,
                    plane->format == BMATCH_F32X2 ? 2 : 1, state};
    return format == IO_PFM   ? io_encode_pfm(output, &rows, error)
           : format == IO_FLO ? io_encode_flo(output, &rows, error)
                              : io_encode_npy(output, &rows, half ? "<f2" : "<f4", error);
}

static bool write_all_floats(io_output *output, const io_encoding *encoding,
                             const bmatch_plane *plane, io_error *error)
{
    conversion state = {0};
    return write_floats(output, encoding, plane, &state, error) &&
           (state.unfit == 0 || io_fail(error, io_output_name(output),
                                        "a value is too large for float16; leave out --half"));
}

/* The pixels that are known, but that the scale does not hold. */
static int64_t count_unfit(const bmatch_plane *plane, io_png_scale scale)
{
    int channels = plane->format == BMATCH_F32X2 ? 2 : 1;
    int64_t count = 0;
    for (int y = 0; y < plane->height; y++) {
        const float *pixel = BM_ROW(float, plane, y);
        for (int x = 0; x < plane->width; x++, pixel += channels) {
            float first = pixel[0], last = pixel[channels - 1];
            count += is_known(first) && is_known(last) &&
                     !(png_holds(scale, first) && png_holds(scale, last));
        }
    }
    return count;
}

/* Whether the pixels that do not fit may be stored as unknown. If so, it reports their count. */
static bool accept_strays(const io_encoding *encoding, const bmatch_plane *plane,
                          io_png_scale scale)
{
    if (!encoding->strays || encoding->png_scale.scale > 0)
        return false;
    int64_t count = count_unfit(plane, scale);
    if (100 * count >= STRAY_PERCENT * (int64_t)plane->width * plane->height)
        return false;
    *encoding->strays = count;
    return true;
}

bool io_write_disparity(io_output *output, const io_encoding *encoding,
                        const bmatch_plane *disparity, io_error *error)
{
    if (!io_format_holds(encoding->format, IO_DISPARITY))
        return io_fail_format(output, IO_DISPARITY, error);
    if (encoding->format != IO_PNG)
        return write_all_floats(output, encoding, disparity, error);
    conversion state = {.scale =
                            encoding->png_scale.scale > 0 ? encoding->png_scale : IO_KITTI_SCALE};
    io_span span = io_span_of(disparity);
    char formula[IO_SCALE_TEXT_SIZE], better[IO_SCALE_TEXT_SIZE];
    bool fits = io_png_scale_fits(state.scale, span);
    if (!fits && !accept_strays(encoding, disparity, state.scale))
        return io_fail(error, io_output_name(output),
                       "disparities from %g to %g do not fit a 16-bit PNG with %s; "
                       "use --png-scale %s, or write a .pfm or .npy file",
                       span.min, span.max, io_png_scale_formula(state.scale, formula),
                       io_png_scale_text(io_png_scale_for(span), better));
    io_rows rows = {fits ? encode_disparities : encode_without_strays, disparity, 2, 1, &state};
    return write_png(output, &rows, "disparity", error);
}

bool io_write_depth(io_output *output, const io_encoding *encoding, const bmatch_plane *depth,
                    int64_t *too_far, io_error *error)
{
    *too_far = 0;
    if (!io_format_holds(encoding->format, IO_DEPTH))
        return io_fail_format(output, IO_DEPTH, error);
    conversion state = {.scale = MILLIMETRES};
    bool written =
        encoding->format == IO_PNG
            ? write_png(output, &(io_rows){encode_depths, depth, 2, 1, &state}, "depth", error)
            : write_floats(output, encoding, depth, &state, error);
    *too_far = state.unfit;
    return written;
}

bool io_write_flow(io_output *output, const io_encoding *encoding, const bmatch_plane *flow,
                   io_error *error)
{
    if (!io_format_holds(encoding->format, IO_FLOW))
        return io_fail_format(output, IO_FLOW, error);
    if (encoding->format != IO_PNG)
        return write_all_floats(output, encoding, flow, error);
    bmatch_plane components = *flow;
    components.width *= 2;
    io_span span = io_span_of(&components);
    if (!io_png_scale_fits(IO_FLOW_SCALE, span) && !accept_strays(encoding, flow, IO_FLOW_SCALE))
        return io_fail(error, io_output_name(output),
                       "motion of %g pixels does not fit a KITTI PNG, which ends at 512; "
                       "write a .flo or .npy file",
                       fmaxf(-span.min, span.max));
    conversion state = {.scale = IO_FLOW_SCALE};
    return write_png(output, &(io_rows){encode_kitti_flow, flow, 2, 3, &state}, "flow", error);
}
