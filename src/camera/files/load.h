/* Calibrations from memory. camera_load reads its files and then comes here. */
#ifndef BM_CAMERA_FILES_LOAD_H
#define BM_CAMERA_FILES_LOAD_H

#include "camera/rig.h"
#include "io/input.h"

/* `inputs` holds the contents of each of `files`, whose paths are not used. */
camera_calibration *camera_decode(const camera_files *files, const io_input *inputs,
                                  io_error *error);

#endif
