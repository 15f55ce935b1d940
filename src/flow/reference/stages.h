/* The stages of the float path, and what they share. */
#ifndef BM_FLOW_REFERENCE_STAGES_H
#define BM_FLOW_REFERENCE_STAGES_H

#include "facets/reference/arithmetic.h"
#include "flow/check_rules.h"
#include "flow/fitted.h"
#include "flow/reference/backend.h"

enum { NODE_UNIT = 1 << BM_NODE_BITS, FIELD_UNIT = 1 << BM_FIELD_BITS }; /* a pixel */

typedef struct float_vector {
    double x, y;
} float_vector;

typedef struct float_claim {
    double cost;        /* shortened; infinite where there is no claim */
    float_vector whole; /* in pixels */
} float_claim;

typedef struct float_node {
    float_vector vector[2]; /* by turn */
    float_claim claim[2];
    float_vector prior;
    float_vector across, down; /* the slopes: how the vector changes with x, and with y */
    double cost, activity;
    int state;
} float_node;

/* A step's work on one frame. */
typedef struct float_stage {
    const bm_float_flow *flow;
    const bm_flow_step *step;
    const bm_float_flow_level *level;
    const bm_node_grid *grid; /* the frame's, for its size and turn */
    int frame;
} float_stage;

/* Computes one node or one pixel. */
typedef void float_rule(const float_stage *stage, int x, int y);

float_rule bm_float_flow_texture, bm_float_flow_enlarge, bm_float_flow_nodes, bm_float_flow_claim,
    bm_float_flow_check, bm_float_flow_fill, bm_float_flow_assign, bm_float_flow_smooth,
    bm_float_flow_median, bm_float_flow_warp, bm_float_flow_difference, bm_float_flow_finish,
    bm_float_flow_status;

/* RELAX goes over the pixels several times. */
void bm_float_flow_relax(const float_stage *stage);

/* Applies a rule to each of columns x rows places, with a row to a tile. */
void bm_float_flow_apply(const float_stage *stage, float_rule *rule, int columns, int rows);

static inline float_vector plus(float_vector a, float_vector b)
{
    return (float_vector){a.x + b.x, a.y + b.y};
}

static inline float_vector scaled(float_vector v, double factor)
{
    return (float_vector){v.x * factor, v.y * factor};
}

static inline float_vector minus(float_vector a, float_vector b) { return plus(a, scaled(b, -1)); }
static inline double length(float_vector v) { return fabs(v.x) + fabs(v.y); }
static inline double distance(float_vector a, float_vector b) { return length(minus(a, b)); }

static inline float_vector confined(float_vector v, double limit)
{
    return (float_vector){limited(v.x, limit), limited(v.y, limit)};
}

/* How many whole units come nearest. */
static inline float_vector in_units(float_vector v, double unit)
{
    return (float_vector){rounded(v.x / unit), rounded(v.y / unit)};
}

static inline bool within(double position, int size) { return position >= 0 && position < size; }

/* ---- Nodes ---- */

/* The nearest node in a frame's grid, which may be of any level. */
static inline float_node *node_in(const float_stage *stage, const bm_node_grid *grid, int frame,
                                  int column, int row)
{
    return stage->flow->levels[grid->level].nodes[frame] +
           (ptrdiff_t)bm_clamp(row, 0, grid->rows - 1) * grid->columns +
           bm_clamp(column, 0, grid->columns - 1);
}

static inline float_node *node_at(const float_stage *stage, int column, int row)
{
    return node_in(stage, stage->grid, stage->frame, column, row);
}

static inline float_vector latest_at(const float_stage *stage, int column, int row)
{
    return node_at(stage, column, row)->vector[stage->grid->turn];
}

static inline double node_limit(const float_stage *stage)
{
    return stage->step->level.radius * NODE_UNIT;
}

/* `v`, carried x and y nodes along the slopes of `node`. */
static inline float_vector along_slopes(float_vector v, const float_node *node, double x, double y)
{
    return plus(v, in_units(plus(scaled(node->across, x), scaled(node->down, y)), 32));
}

/* The cell that a node's centre lands in; false if that is outside the grid. */
static inline bool find_landing(const float_stage *stage, int column, int row, bm_vector *cell)
{
    const float_vector cells = in_units(latest_at(stage, column, row), NODE_UNIT * BM_NODE_SPACING);
    *cell = (bm_vector){column + (int)cells.x, row + (int)cells.y};
    return within(cell->x, stage->grid->columns) && within(cell->y, stage->grid->rows);
}

static inline bool is_weak(const float_node *node)
{
    return node->cost + BM_WEAK_COST_FLOOR > node->activity * BM_WEAK_SIXTEENTHS / 16;
}

/* A node's cell in the fit of dx (part 0) or dy. */
static inline bm_float_facet *facet_at(const float_stage *stage, int part, int column, int row)
{
    return stage->flow->facets[2 * stage->frame + part] + (ptrdiff_t)row * stage->grid->columns +
           column;
}

/* ---- Pixels ---- */

/* The value of a frame that has one channel. */
static inline double grey_at(const bm_float_frame *frame, int x, int y)
{
    return value_at(frame, x, y, 0);
}

static inline float_vector vector_at(const bm_float_frame *field, int x, int y)
{
    const float *parts = pixel_at(field, x, y);
    return (float_vector){parts[0], parts[1]};
}

static inline void put_vector(const bm_float_frame *field, int x, int y, float_vector v)
{
    float *parts = pixel_at(field, x, y);
    parts[0] = (float)v.x;
    parts[1] = (float)v.y;
}

/* Whether a pixel's vector, in the field's units, keeps it in a frame of that size. */
static inline bool stays_in(const bm_float_frame *frame, int x, int y, float_vector v)
{
    const float_vector whole = in_units(v, FIELD_UNIT);
    return within(x + whole.x, frame->width) && within(y + whole.y, frame->height);
}

#endif
