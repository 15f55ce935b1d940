/* Vectors and rotations in camera axes: x right, y down, z forward. */
#ifndef BM_RIG_MATRIX_H
#define BM_RIG_MATRIX_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

typedef struct matrix {
    vector rows[3];
} matrix;

#define MATRIX_IDENTITY ((matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

/* a + k b */
static inline vector vector_add(vector a, double k, vector b)
{
    return (vector){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}

static inline vector vector_scale(vector a, double k)
{
    return (vector){k * a.x, k * a.y, k * a.z};
}
static inline double vector_dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vector_length(vector a) { return sqrt(vector_dot(a, a)); }
static inline vector vector_unit(vector a) { return vector_scale(a, 1 / vector_length(a)); }

static inline vector vector_cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector matrix_apply(const matrix *m, vector v)
{
    return (vector){vector_dot(m->rows[0], v), vector_dot(m->rows[1], v),
                    vector_dot(m->rows[2], v)};
}

/* By the transpose, which undoes a rotation. */
static inline vector matrix_apply_back(const matrix *m, vector v)
{
    return vector_add(vector_add(vector_scale(m->rows[0], v.x), v.y, m->rows[1]), v.z, m->rows[2]);
}

/* a times the transpose of b */
static inline matrix matrix_times_transpose(const matrix *a, const matrix *b)
{
    return (matrix){
        {matrix_apply(b, a->rows[0]), matrix_apply(b, a->rows[1]), matrix_apply(b, a->rows[2])}};
}

static inline matrix matrix_transpose(const matrix *m)
{
    return matrix_times_transpose(&MATRIX_IDENTITY, m);
}

/* The root of the summed squares of the difference. */
static inline double matrix_distance_from_identity(const matrix *m)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        vector difference = vector_add(m->rows[i], -1, MATRIX_IDENTITY.rows[i]);
        sum += vector_dot(difference, difference);
    }
    return sqrt(sum);
}

#endif
