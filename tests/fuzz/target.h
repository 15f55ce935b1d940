/* libFuzzer's entry point. `make check` calls it from mutate.c instead. */
#ifndef BM_TESTS_FUZZ_TARGET_H
#define BM_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
