#include "flow/cpu/stages.h"

const bm_flow_kernel_table BM_PER_ISA(bm_flow_kernels) = {{
    [BM_FLOW_TEXTURE] = BM_PER_ISA(bm_flow_texture),
    [BM_FLOW_ENLARGE] = BM_PER_ISA(bm_flow_enlarge),
    [BM_FLOW_NODES] = BM_PER_ISA(bm_flow_nodes),
    [BM_FLOW_CLAIM] = BM_PER_ISA(bm_flow_claim),
    [BM_FLOW_CHECK] = BM_PER_ISA(bm_flow_check),
    [BM_FLOW_FILL] = BM_PER_ISA(bm_flow_fill),
    [BM_FLOW_ASSIGN] = BM_PER_ISA(bm_flow_assign),
    [BM_FLOW_SMOOTH] = BM_PER_ISA(bm_flow_smooth),
    [BM_FLOW_MEDIAN] = BM_PER_ISA(bm_flow_median),
    [BM_FLOW_WARP] = BM_PER_ISA(bm_flow_warp),
    [BM_FLOW_DIFFERENCE] = BM_PER_ISA(bm_flow_difference),
    [BM_FLOW_RELAX] = BM_PER_ISA(bm_flow_relax),
    [BM_FLOW_FINISH] = BM_PER_ISA(bm_flow_finish),
    [BM_FLOW_STATUS] = BM_PER_ISA(bm_flow_status),
}};
