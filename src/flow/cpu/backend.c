/* Cuts the steps of the dense flow into tiles. */
#include "flow/cpu/backend.h"

#include "base/tiles.h"
#include "facets/cpu/backend.h"
#include "flow/cpu/kernels.h"
#include "simd/builds.h"

BM_ISA_TABLES(bm_flow_kernel_table, bm_flow_kernels);

/* The least work worth a tile: pixels, nodes or cells that are matched, and other nodes. */
enum { TILE_PIXELS = 1 << 15, TILE_MATCHES = 256, TILE_NODES = 2048, LEAST_RELAX_ROWS = 48 };

typedef struct tiling {
    int frames, rows, tile_rows;
} tiling;

typedef struct tiled_step {
    const bm_cpu_flow *cpu;
    const bm_flow_job *job;
    const bm_flow_step *step;
    tiling tiling;
} tiled_step;

static tiling tiling_of(const bm_cpu_flow *cpu, const bm_flow_step *step)
{
    const bm_flow_level *level = &step->level;
    const bm_node_grid *grid = &level->nodes[0];
    const int pixel_rows = bm_divide_up(TILE_PIXELS, level->width);
    switch (step->stage) {
    case BM_FLOW_TEXTURE: return (tiling){2, level->height, pixel_rows};
    case BM_FLOW_NODES:
        return (tiling){step->frames, grid->rows,
                        step->pass.reach ? 1 : bm_divide_up(TILE_MATCHES, grid->columns)};
    case BM_FLOW_CLAIM: return (tiling){step->frames, grid->rows, grid->rows}; /* it scatters */
    case BM_FLOW_ENLARGE:
    case BM_FLOW_CHECK:
    case BM_FLOW_FILL:
        return (tiling){step->frames, grid->rows, bm_divide_up(TILE_NODES, grid->columns)};
    case BM_FLOW_ASSIGN:
        return (tiling){1, bm_divide_up(level->height, BM_ASSIGN_CELL),
                        bm_divide_up(TILE_MATCHES * BM_ASSIGN_CELL, level->width)};
    case BM_FLOW_RELAX: /* a tile also sweeps the rows around it, so each thread gets just one */
        return (tiling){1, level->height,
                        bm_max(bm_divide_up(level->height, cpu->threads), LEAST_RELAX_ROWS)};
    case BM_FLOW_STATUS: return (tiling){1, grid->rows, bm_divide_up(TILE_NODES, grid->columns)};
    default: return (tiling){1, level->height, pixel_rows};
    }
}

static void run_tile(void *argument, int index, int worker)
{
    const tiled_step *tiled = argument;
    const bm_cpu_flow *cpu = tiled->cpu;
    const tiling tiling = tiled->tiling;
    const int top = index / tiling.frames * tiling.tile_rows;
    const bm_flow_tile tile = {tiled->step->first_frame + index % tiling.frames, top,
                               bm_min(top + tiling.tile_rows, tiling.rows),
                               cpu->scratch + (uint64_t)worker * cpu->scratch_bytes};
    bm_flow_kernels[cpu->isa]->stages[tiled->step->stage](tiled->job, tiled->step, &tile);
}

static void run_step(void *backend, const bm_flow_job *job, const bm_flow_step *step)
{
    tiled_step tiled = {backend, job, step, tiling_of(backend, step)};
    const int count = tiled.tiling.frames * bm_divide_up(tiled.tiling.rows, tiled.tiling.tile_rows);
    bm_run_tiles(tiled.cpu->threads, count, run_tile, &tiled);
}

static void fit_facets(void *backend, const bm_facet_fit *fits, int count)
{
    const bm_cpu_flow *cpu = backend;
    bm_fit_facets_on_cpu(fits, count, cpu->isa, cpu->threads, cpu->scratch);
}

const bm_flow_backend bm_cpu_flow_backend = {run_step, fit_facets};

void bm_lay_out_cpu_flow(bm_cpu_flow *cpu, bm_layout *layout)
{
    bm_lay_out_flow(&cpu->plan, layout);
    const bm_facet_fit *largest = &cpu->plan.fits[0];
    const uint64_t for_facets = bm_facet_scratch_bytes(largest->columns, largest->rows);
    const uint64_t for_stages = bm_flow_scratch_bytes(cpu->plan.levels[cpu->plan.finest].width);
    cpu->scratch_bytes = for_facets > for_stages ? for_facets : for_stages;
    cpu->scratch = bm_take(layout, (uint64_t)cpu->threads * cpu->scratch_bytes);
}
