/* The image files that a directory holds, or that a pattern names. Finding none is a failure. */
#ifndef BM_IO_SEQUENCE_DIRECTORY_H
#define BM_IO_SEQUENCE_DIRECTORY_H

#include "io/error.h"
#include "io/sequence/paths.h"

/* In natural order, without hidden files. Names decide what is an image, so that a damaged frame
 * keeps its place: those of PNG, JPEG, PNM and TIFF and, `with_3d`, those of 3D photos, beside
 * which cameras save one view as a JPEG. Only where there is none is any other image taken, by
 * its name or its content. `warning` names the images that are left out, or stays as it is. */
bool io_list_directory(const char *directory, bool with_3d, io_paths *paths, io_error *warning,
                       io_error *error);

/* By rising number, from any start and across gaps. */
bool io_list_pattern(const char *pattern, io_paths *paths, io_error *error);

#endif
