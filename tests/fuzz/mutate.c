/* In place of libFuzzer: gives a target every beginning of the file on standard input, and seeded
 * mutations of it. With FUZZ_CORPUS, it only saves the file as a seed, in a folder of that folder
 * that is named after the target. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/check.h"
#include "target.h"

enum { MAX_SIZE = 1 << 16, MUTATIONS = 1000, MAX_EDITS = 3 };

/* In a block of its own, so that a sanitizer sees a read past the end. */
static void run_target(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size + !size);
    CHECK(copy && LLVMFuzzerTestOneInput(memcpy(copy, bytes, size), size) == 0, "%zu bytes", size);
    free(copy);
}

/* Returns the new size. */
static size_t edit(uint8_t *bytes, size_t size, uint64_t *seed)
{
    static const uint8_t telling[] = {0, 1, 0x7f, 0x80, 0xff, '0', '9', '-', ' ', '\n', '#', ','};
    size_t at = (size_t)random_between(seed, 0, (int)size - 1);
    switch (random_between(seed, 0, 3)) {
    case 0: bytes[at] ^= (uint8_t)(1 << random_between(seed, 0, 7)); return size;
    case 1: bytes[at] = telling[random_between(seed, 0, sizeof telling - 1)]; return size;
    case 2: memmove(bytes + at + 1, bytes + at, size - at); return size + 1;
    default: memmove(bytes + at, bytes + at + 1, size - at - 1); return size - 1;
    }
}

static bool save_seed(const char *corpus, const char *program, const uint8_t *bytes, size_t size)
{
    char path[4096];
    const char *slash = strrchr(program, '/');
    snprintf(path, sizeof path, "%s/%s/seed-XXXXXX", corpus, slash ? slash + 1 : program);
    FILE *file = fdopen(mkstemp(path), "w");
    return file && (fwrite(bytes, 1, size, file) == size) + (fclose(file) == 0) == 2;
}

int main(int argc, char **argv)
{
    static uint8_t original[MAX_SIZE], mutant[MAX_SIZE + MAX_EDITS];
    size_t size = fread(original, 1, sizeof original, stdin);
    if (size <= MAX_EDITS)
        return 1;
    const char *corpus = getenv("FUZZ_CORPUS");
    if (corpus && argc > 0)
        return !save_seed(corpus, argv[0], original, size);
    for (size_t cut = 0; cut <= size; cut++)
        run_target(original, cut);
    uint64_t seed = 1;
    for (int i = 0; i < MUTATIONS; i++) {
        size_t mutant_size = size;
        memcpy(mutant, original, size);
        for (int edits = random_between(&seed, 1, MAX_EDITS); edits > 0; edits--)
            mutant_size = edit(mutant, mutant_size, &seed);
        run_target(mutant, mutant_size);
    }
    return checks_done();
}
