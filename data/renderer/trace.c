#include "trace.h"

enum { RAYS_PER_SIDE = 3, MAX_STEPS = 2000 };

#define FAR 20.0
#define TOUCHING 1e-6 /* metres: under a thousandth of a pixel */
#define PENUMBRA 0.14 /* the lamp's apparent radius */

typedef struct ray {
    vec3 origin, direction;
} ray;

typedef struct hit {
    int body;
    double distance;
    vec3 point; /* in the body's frame */
} hit;

static ray ray_to_body(const pose *pose, ray world)
{
    return (ray){point_to_body(pose, world.origin), direction_to_body(pose, world.direction)};
}

/* Narrows [near, far] to the part of the ray within a box; false where nothing is left. */
static bool clip_to_box(ray ray, vec3 size, double *near, double *far)
{
    const double origin[3] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const double direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    const double half[3] = {size.x, size.y, size.z};
    for (int i = 0; i < 3; i++) {
        double a = (-half[i] - origin[i]) / direction[i], b = (half[i] - origin[i]) / direction[i];
        *near = most(*near, least(a, b));
        *far = least(*far, most(a, b));
    }
    return *near < *far;
}

/* Floor and wall fill every view, so that each ray hits something. */
static hit cast(const shot *shot, ray world)
{
    hit nearest = {.distance = FAR};
    for (int i = 0; i < BODY_COUNT; i++) {
        ray ray = ray_to_body(&shot->bodies[i], world);
        double at = 0, far = nearest.distance;
        if (!clip_to_box(ray, BODIES[i].size, &at, &far))
            continue;
        for (int step = 0; step < MAX_STEPS && at < far; step++) {
            vec3 point = along(ray.origin, ray.direction, at);
            double gap = BODIES[i].distance(point, BODIES[i].size);
            if (gap < TOUCHING) {
                nearest = (hit){i, at, point};
                break;
            }
            at += gap;
        }
    }
    return nearest;
}

/* From 0 in full shadow to 1, by how narrowly the ray to the lamp misses each body. */
static double lamp_share(const shot *shot, ray world)
{
    double share = 1;
    for (int i = 0; i < BODY_COUNT && share > 0; i++) {
        ray ray = ray_to_body(&shot->bodies[i], world);
        double at = 0.01, far = 1.2;
        if (!clip_to_box(ray, add(BODIES[i].size, (vec3){0.15, 0.15, 0.15}), &at, &far))
            continue;
        while (at < far && share > 0) {
            double gap = BODIES[i].distance(along(ray.origin, ray.direction, at), BODIES[i].size);
            share = least(share, 0.5 + 0.5 * gap / (PENUMBRA * at));
            at += most(0.7 * gap, 0.006);
        }
    }
    return ramp(0, 1, share);
}

/* From 0 in a crevice to 1 in the open, by how near other surfaces are along the normal. */
static double sky_share(const shot *shot, vec3 point, vec3 normal)
{
    double share = 1;
    for (int step = 0; step < 3; step++) {
        double reach = 0.012 * (1 + 2 * step * step), gap = reach;
        vec3 probe = along(point, normal, reach);
        for (int i = 0; i < BODY_COUNT; i++)
            gap = least(gap,
                        BODIES[i].distance(point_to_body(&shot->bodies[i], probe), BODIES[i].size));
        share *= 0.55 + 0.45 * most(gap / reach, -1);
    }
    return share;
}

static vec3 normal_at(const body *body, vec3 point)
{
    static const vec3 corners[4] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++)
        sum = along(sum, corners[i], body->distance(along(point, corners[i], 1e-4), body->size));
    return unit(sum);
}

/* A warm lamp from the upper left, a cool sky, and the floor's glow from below. */
static vec3 shade(const shot *shot, ray view, hit hit)
{
    const body *body = &BODIES[hit.body];
    const vec3 to_lamp = unit((vec3){-0.6, 0.72, -0.5});
    vec3 point = along(view.origin, view.direction, hit.distance);
    vec3 normal = direction_to_world(&shot->bodies[hit.body], normal_at(body, hit.point));
    double facing = dot(normal, to_lamp);
    double lit = facing > 0 ? facing * lamp_share(shot, (ray){point, to_lamp}) : 0;
    vec3 off_centre = subtract(point, (vec3){0, 0.1, 0.2});
    vec3 lamp = scale((vec3){1.2, 1.08, 0.9}, lit / (1 + 0.3 * dot(off_centre, off_centre)));
    vec3 sky = mix((vec3){0.30, 0.20, 0.13}, (vec3){0.25, 0.30, 0.38}, 0.5 + 0.5 * normal.y);
    vec3 light = along(lamp, sky, sky_share(shot, point, normal));
    double highlight = saturate(dot(normal, unit(subtract(to_lamp, view.direction))));
    for (int i = 0; i < 6; i++)
        highlight *= highlight;
    vec3 diffuse = multiply(body->colour(hit.point, body->size, body->tint), light);
    return along(diffuse, lamp, body->gloss * highlight);
}

/* Whole coordinates are the centres of pixels. */
static ray ray_through(const shot *shot, double x, double y)
{
    vec3 forward = {x - (shot->width - 1) / 2.0, (shot->height - 1) / 2.0 - y, shot->focal};
    return (ray){shot->camera.origin, unit(direction_to_world(&shot->camera, forward))};
}

static uint8_t encode(double linear) { return (uint8_t)(255 * sqrt(saturate(linear)) + 0.5); }

void render_pixel(const shot *shot, int x, int y, uint8_t rgb[3])
{
    vec3 sum = {0, 0, 0};
    for (int i = 0; i < RAYS_PER_SIDE; i++)
        for (int j = 0; j < RAYS_PER_SIDE; j++) {
            ray ray = ray_through(shot, x - 0.5 + (i + 0.5) / RAYS_PER_SIDE,
                                  y - 0.5 + (j + 0.5) / RAYS_PER_SIDE);
            sum = along(sum, shade(shot, ray, cast(shot, ray)),
                        1.0 / (RAYS_PER_SIDE * RAYS_PER_SIDE));
        }
    rgb[0] = encode(sum.x);
    rgb[1] = encode(sum.y);
    rgb[2] = encode(sum.z);
}

displacement follow_pixel(const shot *from, const shot *to, int x, int y)
{
    hit seen = cast(from, ray_through(from, x, y));
    vec3 point = point_to_body(&to->camera, point_to_world(&to->bodies[seen.body], seen.point));
    double u = (to->width - 1) / 2.0 + to->focal * point.x / point.z;
    double v = (to->height - 1) / 2.0 - to->focal * point.y / point.z;
    bool in_frame = u >= -0.5 && u <= to->width - 0.5 && v >= -0.5 && v <= to->height - 0.5;
    bool visible = in_frame && cast(to, ray_through(to, u, v)).distance > length(point) - 1e-3;
    return (displacement){u - x, v - y, visible};
}
