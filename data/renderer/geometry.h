/* Points, colours and rotations. The renderer keeps to + - * /, floor and sqrt, which round alike
 * on every machine. */
#ifndef BM_RENDERER_GEOMETRY_H
#define BM_RENDERER_GEOMETRY_H

#include <math.h>

/* As a colour: linear red, green and blue. */
typedef struct vec3 {
    double x, y, z;
} vec3;

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }
static inline double saturate(double a) { return least(most(a, 0), 1); }
static inline double planar(double a, double b) { return sqrt(a * a + b * b); }

/* Rises smoothly from 0 at `low` to 1 at `high`. */
static inline double ramp(double low, double high, double value)
{
    double t = saturate((value - low) / (high - low));
    return t * t * (3 - 2 * t);
}

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 multiply(vec3 a, vec3 b) { return (vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }
static inline vec3 scale(vec3 a, double k) { return (vec3){a.x * k, a.y * k, a.z * k}; }
static inline vec3 along(vec3 a, vec3 step, double k) { return add(a, scale(step, k)); }
static inline vec3 mix(vec3 a, vec3 b, double t) { return along(a, subtract(b, a), t); }
static inline double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vec3 a) { return sqrt(dot(a, a)); }
static inline vec3 unit(vec3 a) { return scale(a, 1 / length(a)); }

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* A turn is a Gibbs vector: its axis times the tangent of half its angle. */
static inline vec3 turn(vec3 point, vec3 by)
{
    vec3 side = cross(by, point);
    return along(point, add(side, cross(by, side)), 2 / (1 + dot(by, by)));
}

/* Where a body is, and its own axes in the world. */
typedef struct pose {
    vec3 origin, x, y, z;
} pose;

static inline vec3 direction_to_world(const pose *body, vec3 d)
{
    return along(along(scale(body->x, d.x), body->y, d.y), body->z, d.z);
}

static inline vec3 direction_to_body(const pose *body, vec3 d)
{
    return (vec3){dot(d, body->x), dot(d, body->y), dot(d, body->z)};
}

static inline vec3 point_to_world(const pose *body, vec3 p)
{
    return add(body->origin, direction_to_world(body, p));
}

static inline vec3 point_to_body(const pose *body, vec3 p)
{
    return direction_to_body(body, subtract(p, body->origin));
}

#endif
