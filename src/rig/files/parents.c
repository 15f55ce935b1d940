/* A calibration inside a larger file, under a parent key such as "stereo0". The keys under one
 * parent follow each other in the document, so a group is a range of entries. */
#include <string.h>

#include "rig/files/formats.h"

enum { MAX_PARENTS = 4 };

bool bm_calib_has_known_keys(const calib_document *document, int first, int end)
{
    if (first == end)
        return false;
    /* A copy that has failed already makes no complaints. */
    calib_document group = *document;
    group.entries += first;
    group.count = end - first;
    group.failed = true;
    const int file = document->file_count - 1;
    return bm_calib_is_middlebury(&group, file) || bm_calib_is_kitti(&group, file) ||
           bm_calib_is_kalibr(&group) || bm_calib_is_euroc(&group) || bm_calib_is_opencv(&group);
}

/* Tells a group with R or K from one with a colour's r or a filter's k. */
static bool has_vector(const calib_document *document, int first, int end)
{
    while (first < end && document->entries[first].count < 3)
        first++;
    return first < end;
}

static void set_parent_length(calib_document *document, int first, int end, size_t length)
{
    for (int i = first; i < end; i++)
        document->entries[i].parent_length = length;
}

/* The entries from `first` to `end` share `depth` parents. Returns the first entry of the group
 * among them that holds a calibration, or NULL. */
static const calib_entry *find_group(calib_document *document, int first, int end, int depth)
{
    if (!has_vector(document, first, end))
        return NULL;
    if (bm_calib_has_known_keys(document, first, end))
        return &document->entries[first];
    const calib_entry *found = NULL;
    for (int next; first < end && depth < MAX_PARENTS && !document->failed; first = next) {
        const char *key = document->entries[first].key;
        const size_t shared = document->entries[first].parent_length;
        const char *dot = strchr(key + shared, '.');
        next = first + 1;
        if (!dot)
            continue;
        const size_t length = (size_t)(dot + 1 - key);
        while (next < end && strncmp(document->entries[next].key, key, length) == 0)
            next++;
        set_parent_length(document, first, next, length);
        const calib_entry *group = find_group(document, first, next, depth + 1);
        if (!group)
            set_parent_length(document, first, next, shared);
        else if (!found)
            found = group;
        else
            bm_calib_blame_file(
                document, group->file,
                "there are calibration keys under both %.*s (line %d) and %.*s (line "
                "%d); keep one rig, with all its keys under one parent, or name two "
                "cameras left and right",
                (int)found->parent_length - 1, found->key, found->line,
                (int)group->parent_length - 1, group->key, group->line);
    }
    return found;
}

void bm_calib_skip_parents(calib_document *document, int first)
{
    find_group(document, first, document->count, 0);
}
