/* DESCRIBE, mirroring the fixed-point rounding of the alignment, the gain, the blur and the
 * halving. */
#include "stereo/reference/level.h"

static float input_luma(const bm_luma_source *source, int x, int y)
{
    const bmatch_plane *image = &source->image;
    x = source->mirrored ? image->width - 1 - x : x;
    y = bm_clamp(y, 0, image->height - 1);
    float luma = image->format == BMATCH_U8 ? 256.0F * (float)BM_ROW(uint8_t, image, y)[x]
                                            : (float)BM_ROW(uint16_t, image, y)[x];
    if (source->mask.data)
        return BM_ROW(uint8_t, &source->mask, y)[x] ? fmaxf(luma, 1) : 0;
    return luma;
}

/* In rows. u and v are in 1/1024, as the terms are. */
static double row_offset(const bm_luma_source *source, int x, int y)
{
    const int *term = source->alignment.terms;
    double width = source->image.width;
    double height = source->image.height;
    double centre = fmin(floor(x / 32.0) * 32 + 16, width);
    double u = trunc((2 * centre - width) * 1024 / width);
    double v = trunc((2 * y + 1 - height) * 1024 / height);
    double of_u = term[1] + floor((term[3] * u + term[4] * v) / 1024);
    double of_v = term[2] + floor(term[5] * v / 1024);
    return floor((term[0] + floor((of_u * u + of_v * v) / 1024)) / 32 + 0.5) / 32;
}

static float aligned_luma(const bm_luma_source *source, int x, int y)
{
    double row = y + (source->aligned ? row_offset(source, x, y) : 0);
    float upper = input_luma(source, x, (int)floor(row));
    float lower = input_luma(source, x, (int)ceil(row));
    if (source->masked && (upper == 0 || lower == 0))
        return 0;
    return upper + (float)trunc((lower - upper) * (row - floor(row)));
}

static float mean_up(float a, float b) { return ceilf((a + b) / 2); }

/* (1 2 1) / 4 */
static float smoothed(float before, float own, float after)
{
    return mean_up(mean_up(before, after), own);
}

float bm_reference_halved_luma(const float_level *level, int view, int x, int y)
{
    float columns[2];
    for (int i = 0; i < 2; i++) {
        float upper = level->luma[view][pixel(level, 2 * x + i, 2 * y)];
        float lower = level->luma[view][pixel(level, 2 * x + i, 2 * y + 1)];
        if (level->plan->views[view].source.masked && (upper == 0 || lower == 0))
            return 0;
        columns[i] = mean_up(upper, lower);
    }
    return floorf((columns[0] + columns[1]) / 2);
}

static float blurred_luma(const float_level *level, int view, int x, int y)
{
    const float *luma = level->luma[view];
    float columns[3];
    for (int i = 0; i < 3; i++)
        columns[i] =
            smoothed(luma[pixel(level, x + i - 1, y - 1)], luma[pixel(level, x + i - 1, y)],
                     luma[pixel(level, x + i - 1, y + 1)]);
    float own = luma[pixel(level, x, y)];
    float to_mean = smoothed(columns[0], columns[1], columns[2]) - own;
    return own + truncf(to_mean * (float)level->tuning.blur / BM_WHOLE_FACTOR);
}

static float clipped_steps(float difference, int gain, float clip)
{
    double steps = floor(float_clamp(difference, -32768, 32767) * (double)gain / 32768 + 0.5);
    return float_clamp((float)steps, -clip, clip);
}

/* Writes the pixel's features and returns the darkest luma that went into them. */
static float describe_pixel(const float_level *level, int view, int x, int y, float *features)
{
    static const int taps[4][2] = {{2, 0}, {-2, 0}, {0, 2}, {0, -2}};
    const bm_luma_source *source = &level->plan->views[view].source;
    const float *luma = level->blurred;
    int gain = (int)fmin(
        floor(source->gain * (double)level->tuning.gain_factor / BM_WHOLE_FACTOR + 0.5), INT16_MAX);
    float own = luma[pixel(level, x, y)];
    float darkest = own;
    if (level->plan->settings.prefilter == BM_LUMA) {
        features[0] = fminf(floorf(own / (float)(1 << source->luma_shift)), 255);
    } else if (level->plan->settings.prefilter == BM_TEXTURE) {
        for (int i = 0; i < 4; i++) {
            float tap = luma[pixel(level, x + taps[i][0], y + taps[i][1])];
            features[i] = clipped_steps(tap - own, gain, BM_STEREO_TEXTURE_CLIP);
            darkest = fminf(darkest, tap);
        }
    } else {
        float sides[2];
        for (int i = 0; i < 2; i++) {
            float above = luma[pixel(level, x + 2 * i - 1, y - 1)];
            float beside = luma[pixel(level, x + 2 * i - 1, y)];
            float below = luma[pixel(level, x + 2 * i - 1, y + 1)];
            sides[i] = smoothed(above, beside, below);
            darkest = fminf(fminf(darkest, beside), fminf(above, below));
        }
        features[0] = clipped_steps(sides[1] - sides[0], gain, BM_STEREO_SOBEL_CLIP);
    }
    return darkest;
}

static void describe_view(const float_level *level, int view)
{
    const bm_luma_source *source = &level->plan->views[view].source;
    for (int y = 0; y < level->height; y++) {
        for (int x = 0; x < level->width; x++) {
            size_t at = pixel(level, x, y);
            float luma = level->blurred[at];
            float *features = level->features[view] + at * (size_t)level->planes;
            bool spoilt = describe_pixel(level, view, x, y, features) == 0 && source->masked;
            level->usable[view][at] = (float)(!spoilt     ? BM_USABLE
                                              : luma == 0 ? BM_MASKED
                                                          : BM_TAPS_MASKED);
            for (int i = 0; spoilt && i < level->planes; i++)
                features[i] = 0;
            if (view == 0)
                level->guide[at] = (float)floor(luma * (double)source->gain / 65536);
        }
    }
}

void bm_reference_luma(const float_level *level, const float_level *finer)
{
    for (int view = 0; view < 2; view++)
        for (int y = 0; y < level->height; y++)
            for (int x = 0; x < level->width; x++)
                level->luma[view][pixel(level, x, y)] =
                    finer ? bm_reference_halved_luma(finer, view, x, y)
                          : aligned_luma(&level->plan->views[view].source, x, y);
}

void bm_reference_describe(const float_level *level)
{
    for (int view = 0; view < 2; view++) {
        for (int y = 0; y < level->height; y++)
            for (int x = 0; x < level->width; x++)
                level->blurred[pixel(level, x, y)] = blurred_luma(level, view, x, y);
        describe_view(level, view);
    }
}
