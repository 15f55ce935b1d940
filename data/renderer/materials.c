#include "materials.h"

#include <stdbool.h>
#include <stdint.h>

static const vec3 IVORY = {0.86, 0.80, 0.68};
static const vec3 GOLD = {0.80, 0.52, 0.12};

/* From 0 to 1, fixed for each whole-numbered point. */
static double lattice(double x, double y, double z)
{
    uint32_t bits = (uint32_t)(int32_t)x * 0x9e3779b1U ^ (uint32_t)(int32_t)y * 0x85ebca77U ^
                    (uint32_t)(int32_t)z * 0xc2b2ae3dU;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return (bits ^ bits >> 16) / 4294967296.0;
}

static double noise(vec3 p)
{
    vec3 cell = {floor(p.x), floor(p.y), floor(p.z)};
    vec3 t = {ramp(0, 1, p.x - cell.x), ramp(0, 1, p.y - cell.y), ramp(0, 1, p.z - cell.z)};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        sum += lattice(cell.x + i, cell.y + j, cell.z + k) * (i ? t.x : 1 - t.x) *
               (j ? t.y : 1 - t.y) * (k ? t.z : 1 - t.z);
    }
    return sum;
}

/* Octaves of noise, turned against each other to hide the lattice; about 0.5 on average. */
static double clouds(vec3 p, double frequency, int octaves)
{
    double sum = 0, total = 0, weight = 1;
    p = scale(p, frequency);
    for (int i = 0; i < octaves; i++) {
        p = turn(p, (vec3){0.3, 0.5, 0.2});
        sum += weight * noise(p);
        total += weight;
        weight *= 0.6;
        p = scale(p, 2.1);
    }
    return sum / total;
}

static vec3 grainy(vec3 colour, vec3 p, double frequency, double strength)
{
    return scale(colour, 1 + strength * (2 * clouds(p, frequency, 2) - 1));
}

/* The distance to the nearest whole number. */
static double from_whole(double value) { return fabs(value - floor(value + 0.5)); }

static vec3 glaze(double pick)
{
    static const vec3 glazes[] = {{0.02, 0.20, 0.30}, {0.05, 0.42, 0.42}, {0.85, 0.50, 0.08},
                                  {0.62, 0.12, 0.05}, {0.80, 0.74, 0.60}, {0.03, 0.09, 0.26}};
    return glazes[(int)(pick * 6)];
}

vec3 planks(vec3 point, vec3 size, vec3 tint)
{
    (void)size;
    double across = point.x / 0.17, board = floor(across), shade = lattice(board, 1, 2);
    vec3 fibre = {point.x + board, 0, point.z * 0.11};
    double rings = 2 * from_whole(11 * clouds(fibre, 9, 2));
    vec3 wood = mix(multiply(tint, (vec3){0.62, 0.52, 0.45}), tint, ramp(0, 0.9, rings));
    wood = grainy(grainy(wood, fibre, 170, 0.5), point, 70, 0.2);
    return scale(wood, (0.8 + 0.4 * shade) * (0.25 + 0.75 * ramp(0.004, 0.02, from_whole(across))));
}

vec3 bricks(vec3 point, vec3 size, vec3 tint)
{
    (void)size;
    double up = point.y / 0.085, course = floor(up);
    double across = point.x / 0.24 + course / 2 + 0.2 * lattice(course, 5, 0);
    double edge = least(from_whole(up) * 0.085, from_whole(across) * 0.24);
    vec3 clay = mix(tint, (vec3){0.20, 0.27, 0.31}, lattice(floor(across), course, 1));
    clay = mix(clay, (vec3){0.46, 0.52, 0.52}, 0.7 * ramp(0.5, 0.8, clouds(point, 9, 4)));
    double inside = ramp(0.007, 0.011, edge + 0.008 * clouds(point, 40, 2));
    return grainy(mix((vec3){0.42, 0.43, 0.41}, clay, inside), point, 75, 0.45);
}

vec3 mosaic(vec3 point, vec3 size, vec3 tint)
{
    double border = least(size.x - fabs(point.x), size.y - fabs(point.y));
    if (border < 0.035)
        return grainy(tint, point, 70, 0.7);
    double u = (point.x + point.y) / 0.1, v = (point.x - point.y) / 0.1;
    double inside = ramp(0.02, 0.06, least(from_whole(u), from_whole(v)));
    return grainy(mix(IVORY, glaze(lattice(floor(u), floor(v), 4)), inside), point, 60, 0.5);
}

vec3 continents(vec3 point, vec3 size, vec3 tint)
{
    double height = clouds(add(point, (vec3){3, 1, 2}), 8, 6) - 0.52;
    vec3 sea = mix(tint, (vec3){0.06, 0.48, 0.58}, ramp(-0.16, 0.02, height));
    vec3 land = mix((vec3){0.80, 0.66, 0.28}, (vec3){0.12, 0.32, 0.07}, ramp(0, 0.09, height));
    vec3 ground = mix(sea, land, ramp(-0.003, 0.003, height));
    double ice = ramp(0.90, 0.93, fabs(point.y) / size.y + 0.4 * height);
    return grainy(mix(ground, IVORY, ice), point, 90, 0.4);
}

/* It lies flat, with its spine towards -z. */
vec3 book(vec3 point, vec3 size, vec3 tint)
{
    bool spine = point.z < 0.006 - size.z;
    if (!spine && fabs(point.y) < size.y - 0.006)
        return grainy(IVORY, multiply(point, (vec3){0.1, 1, 0.1}), 260, 0.6);
    double band = fabs(fabs(point.x) - 0.78 * size.x);
    bool title = fabs(point.x) < 0.5 * size.x && fabs(point.y) < 0.3 * size.y &&
                 noise(multiply(point, (vec3){210, 110, 0})) > 0.45;
    bool gilded = spine && (title || fabs(band - 0.007) < 0.0025);
    return grainy(gilded ? GOLD : tint, point, 130, 0.7);
}

vec3 porcelain(vec3 point, vec3 size, vec3 tint)
{
    double vines = ramp(0.16, 0.26, from_whole(5 * clouds(point, 19, 2)));
    double band = fabs(point.y / size.y - 0.55);
    vec3 colour = mix(tint, (vec3){0.82, 0.84, 0.86}, vines);
    return grainy(band < 0.03 || point.y > 0.95 * size.y ? GOLD : colour, point, 90, 0.2);
}

vec3 marble(vec3 point, vec3 size, vec3 tint)
{
    double vein = from_whole((point.x + point.y) / size.x + 3.5 * clouds(point, 22, 4));
    return grainy(mix(IVORY, tint, ramp(0, 0.24, vein)), point, 120, 0.5);
}

vec3 terrazzo(vec3 point, vec3 size, vec3 tint)
{
    (void)size;
    vec3 colour = tint;
    for (int i = 0; i < 4; i++) {
        double chip = noise(scale(turn(point, (vec3){i, 0.4, 0.7}), 75 + 14 * i));
        colour = mix(colour, glaze(i / 6.0 + 0.01), ramp(0.74, 0.78, chip));
    }
    return grainy(colour, point, 150, 0.25);
}

/* Bit 3 * row + column of a face's pattern is a pip. Opposite faces add up to seven. */
vec3 die(vec3 point, vec3 size, vec3 tint)
{
    static const int patterns[3][2] = {{0x111, 0x145}, {0x101, 0x155}, {0x1c7, 0x010}};
    const double p[3] = {point.x / size.x, point.y / size.y, point.z / size.z};
    int axis = fabs(p[0]) > most(fabs(p[1]), fabs(p[2])) ? 0 : fabs(p[1]) > fabs(p[2]) ? 1 : 2;
    double u = p[(axis + 1) % 3], v = p[(axis + 2) % 3], pip = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (patterns[axis][p[axis] > 0] >> (3 * row + column) & 1)
                pip += ramp(0.18, 0.15, planar(u - 0.48 * (row - 1), v - 0.48 * (column - 1)));
    return mix(speckled(point, size, tint), IVORY, pip);
}

vec3 speckled(vec3 point, vec3 size, vec3 tint)
{
    (void)size;
    return grainy(grainy(tint, point, 35, 0.4), point, 170, 0.55);
}
