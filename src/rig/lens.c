#include "rig/lens.h"

#include "base/arc_tangent.h"

/* The distorted radius over the ideal one, whose square is `r2`. */
static double radial_gain(const camera_lens *lens, double r2)
{
    const double *k = lens->k;
    if (!lens->equidistant)
        return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
               (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    if (r2 < 1e-16)
        return 1;
    double r = sqrt(r2), angle = bm_arc_tangent(r), a2 = angle * angle;
    return angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / r;
}

bool bm_camera_lens_distorts(const camera_lens *lens)
{
    for (int i = 0; i < CAMERA_COEFFICIENTS; i++)
        if (lens->k[i] != 0)
            return true;
    return lens->equidistant;
}

/* Fitted rational models often have a pole next to a zero, a blip that is no fold. So a fold is a
 * fall that lasts for several steps. */
double bm_camera_lens_reach(const camera_lens *lens)
{
    enum { STEPS = 500, FALLING_STEPS = 6 };
    double r = 0, radius = 0, rising_until = 0;
    for (int step = 0, falling = 0; step < STEPS && falling < FALLING_STEPS; step++) {
        r += 0.01 * (1 + r);
        double next = r * radial_gain(lens, r * r);
        falling = next > radius ? 0 : falling + 1;
        if (!falling)
            rising_until = r;
        radius = next;
    }
    return rising_until;
}

bool bm_camera_project(const camera_lens *lens, double reach, vector ray, double *x, double *y)
{
    if (!(ray.z > 0))
        return false;
    const double *k = lens->k;
    double nearness = 1 / ray.z, u = ray.x * nearness, v = ray.y * nearness, r2 = u * u + v * v;
    double gain = radial_gain(lens, r2), du = u * gain, dv = v * gain;
    if (!lens->equidistant) {
        du += 2 * k[2] * u * v + k[3] * (r2 + 2 * u * u) + r2 * (k[8] + r2 * k[9]);
        dv += 2 * k[3] * u * v + k[2] * (r2 + 2 * v * v) + r2 * (k[10] + r2 * k[11]);
    }
    *x = lens->pinhole.fx * du + lens->pinhole.skew * dv + lens->pinhole.cx;
    *y = lens->pinhole.fy * dv + lens->pinhole.cy;
    return r2 <= reach * reach;
}
