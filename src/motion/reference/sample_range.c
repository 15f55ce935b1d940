/* SAMPLE_RANGE, naively, with the rules of motion/depth_rules.h for stuck pixels. Beside an 8-bit
 * frame, the range starts at 0. */
#include <math.h>
#include <stdbool.h>

#include "motion/job.h"
#include "motion/reference/frames.h"

typedef struct span {
    float least, most;
} span;

static const span empty = {INFINITY, -INFINITY};

static void widen(span *span, float least, float most)
{
    span->least = fminf(span->least, least);
    span->most = fmaxf(span->most, most);
}

/* What `length` neighbours in a row all reach. */
static span reached_by(const bmatch_plane *const deep[2], int length)
{
    span reached = empty;
    for (int i = 0; i < 2; i++) {
        for (int y = 0; y < deep[i]->height; y++) {
            for (int x = 0; x + length <= deep[i]->width; x++) {
                span run = empty;
                for (int j = 0; j < length; j++)
                    widen(&run, sample_at(deep[i], x + j, y), sample_at(deep[i], x + j, y));
                widen(&reached, run.most, run.least);
            }
        }
    }
    return reached;
}

static span without_stuck_pixels(const bmatch_plane *const deep[2], span all, span bulk)
{
    const float width = bulk.most - bulk.least;
    span kept = empty;
    span changing[2] = {empty, empty};
    int outliers = 0;
    for (int y = 0; y < deep[0]->height; y++) {
        for (int x = 0; x < deep[0]->width; x++) {
            const float s[2] = {sample_at(deep[0], x, y), sample_at(deep[1], x, y)};
            bool out[2];
            for (int i = 0; i < 2; i++)
                out[i] = s[i] < bulk.least - width || s[i] > bulk.most + width;
            outliers += out[0] || out[1];
            if (out[0] && out[1] &&
                fabsf(s[0] - s[1]) <=
                    fmaxf(fmaxf(s[0], s[1]), bulk.least - width) / BM_STUCK_NOISE_DIVISOR)
                continue;
            for (int i = 0; i < 2; i++)
                widen(out[i] ? &changing[i] : &kept, s[i], s[i]);
        }
    }
    for (int i = 0; i < 2 && changing[0].most >= 0 && changing[1].most >= 0; i++)
        widen(&kept, changing[i].least, changing[i].most);
    return outliers > BM_MOST_STUCK ? all : kept;
}

void bm_float_sample_range(const bmatch_plane frames[2], float *least, float *most)
{
    const bmatch_plane *const deep[2] = {&frames[frames[0].format != BMATCH_U16],
                                         &frames[frames[1].format == BMATCH_U16]};
    span range = {0, 0};
    if (deep[0]->format == BMATCH_U16) {
        const span bulk = reached_by(deep, 3);
        range = reached_by(deep, 1);
        if (bulk.most > bulk.least)
            range = without_stuck_pixels(deep, range, bulk);
    }
    *least = frames[0].format == frames[1].format ? range.least : 0;
    *most = range.most;
}
