/* A zlib stream in pieces, which are compressed apart and then simply follow each other: the head,
 * the pieces, the tail. */
#ifndef BM_IO_DEFLATE_H
#define BM_IO_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { IO_ZLIB_HEAD_SIZE = 2, IO_ZLIB_TAIL_SIZE = 6 };

typedef struct io_piece {
    size_t size, deflated_size;
    uint32_t checksum; /* Adler-32 */
} io_piece;

size_t io_deflate_scratch_size(void);

/* The most that `size` bytes can become. */
size_t io_deflate_bound(size_t size);

/* `size` is at least 1. The result depends on the bytes alone, for a given library and CPU. False
 * for want of memory. */
bool io_deflate_piece(const uint8_t *bytes, size_t size, void *scratch, uint8_t *deflated,
                      io_piece *piece);

void io_put_zlib_head(uint8_t head[IO_ZLIB_HEAD_SIZE]);
void io_put_zlib_tail(uint8_t tail[IO_ZLIB_TAIL_SIZE], const io_piece *pieces, int count);

#endif
