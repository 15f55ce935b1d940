/* Calibrations from memory. camera_load reads its files and then comes here. */
#ifndef BM_RIG_FILES_LOAD_H
#define BM_RIG_FILES_LOAD_H

#include "io/input.h"
#include "rig/rig.h"

/* `inputs` holds the contents of each of `files`, whose paths are not used. */
camera_calibration *camera_decode(const camera_files *files, const io_input *inputs,
                                  io_error *error);

#endif
