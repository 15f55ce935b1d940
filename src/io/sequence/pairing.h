/* Whether two sequences belong together frame by frame. */
#ifndef BM_IO_SEQUENCE_PAIRING_H
#define BM_IO_SEQUENCE_PAIRING_H

#include "io/sequence/sequence.h"

typedef enum io_pairing {
    IO_PAIRED,
    IO_PAIRED_BY_ORDER, /* as many files, but no name has a partner: `error` holds a warning */
    IO_UNPAIRED
} io_pairing;

/* Files are partners if they have the same number in two patterns or the same stem or, failing
 * that, the same stem apart from what all names of their directory share: left_07 and right_07. */
io_pairing io_check_pairing(const io_sequence *a, const io_sequence *b, io_error *error);

#endif
