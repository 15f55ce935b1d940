/* The video instructions on words of four values up to 7, which lie in the nibbles of two planes:
 * the first plane has the first value in its low nibble, and the second in its high one. A lane
 * that holds anything else spoils only itself. */
#ifndef BM_SIMD_NIBBLES_H
#define BM_SIMD_NIBBLES_H

#include "simd/planar.h"

enum { MOST_NIBBLE = 7 };

PRIMITIVE vec join_nibbles(vec low, vec high) { return or_bits(low, shl_16(high, 4)); }

/* Nibble 0 or 1 of each byte. */
PRIMITIVE vec nibbles_of(vec bytes, int which)
{
    return which ? shr_u8(bytes, 4) : and_bits(bytes, splat_8(15));
}

#if defined(BM_SIMD_AVX512) || defined(BM_SIMD_AVX2)

/* Two bytes differ by 16 * h + l, where h and l are the differences of their nibbles. Its size is
 * 16 * |h| + m, where m is l or -l and can be read from the size's low nibble: up to 7 it is m
 * itself, and above that m + 16. */
PRIMITIVE vec by_low_nibble(const uint8_t table[16], vec sizes)
{
    return X86(shuffle_epi8)(repeat_group(_mm_loadu_si128((const void *)table)), sizes);
}

/* 16 * (|h| + |l|): the table holds 16 * |m| - m. */
PRIMITIVE vec sixteen_sads(vec a, vec b)
{
    static const uint8_t table[16] = {0,   15,  30,  45, 60, 75, 90, 105,
                                      120, 119, 102, 85, 68, 51, 34, 17};
    vec sizes = abs_s8(sub_8(a, b));
    return add_8(sizes, by_low_nibble(table, sizes));
}

PRIMITIVE vec sad_of_nibbles(planar a, planar b)
{
    return shr_u16(
        vavrg4(sixteen_sads(a.plane[0], b.plane[0]), sixteen_sads(a.plane[1], b.plane[1])), 3);
}

PRIMITIVE vec two_squares(vec a, vec b)
{
    static const uint8_t table[16] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 49, 36, 25, 16, 9, 4, 1};
    vec sizes = abs_s8(sub_8(a, b));
    return add_8(by_low_nibble(table, sizes),
                 by_low_nibble(table, shr_u8(add_8(sizes, splat_8(8)), 4)));
}

PRIMITIVE vec ssd_of_nibbles(planar a, planar b)
{
    return add_8(two_squares(a.plane[0], b.plane[0]), two_squares(a.plane[1], b.plane[1]));
}

#else

PRIMITIVE planar bytes_of_nibbles(planar a)
{
    return (planar){{nibbles_of(a.plane[0], 0), nibbles_of(a.plane[0], 1),
                     nibbles_of(a.plane[1], 0), nibbles_of(a.plane[1], 1)}};
}

/* The sum of the four absolute differences, or of their squares, in a byte. */
PRIMITIVE vec sad_of_nibbles(planar a, planar b)
{
    return vabsdiff4_add_planar(bytes_of_nibbles(a), bytes_of_nibbles(b), 4);
}

PRIMITIVE vec ssd_of_nibbles(planar a, planar b)
{
    return dp4a_planar(vabsdiff4_planar(bytes_of_nibbles(a), bytes_of_nibbles(b), 4), 4);
}

#endif

#endif
