#ifndef BM_IO_PREVIEW_SCALES_H
#define BM_IO_PREVIEW_SCALES_H

/* The least of 1, 2 and 5 times a power of ten that is at least `value`, and at least 0.1. */
double io_round_step(double value);

#endif
