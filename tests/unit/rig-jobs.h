/* Seeded stereo jobs with a rig, in every format and with every output. */
#ifndef BM_TESTS_RIG_JOBS_H
#define BM_TESTS_RIG_JOBS_H

#include "scenes.h"

/* Two barrel-distorting cameras 10 cm apart. The right one is turned by `turn` radians about its
 * axis, so that its rectified view has corners that show nothing. */
static inline bmatch_status make_raw_rig(bmatch_context *context, int width, int height,
                                         double turn, bmatch_rig **rig)
{
    const double focal = 0.9 * bm_max(width, height), cx = (width - 1) / 2.0,
                 cy = (height - 1) / 2.0, cosine = 1 - turn * turn / 2;
    const bmatch_camera camera = {{focal, 0, cx, 0, focal, cy, 0, 0, 1}, {-0.1, 0.02}, 0};
    const double rotation[] = {cosine, -turn, 0, turn, cosine, 0, 0, 0, 1};
    return bmatch_rig_from_cameras(context, (const bmatch_camera[]){camera, camera}, rotation,
                                   (const double[]){-0.1, 0, 0}, width, height, 0, rig);
}

/* A grey or colour image of a scene moved by dx. Its channels differ. */
static inline void paint_image(const bmatch_plane *image, int dx)
{
    const int channels = bm_channels(image->format), size = bm_sample_size(image->format);
    bmatch_plane samples = *image;
    samples.format = size == 1 ? BMATCH_U8 : BMATCH_U16;
    for (int y = 0; y < image->height; y++)
        for (int i = 0; i < image->width * channels; i++) {
            const int x = i / channels - dx;
            const int value = scene_at(BLOTCHES, x, y) + noise_at(x, y + 99 * (i % channels)) / 4;
            put_sample(&samples, i, y, size == 1 ? value : value * 257 - x % 7);
        }
}

static const int image_formats[] = {BMATCH_U8,     BMATCH_U16,   BMATCH_RGB,   BMATCH_BGR,
                                    BMATCH_RGBA,   BMATCH_BGRA,  BMATCH_RGB16, BMATCH_BGR16,
                                    BMATCH_RGBA16, BMATCH_BGRA16};

enum { LEFT, RIGHT, MASK, DISPARITY, DEPTH, POINTS, RECTIFIED_LEFT, RECTIFIED_RIGHT, RIG_PLANES };

typedef struct rig_trial {
    int width, height, formats[2];
    bool raw, masked, right_view, filtered;
    bmatch_rig *rig;
} rig_trial;

/* The caller releases its rig. */
static inline rig_trial random_rig_trial(bmatch_context *context, uint64_t *seed, int most_width)
{
    rig_trial trial = {.width = random_between(seed, 2, most_width)};
    trial.height = random_between(seed, 2, 36);
    for (int side = 0; side < 2; side++)
        trial.formats[side] = image_formats[random_between(seed, 0, BM_COUNT(image_formats) - 1)];
    const uint32_t bits = random_bits(seed) >> 24;
    trial.raw = bits & 3;
    trial.masked = bits & 4;
    trial.right_view = bits & 8;
    trial.filtered = bits & 16;
    const double turn = random_between(seed, -15, 15) / 100.0;
    CHECK((trial.raw
               ? make_raw_rig(context, trial.width, trial.height, turn, &trial.rig)
               : bmatch_rig_from_focal(context, 90, 0.1, -2.5, NULL, &trial.rig)) == BMATCH_OK,
          "%s", bmatch_message(context));
    return trial;
}

/* The left view is rectified in its own format, and the right one as luma. */
static inline void make_rig_planes(const void *job, bmatch_plane *planes)
{
    const rig_trial *trial = job;
    const int formats[RIG_PLANES] = {
        trial->formats[0], trial->formats[1], BMATCH_U8,         BMATCH_F32,
        BMATCH_F32,        BMATCH_F32X3,      trial->formats[0], bm_luma_format(trial->formats[1])};
    for (int i = 0; i < RIG_PLANES; i++)
        planes[i] = new_packed_plane(formats[i], trial->width, trial->height);
    paint_image(&planes[LEFT], 0);
    paint_image(&planes[RIGHT], -4);
    paint(&planes[MASK], BLOTCHES, 0, 0, 1, -60);
}

static inline bmatch_status try_with_rig(bmatch_context *context, const rig_trial *trial,
                                         const bmatch_plane *planes)
{
    set_text(context, "range", "0:7");
    set_text(context, "view", trial->right_view ? "right" : "left");
    set_text(context, "depth-range", trial->filtered ? "1:7" : NULL);
    bmatch_set_rig(context, trial->rig);
    bmatch_attach(context, BMATCH_LEFT_MASK, trial->masked ? &planes[MASK] : NULL);
    for (int i = DEPTH; i < RIG_PLANES; i++)
        bmatch_attach(context, (bmatch_extra)(BMATCH_DEPTH + i - DEPTH), &planes[i]);
    return bmatch_stereo(context, &planes[LEFT], &planes[RIGHT], &planes[DISPARITY]);
}

static inline void match_with_rig(bmatch_context *context, const void *trial,
                                  const bmatch_plane *planes)
{
    CHECK(try_with_rig(context, trial, planes) == BMATCH_OK, "%s", bmatch_message(context));
}

static inline bool same_pixels(const bmatch_plane *a, const bmatch_plane *b)
{
    return hash_plane(0, a) == hash_plane(0, b);
}

static inline void free_planes(const bmatch_plane *planes, int count)
{
    for (int i = 0; i < count; i++)
        free(planes[i].data);
}

#endif
