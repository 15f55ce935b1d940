/* Output formats, and what each can hold. */
#ifndef BM_IO_FORMAT_H
#define BM_IO_FORMAT_H

#include <stdbool.h>

typedef enum io_format {
    IO_NO_FORMAT,
    IO_PNG,
    IO_JPEG,
    IO_PGM,
    IO_PPM,
    IO_PFM,
    IO_NPY,
    IO_FLO,
    IO_PLY,
    IO_CSV,
    IO_Y4M
} io_format;

typedef enum io_content {
    IO_DISPARITY, /* PNG, PFM, NPY */
    IO_DEPTH,     /* PNG, PFM, NPY */
    IO_FLOW,      /* FLO, NPY, PNG */
    IO_MAP,       /* exact grey values, as confidence and status: PNG, PGM, NPY */
    IO_GREY,      /* a grey image, as predicted and rectified views: PNG, PGM, JPEG, NPY */
    IO_SHADES,    /* disparity as a grey picture: PNG, JPEG, PGM */
    IO_PICTURE,   /* RGB, as previews: PNG, JPEG, PPM */
    IO_CLOUD      /* PLY */
} io_content;

/* "png", ".PNG", "jpg": any letter case, with or without the dot. */
io_format io_format_of_extension(const char *extension);

/* By the extension of the path's last part. */
io_format io_format_of_path(const char *path);

/* Whether the writers in io/writers.h take this content in this format. CSV and Y4M, which hold
 * sequences, are not theirs. */
bool io_format_holds(io_format format, io_content content);

/* For messages: ".png, .pfm or .npy". */
const char *io_extensions_for(io_content content);

#endif
