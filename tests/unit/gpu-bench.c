/* Every form of the benchmark finds on a GPU what the naive one does. */
#include "bench-check.h"
#include "gpu-check.h"

int main(void)
{
    require_gpu();
    bmatch_context *context = bmatch_create();
    check_bench(context, "cuda");
    bmatch_destroy(context);
    return checks_done();
}
