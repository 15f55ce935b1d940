/* The text that PBM, PGM, PPM and PFM files start with: words, white space and # comments. */
#ifndef BM_IO_NETPBM_H
#define BM_IO_NETPBM_H

#include "io/input.h"

typedef struct io_scanner {
    const io_input *input;
    size_t position;
    io_error *error;
} io_scanner;

/* Starts after the two letters that name the format. */
static inline io_scanner io_scan_header(const io_input *input, io_error *error)
{
    return (io_scanner){input, 2, error};
}

static inline size_t io_bytes_left(const io_scanner *scanner)
{
    return scanner->input->size - scanner->position;
}

/* Moves to the next word, and fails at the end of the file. */
bool io_skip_blanks(io_scanner *scanner);

/* The next word, as a whole number. `what` names it in a message. */
bool io_scan_number(io_scanner *scanner, const char *what, int64_t *number);

/* The next word, as a real number. */
bool io_scan_real(io_scanner *scanner, const char *what, double *number);

/* Passes the one blank between the header and `size` bytes of binary data, which must be there. */
bool io_end_header(io_scanner *scanner, uint64_t size);

#endif
