/* The checks of the primitives are compiled once per instruction set, as the kernels are. */
#ifndef BM_TESTS_PRIMITIVES_H
#define BM_TESTS_PRIMITIVES_H

typedef struct primitive_suite {
    int (*run)(void); /* returns an exit status */
} primitive_suite;

#endif
