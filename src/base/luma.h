/* An image's samples and the luma of a colour, for the library and for the program's decoders. */
#ifndef BM_BASE_LUMA_H
#define BM_BASE_LUMA_H

#include "base/arithmetic.h"

/* BT.601's 0.299, 0.587 and 0.114 in 15 bits. They sum to 1, so grey stays what it is, and they
 * give the same values as OpenCV's cvtColor. */
enum { BM_RED_WEIGHT = 9798, BM_GREEN_WEIGHT = 19235, BM_BLUE_WEIGHT = 3735, BM_WEIGHT_BITS = 15 };

/* For samples of up to 16 bits. */
BM_SHARED_INLINE uint32_t bm_luma_of(uint32_t red, uint32_t green, uint32_t blue)
{
    return (BM_RED_WEIGHT * red + BM_GREEN_WEIGHT * green + BM_BLUE_WEIGHT * blue +
            (1 << (BM_WEIGHT_BITS - 1))) >>
           BM_WEIGHT_BITS;
}

/* Sample `index` of a row whose samples have `size` bytes. */
BM_SHARED_INLINE uint32_t bm_get_sample(const void *row, int size, ptrdiff_t index)
{
    return size == 1 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index];
}

BM_SHARED_INLINE void bm_put_sample(void *row, int size, ptrdiff_t index, uint32_t value)
{
    if (size == 1)
        ((uint8_t *)row)[index] = (uint8_t)value;
    else
        ((uint16_t *)row)[index] = (uint16_t)value;
}

#endif
