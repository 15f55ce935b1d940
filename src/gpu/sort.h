/* Sorts a few keys in a thread's registers. */
#ifndef BM_GPU_SORT_H
#define BM_GPU_SORT_H

#include "gpu/device.h"

BM_DEVICE void sort_three(int &a, int &b, int &c)
{
    const int low = bm_min(bm_min(a, b), c);
    const int high = bm_max(bm_max(a, b), c);
    b ^= a ^ c ^ low ^ high;
    a = low;
    c = high;
}

BM_DEVICE void sort_two(int &a, int &b)
{
    const int low = bm_min(a, b);
    b = bm_max(a, b);
    a = low;
}

/* Floyd's network: the rows of a 3x3 matrix, its columns, and then what those leave open. */
BM_DEVICE void sort_nine(int *keys)
{
    BM_UNROLL
    for (int i = 0; i < 9; i += 3)
        sort_three(keys[i], keys[i + 1], keys[i + 2]);
    BM_UNROLL
    for (int i = 0; i < 3; i++)
        sort_three(keys[i], keys[i + 3], keys[i + 6]);
    sort_two(keys[1], keys[3]);
    sort_two(keys[5], keys[7]);
    sort_three(keys[2], keys[4], keys[6]);
    sort_two(keys[2], keys[3]);
    sort_two(keys[5], keys[6]);
}

#endif
