/* The still life: its bodies, and where they and the camera are at a given time. World axes are
 * x right, y up and z away, in metres; time counts frames. */
#ifndef BM_RENDERER_SCENE_H
#define BM_RENDERER_SCENE_H

#include "materials.h"

/* The signed distance from a point in the body's frame to its surface, or less. */
typedef double shape(vec3 point, vec3 size);

typedef struct path {
    vec3 start, turned;  /* at time 0 */
    vec3 velocity, spin; /* per frame; the spin is a turn about the body's own axes */
} path;

typedef struct body {
    shape *distance;
    vec3 size; /* half extents */
    material *colour;
    vec3 tint;
    double gloss;
    path path;
} body;

enum { BODY_COUNT = 13 };
extern const body BODIES[BODY_COUNT];

#define BASELINE 0.08

/* One exposure. The principal point is the middle of the image. */
typedef struct shot {
    int width, height;
    double focal;
    pose camera;
    pose bodies[BODY_COUNT];
} shot;

/* `eye` is 0 for the left camera and 1 for the right. */
shot set_up_shot(int width, int height, double time, int eye);

#endif
