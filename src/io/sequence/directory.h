/* The image files that a directory holds, or that a pattern names. Finding none is a failure. */
#ifndef BM_IO_SEQUENCE_DIRECTORY_H
#define BM_IO_SEQUENCE_DIRECTORY_H

#include "io/error.h"
#include "io/sequence/paths.h"

/* In natural order, without hidden files. Names decide what is an image, so that a damaged frame
 * keeps its place; only where no name looks like one does content decide. */
bool io_list_directory(const char *directory, io_paths *paths, io_error *error);

/* By rising number, from any start and across gaps. */
bool io_list_pattern(const char *pattern, io_paths *paths, io_error *error);

#endif
