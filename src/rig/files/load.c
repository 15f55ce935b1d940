#include "rig/files/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rig/files/formats.h"
#include "rig/files/syntax.h"

/* Some OpenCV scripts store their remap tables beside the matrices. */
enum { MAX_FILE_SIZE = 1 << 27 };

typedef void format_reader(calib_reading *reading);

/* Tries the file as lines of keys and values, and takes them back unless they make a format. */
static format_reader *parse_as_lines(calib_document *document, const char *text)
{
    const int file = document->file_count - 1, count = document->count;
    calib_parse_lines(document, text);
    if (calib_is_middlebury(document, file))
        return calib_read_middlebury;
    if (calib_is_kitti(document, file))
        return calib_read_kitti;
    document->count = count;
    document->failed = document->starved;
    return NULL;
}

/* Returns the format's reader where the syntax alone tells it. */
static format_reader *parse_file(calib_document *document, const io_input *input)
{
    document->names[document->file_count++] = input->name;
    char *text = calib_clean_text(document, input->bytes, input->size);
    if (!text)
        return NULL;
    format_reader *reader = NULL;
    const char *start = text + strspn(text, " \n");
    if (!*start)
        calib_blame_file(document, document->file_count - 1, "the file is empty");
    else if (*start == '<')
        calib_parse_xml(document, text);
    else if (strstr(text, "%YAML") || !(reader = parse_as_lines(document, text)))
        calib_parse_yaml(document, text);
    free(text);
    return reader;
}

static format_reader *recognise_keys(calib_document *document)
{
    if (calib_is_kalibr(document))
        return calib_read_kalibr;
    if (calib_is_euroc(document))
        return calib_read_euroc;
    if (calib_is_opencv(document))
        return calib_read_opencv;
    calib_blame_file(document, CALIB_ANY_FILE,
                     "no calibration found; --calib reads Middlebury, KITTI, OpenCV, ROS, EuRoC "
                     "and Kalibr files, and a rectified rig needs only --focal and --baseline");
    return NULL;
}

static void read_files(calib_reading *reading, const camera_files *files, const io_input *inputs)
{
    calib_document *document = reading->document;
    format_reader *reader = NULL;
    for (int i = 0; i < files->count && !document->failed; i++) {
        format_reader *own = parse_file(document, &inputs[i]);
        if (i > 0 && own != reader)
            calib_blame_file(document, CALIB_ANY_FILE,
                             "these are calibrations of different kinds; give only one");
        reader = own;
    }
    if (!reader && !document->failed)
        reader = recognise_keys(document);
    if (reader && !document->failed)
        reader(reading);
    if (!document->failed)
        calib_settle_unit(reading, files->unit);
}

static camera_calibration *new_calibration(const char *source, io_error *error)
{
    camera_calibration *calibration = calloc(1, sizeof *calibration);
    if (!calibration) {
        io_fail_memory(error, source);
        return NULL;
    }
    calibration->model_count = 1;
    snprintf(calibration->source, sizeof calibration->source, "%s", source);
    return calibration;
}

camera_calibration *camera_decode(const camera_files *files, const io_input *inputs,
                                  io_error *error)
{
    camera_calibration *calibration = new_calibration(inputs[0].name, error);
    if (!calibration)
        return NULL;
    calib_document document = {.error = error};
    read_files(&(calib_reading){&document, files->left_input, calibration, NULL}, files, inputs);
    free(document.entries);
    if (!document.failed)
        return calibration;
    free(calibration);
    return NULL;
}

camera_calibration *camera_load(const camera_files *files, io_error *error)
{
    if (files->count < 1 || files->count > CAMERA_MAX_FILES) {
        io_set_error(error, "--calib", "a rig is read from 1 to %d files", CAMERA_MAX_FILES);
        return NULL;
    }
    io_input inputs[CAMERA_MAX_FILES];
    int loaded = 0;
    while (loaded < files->count &&
           io_load_input(files->paths[loaded], MAX_FILE_SIZE, &inputs[loaded], error))
        loaded++;
    camera_calibration *calibration =
        loaded == files->count ? camera_decode(files, inputs, error) : NULL;
    while (loaded > 0)
        io_free_input(&inputs[--loaded]);
    return calibration;
}

camera_calibration *camera_from_numbers(double focal, double baseline, double doffs,
                                        io_error *error)
{
    if (!(focal > 0 && baseline > 0 && isfinite(focal * baseline) && isfinite(doffs))) {
        io_set_error(error, NULL, "--focal and --baseline must be positive, and --doffs finite");
        return NULL;
    }
    camera_calibration *calibration = new_calibration("--focal", error);
    if (!calibration)
        return NULL;
    calibration->format = "options";
    calibration->unit = "m";
    calibration->baseline = baseline;
    calibration->centred = true;
    if (baseline > 10)
        snprintf(calibration->warning, sizeof calibration->warning,
                 "--baseline is in metres, and %g m is unusually wide; for millimetres, give %g",
                 baseline, baseline / 1000);
    for (int side = 0; side < 2; side++)
        calibration->models[0].eyes[side] =
            camera_ideal_eye((camera_pinhole){focal, focal, side * doffs, 0, 0});
    return calibration;
}

void camera_free_calibration(camera_calibration *calibration) { free(calibration); }
