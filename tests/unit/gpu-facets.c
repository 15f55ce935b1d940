/* The GPU fits the same facets as the CPU, however many fits go together. */
#include "facet-fits.h"
#include "facets/cuda/backend.h"
#include "gpu-check.h"

enum { SEEDS = 35 }; /* each shape with each count */

typedef struct gpu_fits {
    facet_fits host, device;
} gpu_fits;

static void lay_out(void *argument, bm_layout *layout)
{
    facet_fits *set = &((gpu_fits *)argument)->device;
    take_fits(layout, set);
    set->scratch = bm_take(layout, bm_gpu_facet_scratch_bytes(set->fits->columns, set->fits->rows) *
                                       (uint64_t)set->count);
}

static bmatch_status fit_on_gpu(bmatch_context *context, bm_gpu *gpu, void *argument)
{
    (void)context;
    gpu_fits *job = argument;
    job->device = job->host;
    bm_facet_fit *host = job->host.fits, *device = job->device.fits;
    BM_TRY(bm_gpu_lay_out(gpu, BM_SCRATCH_MATCH, lay_out, job));
    for (int i = 0; i < job->host.count; i++)
        for (int input = 0; input < FIT_INPUTS; input++)
            bm_gpu_upload(gpu, fit_input(&device[i], input), fit_input(&host[i], input));
    bm_fit_facets_on_gpu(gpu, device, job->host.count, job->device.scratch);
    for (int i = 0; i < job->host.count; i++)
        bm_gpu_download(gpu, &host[i].facets, &device[i].facets);
    return BMATCH_OK;
}

static bool same_facets(const bm_facet_fit *a, const bm_facet_fit *b)
{
    for (int y = 0; y < a->facets.height; y++)
        if (memcmp(BM_ROW(int16_t, &a->facets, y), BM_ROW(int16_t, &b->facets, y),
                   (size_t)a->columns * sizeof(int16_t)) != 0)
            return false;
    return true;
}

int main(void)
{
    require_gpu();
    bmatch_context *context = bmatch_create();
    if (!context)
        abort();
    for (int seed = 0; seed < SEEDS; seed++) {
        facet_fits cpu = seeded_fits(seed);
        bm_fit_facets_on_cpu(cpu.fits, cpu.count, BM_ISA_C, 1, cpu.scratch);
        gpu_fits job = {.host = seeded_fits(seed)};
        CHECK(bm_gpu_run(context, fit_on_gpu, &job) == BMATCH_OK, "%s", bmatch_message(context));
        for (int i = 0; i < cpu.count; i++)
            CHECK(same_facets(&cpu.fits[i], &job.host.fits[i]), "seed %d, fit %d", seed, i);
        free(cpu.memory);
        free(job.host.memory);
    }
    bmatch_destroy(context);
    return checks_failed != 0;
}
