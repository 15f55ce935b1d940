/* Stereo's only operand, without --split: a 3D photo, or a folder or pattern of them. */
#ifndef BM_CLI_RUN_PHOTOS_H
#define BM_CLI_RUN_PHOTOS_H

#include "cli/message.h"
#include "io/sequence/sequence.h"

/* Leaves only the 3D photos in the sequence, and has them read as such. */
cli_exit cli_choose_photos(io_sequence *sequence);

#endif
