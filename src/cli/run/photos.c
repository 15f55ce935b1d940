#include "cli/run/photos.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool have_same_stem(const char *path, const char *other)
{
    io_slice stem = io_stem_of(path), other_stem = io_stem_of(other);
    return stem.length == other_stem.length &&
           memcmp(stem.start, other_stem.start, stem.length) == 0;
}

/* A camera saves a plain JPEG beside each 3D photo, so only other images are worth a warning.
 * Files of one stem are neighbours, and the last of them speaks for all. */
static void drop_plain_images(io_sequence *sequence)
{
    io_path *paths = sequence->paths.items;
    int64_t total = sequence->paths.count, kept = 0, strays = 0;
    char *example = NULL;
    for (int64_t i = 0; i < total; i++) {
        char *name = paths[i].name;
        if (io_may_be_photo(sequence, i)) {
            paths[kept++] = paths[i];
            continue;
        }
        bool has_twin = (kept > 0 && have_same_stem(name, paths[kept - 1].name)) ||
                        (i + 1 < total && have_same_stem(name, paths[i + 1].name));
        if (!has_twin && strays++ == 0)
            example = name;
        else
            free(name);
    }
    sequence->count = sequence->paths.count = kept;
    if (kept && strays)
        cli_note("warning: %s: skipping what is no 3D photo: %" PRId64 " image%s, such as %s",
                 sequence->name, strays, strays == 1 ? "" : "s", example);
    free(example);
}

cli_exit cli_choose_photos(io_sequence *sequence)
{
    if (sequence->kind != IO_VIDEO)
        drop_plain_images(sequence);
    if (sequence->kind == IO_VIDEO || sequence->count == 0)
        return cli_misuse("%s needs a second view: give LEFT RIGHT, a 3D photo (MPO or JPS), or "
                          "--split sbs|tb if it holds both; for motion in a video, use 'bmatch "
                          "motion'",
                          sequence->name);
    sequence->of_photos = true;
    return CLI_DONE;
}
