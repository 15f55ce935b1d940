/* LAPLACIAN: the sum of the texture word's four bytes, straight from a level of the pyramid. A
 * thread makes one pixel of the view block_z(). The padding stays as it is: no cost that counts
 * reads it. */
#include "stereo/cuda/luma.h"
#include "stereo/cuda/setup_launch.h"

BM_KERNEL(stereo_laplacian, BM_PIXEL_THREADS, bm_gpu_views, job)
{
    const bm_view_planes view = job.views[block_z()];
    const bmatch_plane &luma = view.source.image;
    const int x = grid_x(), y = grid_y();
    if (x >= luma.width || y >= luma.height)
        return;
    const int own = pixel<uint16_t>(luma, x, y);
    int darkest = own;
    uint32_t sum = 0;
    BM_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        const bm_vector step = bm_texture_offset(byte);
        const int tap = nearest_pixel<uint16_t>(luma, x + step.x, y + step.y);
        sum += biased_steps(tap - own, view.source.gain, BM_STEREO_TEXTURE_CLIP);
        darkest = bm_min(darkest, tap);
    }
    const bool usable = !view.source.masked || darkest > 0;
    pixel<uint8_t>(view.features, x, y) = (uint8_t)(usable ? sum : (uint32_t)BM_FLAT_LAPLACIAN);
}
