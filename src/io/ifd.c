#include "io/ifd.h"

enum { HEADER_SIZE = 8 };

const uint8_t *io_find_ifd_entry(const uint8_t *header, size_t size, int tag, io_byte_order *order)
{
    if (size < HEADER_SIZE || (memcmp(header, "II*\0", 4) != 0 && memcmp(header, "MM\0*", 4) != 0))
        return NULL;
    *order = header[0] == 'I' ? IO_LITTLE_ENDIAN : IO_BIG_ENDIAN;
    size_t at = io_get32(header + 4, *order);
    if (at > size - 2)
        return NULL;
    int entries = io_get16(header + at, *order);
    for (at += 2; entries > 0 && size - at >= IO_IFD_ENTRY_SIZE; entries--, at += IO_IFD_ENTRY_SIZE)
        if (io_get16(header + at, *order) == tag)
            return header + at;
    return NULL;
}
