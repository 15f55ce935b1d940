/* FINISH: the field as pairs of floats; in a coarse job, through bm_upsampled.
 *
 * Lanes are 16 bits, a pixel of the field each. Its even and odd pixels on level 0 are upsampled
 * apart, and then zipped. */
#include "flow/cpu/stages.h"

/* Writes LANES_16 pixels from x on, as far as the row goes. */
PRIMITIVE void store_pixels(float *row, int x, int width, vec dx, vec dy)
{
    const vec low = zip_low_16(dx, dy), high = zip_high_16(dx, dy);
    const vec halves[2] = {zip_low_groups(low, high), zip_high_groups(low, high)};
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const vec wide = i % 2 ? widen_high_s16(halves[i / 2]) : widen_low_s16(halves[i / 2]);
        const int first = 2 * x + i * LANES_32;
        if (first < 2 * width)
            store_within(row + first, scale_to_float(wide, 1.0F / (1 << BM_FIELD_BITS)),
                         (2 * width - first) * (int)sizeof *row);
    }
}

static void copy_row(const bm_flow_job *job, const bm_flow_step *step, int y)
{
    const field_row from = row_of_field(&step->from, y);
    float *to = BM_ROW(float, &job->flow, y);
    for (int x = 0, width = job->width; x < width; x += LANES_16)
        store_pixels(to, x, width, load(from.parts[0] + x), load(from.parts[1] + x));
}

/* bm_upsampled for pixels of that `luma`. `places` are the four nearest pixels of the field, from
 * index x of its row on. */
PRIMITIVE void upsample(vec parts[2], vec luma, const int16_t *guide, field_row from, int x,
                        const ptrdiff_t places[4], int limit)
{
    vec least = splat_16(INT16_MAX), values[2][4], likest[2] = {zeros(), zeros()};
    BM_UNROLL
    for (int i = 0; i < 4; i++) {
        const vec theirs = and_bits(load(guide + x + places[i]), splat_16(BM_UNSEEN_GUIDE - 1));
        const vec unlike = abs_s16(sub_16(theirs, luma));
        BM_UNROLL
        for (int part = 0; part < 2; part++) {
            values[part][i] = load(from.parts[part] + x + places[i]);
            likest[part] = i ? select_16(less_s16(unlike, least), values[part][i], likest[part])
                             : values[part][i];
        }
        least = min_s16(least, unlike);
    }
    BM_UNROLL
    for (int part = 0; part < 2; part++) {
        vec sum = splat_16(4);
        BM_UNROLL
        for (int i = 0; i < 4; i++) {
            const vec offset = add_if_within(zeros(), subs_s16(values[part][i], likest[part]),
                                             BM_UPSAMPLE_TOLERANCE);
            sum = add_16(sum, mul_16(offset, splat_16(bm_nearest_weight(i))));
        }
        parts[part] =
            clamp_s16(adds_s16(likest[part], add_16(likest[part], shr_s16(sum, 3))), limit);
    }
}

static void upsample_row(const bm_flow_job *job, const bm_flow_step *step, int y)
{
    const field_row from = row_of_field(&step->from, y / 2);
    const int16_t *guide = BM_ROW(const int16_t, &job->guide, y / 2);
    const uint8_t *luma = BM_ROW(const uint8_t, &job->luma, y);
    float *to = BM_ROW(float, &job->flow, y);
    const ptrdiff_t down = (y % 2 ? 1 : -1) * (job->guide.stride / (ptrdiff_t)sizeof *guide);
    const ptrdiff_t even_places[4] = {0, -1, down, down - 1},
                    odd_places[4] = {0, 1, down, down + 1};
    const int width = job->width, limit = job->radius << BM_FIELD_BITS;
    for (int x = 0; x < width; x += 2 * LANES_16) {
        vec even[2], odd[2], first[2], second[2];
        upsample(even, even_u8(load(luma + x)), guide, from, x / 2, even_places, limit);
        upsample(odd, odd_u8(load(luma + x)), guide, from, x / 2, odd_places, limit);
        BM_UNROLL
        for (int part = 0; part < 2; part++) {
            const vec low = zip_low_16(even[part], odd[part]),
                      high = zip_high_16(even[part], odd[part]);
            first[part] = zip_low_groups(low, high);
            second[part] = zip_high_groups(low, high);
        }
        store_pixels(to, x, width, first[0], first[1]);
        store_pixels(to, x + LANES_16, width, second[0], second[1]);
    }
}

void BM_PER_ISA(bm_flow_finish)(const bm_flow_job *job, const bm_flow_step *step,
                                const bm_flow_tile *tile)
{
    const int level = step->level.index;
    for (int y = tile->top << level; y < bm_min(tile->bottom << level, job->height); y++) {
        if (level)
            upsample_row(job, step, y);
        else
            copy_row(job, step, y);
    }
}
