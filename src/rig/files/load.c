/* From the text of calibration files to a calibration: first the syntax, then the keys' format. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "rig/files/formats.h"
#include "rig/files/syntax.h"

typedef void format_reader(calib_reading *reading);

/* Middlebury's and KITTI's lines have no mark, and need not be YAML. So the file is tried as lines,
 * which are taken back unless their keys make one of these formats. */
static format_reader *parse_as_lines(calib_document *document, const char *text)
{
    const int file = document->file_count - 1, count = document->count;
    calib_parse_lines(document, text);
    if (calib_is_middlebury(document, file))
        return calib_read_middlebury;
    if (calib_is_part_of_kitti(document, file))
        return calib_read_kitti;
    document->count = count;
    document->failed = document->starved;
    return NULL;
}

/* Returns the reader of a format that needs no second file, or NULL. */
static format_reader *parse_text(calib_document *document, char *text)
{
    const int file = document->file_count - 1, first = document->count;
    const char *start = text + strspn(text, " \n");
    if (!*start) {
        calib_blame_file(document, file, "the file is empty");
    } else if (*start == '<') {
        calib_parse_xml(document, text);
    } else {
        const bool marked = strstr(text, "%YAML") || calib_is_json(text);
        format_reader *reader = marked ? NULL : parse_as_lines(document, text);
        if (reader)
            return reader;
        calib_parse_yaml(document, text);
    }
    if (!calib_has_known_keys(document, first, document->count) &&
        !calib_refuse_by_words(document, text))
        calib_skip_parents(document, first);
    if (calib_is_middlebury(document, file))
        return calib_read_middlebury;
    return calib_is_kitti(document, file) ? calib_read_kitti : NULL;
}

static format_reader *parse_file(calib_document *document, const camera_file *file)
{
    document->names[document->file_count++] = file->name;
    if (calib_refuse_by_signature(document, file->bytes, file->size))
        return NULL;
    char *text = calib_clean_text(document, file->bytes, file->size);
    format_reader *reader = text ? parse_text(document, text) : NULL;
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

static void read_files(calib_reading *reading, const camera_files *files)
{
    calib_document *document = reading->document;
    format_reader *reader = NULL;
    for (int i = 0; i < files->count && !document->failed; i++) {
        format_reader *own = parse_file(document, &files->list[i]);
        if (i > 0 && own != reader)
            calib_blame_file(document, CALIB_ANY_FILE,
                             "these are calibrations of different kinds; give only one");
        reader = own;
    }
    if (!reader && !document->failed)
        reader = recognise_keys(document);
    if (reader && !document->failed)
        reader(reading);
    if (document->failed)
        return;
    calib_settle_order(reading);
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

/* The host's locale would change numbers, and the case of keys. Other threads keep theirs. */
static void read_in_c_locale(calib_reading *reading, const camera_files *files)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        io_fail_memory(reading->document->error, files->list[0].name);
        reading->document->failed = true;
        return;
    }
    locale_t own = uselocale(plain);
    read_files(reading, files);
    uselocale(own);
    freelocale(plain);
}

camera_calibration *camera_parse(const camera_files *files, io_error *error)
{
    camera_calibration *calibration = new_calibration(files->list[0].name, error);
    if (!calibration)
        return NULL;
    calib_document document = {.error = error};
    calib_reading reading = {.document = &document,
                             .left_input = files->left_input,
                             .may_swap = files->swap,
                             .calibration = calibration};
    read_in_c_locale(&reading, files);
    free(document.entries);
    if (!document.failed)
        return calibration;
    free(calibration);
    return NULL;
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
