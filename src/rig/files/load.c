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
#include "rig/rig.h"

typedef void format_reader(calib_reading *reading);

/* Middlebury's and KITTI's lines have no mark, and need not be YAML. So the file is tried as lines,
 * which are taken back unless their keys make one of these formats. */
static format_reader *parse_as_lines(calib_document *document, const char *text)
{
    const int file = document->file_count - 1, count = document->count;
    bm_calib_parse_lines(document, text);
    if (bm_calib_is_middlebury(document, file))
        return bm_calib_read_middlebury;
    if (bm_calib_is_part_of_kitti(document, file))
        return bm_calib_read_kitti;
    document->count = count;
    document->failed = document->shortage;
    return NULL;
}

/* Returns the reader of a format that needs no second file, or NULL. */
static format_reader *parse_text(calib_document *document, char *text)
{
    const int file = document->file_count - 1, first = document->count;
    const char *start = text + strspn(text, " \n");
    if (!*start) {
        bm_calib_blame_file(document, file, "the file is empty");
    } else if (*start == '<') {
        bm_calib_parse_xml(document, text);
    } else {
        const bool marked = strstr(text, "%YAML") || bm_calib_is_json(text);
        format_reader *reader = marked ? NULL : parse_as_lines(document, text);
        if (reader)
            return reader;
        bm_calib_parse_yaml(document, text);
    }
    if (!bm_calib_has_known_keys(document, first, document->count) &&
        !bm_calib_refuse_by_words(document, text))
        bm_calib_skip_parents(document, first);
    if (bm_calib_is_middlebury(document, file))
        return bm_calib_read_middlebury;
    return bm_calib_is_kitti(document, file) ? bm_calib_read_kitti : NULL;
}

static format_reader *parse_file(calib_document *document, const bmatch_file *file)
{
    document->names[document->file_count++] = file->name;
    if (bm_calib_refuse_by_signature(document, file->bytes, file->size))
        return NULL;
    char *text = bm_calib_clean_text(document, file->bytes, file->size);
    format_reader *reader = text ? parse_text(document, text) : NULL;
    free(text);
    return reader;
}

static format_reader *recognise_keys(calib_document *document)
{
    if (bm_calib_is_kalibr(document))
        return bm_calib_read_kalibr;
    if (bm_calib_is_euroc(document))
        return bm_calib_read_euroc;
    if (bm_calib_is_opencv(document))
        return bm_calib_read_opencv;
    bm_calib_blame_file(document, CALIB_ANY_FILE,
                        "no calibration found; --calib reads Middlebury, KITTI, OpenCV, ROS, EuRoC "
                        "and Kalibr files, and a rectified rig needs only --focal and --baseline");
    return NULL;
}

static void read_files(calib_reading *reading, const bmatch_file *files, int count,
                       const char *unit)
{
    calib_document *document = reading->document;
    format_reader *reader = NULL;
    for (int i = 0; i < count && !document->failed; i++) {
        format_reader *own = parse_file(document, &files[i]);
        if (i > 0 && own != reader)
            bm_calib_blame_file(document, CALIB_ANY_FILE,
                                "these are calibrations of different kinds; give only one");
        reader = own;
    }
    if (!reader && !document->failed)
        reader = recognise_keys(document);
    if (reader && !document->failed)
        reader(reading);
    if (document->failed)
        return;
    bm_calib_settle_order(reading);
    bm_calib_settle_unit(reading, unit);
}

static bmatch_status check_files(bmatch_context *context, const bmatch_file *files, int count,
                                 const char *unit)
{
    const bmatch_status error = BMATCH_ERROR_ARGUMENT;
    if (!files || count < 1 || count > BMATCH_MAX_FILES)
        return bm_fail(context, error, "a rig takes 1 to %d files", BMATCH_MAX_FILES);
    for (const bmatch_file *file = files; file < files + count; file++) {
        if (!file->name || !file->bytes)
            return bm_fail(context, error, "a calibration file's name or bytes are missing");
        if (file->size > BMATCH_MAX_FILE_SIZE)
            return bm_fail(context, error, "%s: a calibration file has at most %ld bytes",
                           file->name, BMATCH_MAX_FILE_SIZE);
    }
    if (unit && !bm_calib_known_unit(unit))
        return bm_fail(context, error, "--calib-unit takes m, cm or mm, not '%.80s'", unit);
    return BMATCH_OK;
}

bmatch_status bmatch_rig_from_files(bmatch_context *context, const bmatch_file *files, int count,
                                    const char *unit, int choices, bmatch_rig **rig)
{
    BM_TRY(bm_begin_rig(context, choices, rig));
    BM_TRY(check_files(context, files, count, unit));
    camera_calibration calibration = {.model_count = 1};
    snprintf(calibration.source, sizeof calibration.source, "%s", files->name);
    calib_document document = {.context = context};
    calib_reading reading = {
        .document = &document, .choices = choices, .calibration = &calibration};

    /* The host's locale would change numbers, and the case of keys. Other threads keep theirs. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return bm_fail(context, BMATCH_ERROR_MEMORY, "%s: out of memory", files->name);
    locale_t own = uselocale(plain);
    read_files(&reading, files, count, unit);
    uselocale(own);
    freelocale(plain);
    free(document.entries);
    BM_TRY(bm_calib_outcome(&document));
    return bm_new_rig(context, &calibration, rig);
}
