#ifndef BM_SIMD_TRANSPOSE_H
#define BM_SIMD_TRANSPOSE_H

#include "simd/simd.h"

/* Turns 16 columns of VEC_BYTES rows into 16 vectors. */
PRIMITIVE void transpose_columns(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                                 ptrdiff_t from_stride)
{
    vec rows[16];
    BM_UNROLL
    for (int i = 0; i < 16; i++, from += from_stride)
        rows[i] = load_groups(from, 16 * from_stride);
    /* Four perfect shuffles rotate the 8-bit (row, column) index by four places. */
    BM_UNROLL
    for (int round = 0; round < 4; round++) {
        vec zipped[16];
        BM_UNROLL
        for (int i = 0; i < 8; i++) {
            zipped[2 * i] = zip_low_8(rows[i], rows[i + 8]);
            zipped[2 * i + 1] = zip_high_8(rows[i], rows[i + 8]);
        }
        BM_UNROLL
        for (int i = 0; i < 16; i++)
            rows[i] = zipped[i];
    }
    BM_UNROLL
    for (int i = 0; i < 16; i++, to += to_stride)
        store(to, rows[i]);
}

#endif
