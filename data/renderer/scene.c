#include "scene.h"

static double rounded_box(vec3 p, vec3 size, double radius)
{
    vec3 past = {fabs(p.x) - size.x + radius, fabs(p.y) - size.y + radius,
                 fabs(p.z) - size.z + radius};
    vec3 outside = {most(past.x, 0), most(past.y, 0), most(past.z, 0)};
    return length(outside) + least(most(past.x, most(past.y, past.z)), 0) - radius;
}

static double box(vec3 p, vec3 size) { return rounded_box(p, size, 0.004); }
static double soft_box(vec3 p, vec3 size) { return rounded_box(p, size, size.x / 4); }
static double ball(vec3 p, vec3 size) { return length(p) - size.x; }

static double ring(vec3 p, vec3 size)
{
    return planar(planar(p.x, p.y) - size.x + size.z, p.z) - size.z;
}

static double cylinder(vec3 p, double radius, double bottom, double top)
{
    vec3 section = {planar(p.x, p.z), p.y - (bottom + top) / 2, 0};
    return rounded_box(section, (vec3){radius, (top - bottom) / 2, 1}, 0.005);
}

/* The union of two shapes, with a fillet of this reach. */
static double blend(double a, double b, double reach)
{
    double overlap = most(reach - fabs(a - b), 0);
    return least(a, b) - overlap * overlap / (4 * reach);
}

static double vase(vec3 p, vec3 size)
{
    double belly = ball(add(p, (vec3){0, size.y - 0.95 * size.x, 0}), scale(size, 0.95));
    double neck = cylinder(p, 0.3 * size.x, 0.03 - size.y, size.y - 0.01);
    double lip = cylinder(p, 0.45 * size.x, size.y - 0.022, size.y - 0.008);
    return blend(blend(belly, neck, 0.09), lip, 0.025);
}

static double pedestal(vec3 p, vec3 size)
{
    double foot = cylinder(p, size.x, -size.y, 0.02 - size.y);
    return blend(foot, cylinder(p, 0.014, -size.y, size.y), 0.04);
}

/* clang-format off */
const body BODIES[BODY_COUNT] = {
    {box, {4, 0.1, 4}, planks, {0.56, 0.31, 0.13}, 0,
     {.start = {0, -0.1, 0}, .turned = {0, 0.27, 0}}},
    {box, {4, 2, 0.1}, bricks, {0.07, 0.14, 0.19}, 0,
     {.start = {0, 1, 1.45}, .turned = {0, 0.1, 0}}},
    {box, {0.3, 0.33, 0.015}, mosaic, {0.12, 0.05, 0.025}, 0.05,
     {.start = {-0.66, 0.315, 1.2}, .turned = {0.13, -0.14, 0.018}}},
    {vase, {0.15, 0.25, 0.15}, porcelain, {0.02, 0.07, 0.38}, 0.4,
     {.start = {-0.05, 0.24, 0.62}}},
    {ball, {0.175, 0.175, 0.175}, continents, {0.01, 0.11, 0.34}, 0.2,
     {.start = {0.39, 0.27, 0.3}, .turned = {0, 0, -0.2}, .spin = {0, 0.03, 0}}},
    {pedestal, {0.1, 0.05, 0.1}, speckled, {0.55, 0.34, 0.08}, 0.4,
     {.start = {0.39, 0.05, 0.3}}},
    {box, {0.17, 0.028, 0.12}, book, {0.02, 0.17, 0.15}, 0,
     {.start = {-0.38, 0.028, 0.12}, .turned = {0, 0.12, 0}}},
    {box, {0.15, 0.022, 0.105}, book, {0.40, 0.04, 0.03}, 0,
     {.start = {-0.39, 0.078, 0.12}, .turned = {0, -0.06, 0}}},
    {box, {0.13, 0.018, 0.09}, book, {0.04, 0.08, 0.24}, 0,
     {.start = {-0.37, 0.118, 0.12}, .turned = {0, 0.24, 0}}},
    {ball, {0.055, 0.055, 0.055}, speckled, {0.95, 0.30, 0.015}, 0.15,
     {.start = {-0.36, 0.19, 0.11}}},
    {ring, {0.125, 0.125, 0.036}, terrazzo, {0.84, 0.72, 0.60}, 0.15,
     {.start = {0.07, 0.125, 0.04}, .turned = {0, 0.25, 0}, .spin = {0, 0.035, 0}}},
    {soft_box, {0.048, 0.048, 0.048}, die, {0.62, 0.03, 0.025}, 0.3,
     {.start = {0.27, 0.048, -0.2}, .turned = {0, 0.42, 0},
      .velocity = {-0.006, 0, -0.008}, .spin = {0, -0.04, 0}}},
    {ball, {0.058, 0.058, 0.058}, marble, {0.02, 0.30, 0.15}, 0.4,
     {.start = {-0.13, 0.058, -0.22}, .velocity = {0.012, 0, 0}, .spin = {0, 0, -0.07}}},
};
/* clang-format on */

static const path CAMERA = {.start = {-0.04, 0.44, -1.0},
                            .turned = {0.115, 0.018, -0.002},
                            .velocity = {0.008, 0.001, 0.008},
                            .spin = {0, -0.001, 0}};

static pose pose_at(const path *path, double time)
{
    vec3 spun = scale(path->spin, time);
    return (pose){along(path->start, path->velocity, time),
                  turn(turn((vec3){1, 0, 0}, spun), path->turned),
                  turn(turn((vec3){0, 1, 0}, spun), path->turned),
                  turn(turn((vec3){0, 0, 1}, spun), path->turned)};
}

shot set_up_shot(int width, int height, double time, int eye)
{
    shot shot = {
        .width = width, .height = height, .focal = width, .camera = pose_at(&CAMERA, time)};
    shot.camera.origin = along(shot.camera.origin, shot.camera.x, eye * BASELINE);
    for (int i = 0; i < BODY_COUNT; i++)
        shot.bodies[i] = pose_at(&BODIES[i].path, time);
    return shot;
}
