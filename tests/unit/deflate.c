/* Pieces join into a stream that zlib reads, and do not depend on where the compressor lies. */
#include "io/deflate.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "check.h"

enum { PIECES = 6, MOST_BYTES = 1 << 18, PLACES = 1 << 13, PLACE_STEP = 1 << 16 };

static uint8_t bytes[PIECES * MOST_BYTES], inflated[sizeof bytes], stream[2 * sizeof bytes];

static void check_joining(void *scratch, uint32_t levels, uint64_t *seed)
{
    static const size_t sizes[PIECES] = {1, MOST_BYTES, 2, 65536, 1, 700};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(random_bits(seed) % levels);
    io_piece pieces[PIECES];
    io_put_zlib_head(stream);
    size_t size = 0, end = IO_ZLIB_HEAD_SIZE;
    for (int i = 0; i < PIECES; i++) {
        CHECK(io_deflate_piece(bytes + size, sizes[i], scratch, stream + end, &pieces[i]),
              "piece %d of %u levels", i, levels);
        size += sizes[i];
        end += pieces[i].deflated_size;
    }
    io_put_zlib_tail(stream + end, pieces, PIECES);
    uLongf found = sizeof inflated;
    CHECK(uncompress(inflated, &found, stream, end + IO_ZLIB_TAIL_SIZE) == Z_OK && found == size &&
              memcmp(inflated, bytes, size) == 0,
          "%u levels", levels);
}

/* The piece repeats what follows its first bytes, which is where ISA-L's hash goes astray. */
static void check_places(uint8_t *memory, int repeated, uint64_t *seed)
{
    enum { SIZE = 600 };
    for (int i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)(random_bits(seed) % 16);
    memcpy(bytes + 100, bytes + repeated, 12);
    io_piece first, other;
    io_deflate_piece(bytes, SIZE, memory, inflated, &first);
    int differing = 0;
    for (size_t place = 1; place < PLACES; place++)
        differing += !io_deflate_piece(bytes, SIZE, memory + place * PLACE_STEP, stream, &other) ||
                     other.deflated_size != first.deflated_size ||
                     memcmp(stream, inflated, first.deflated_size) != 0;
    CHECK(differing == 0, "%d places give other bytes", differing);
}

int main(void)
{
    uint64_t seed = 1;
    uint8_t *memory = malloc((size_t)PLACES * PLACE_STEP + io_deflate_scratch_size());
    if (!memory)
        return 1;
    for (uint32_t levels = 1; levels <= 256; levels *= 4)
        check_joining(memory, levels, &seed);
    for (int repeated = 0; repeated < 4; repeated++)
        check_places(memory, repeated, &seed);
    free(memory);
    return checks_done();
}
