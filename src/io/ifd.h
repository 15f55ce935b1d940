/* The TIFF directories (IFDs) that other formats embed: EXIF data and an MPO's index. */
#ifndef BM_IO_IFD_H
#define BM_IO_IFD_H

#include <stddef.h>

#include "io/bytes.h"

/* An entry is a 16-bit tag and type, a 32-bit count, and four bytes that start with the value or
 * give its offset from the TIFF header. */
enum { IO_IFD_TYPE = 2, IO_IFD_COUNT = 4, IO_IFD_VALUE = 8, IO_IFD_ENTRY_SIZE = 12 };

/* The tag's entry in the first directory after a TIFF header, or NULL. */
const uint8_t *io_find_ifd_entry(const uint8_t *header, size_t size, int tag, io_byte_order *order);

#endif
