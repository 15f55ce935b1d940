#include "base/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/context.h"
#include "base/decimal.h"

enum kind { SWITCH, CHOICE, INTEGER, ODD_INTEGER, THOUSANDTHS, RANGE, DEPTHS };
enum { BOTH_JOBS = BMATCH_STEREO | BMATCH_MOTION };

typedef struct option {
    const char *name;
    const char *values; /* for a choice its names; "auto" stands first and is not counted */
    int jobs;
    enum kind kind;
    size_t offset;
    int initial, least, most;
    const char *help;
} option;

/* What an option's field holds, by its kind. */
typedef union option_value {
    int number;
    bm_range range;
    bm_depth_range depths;
} option_value;

#define FIELD(name) offsetof(bm_options, name)

static const option table[] = {
    {"method", "sgm|block", BMATCH_STEREO, CHOICE, FIELD(method), BM_SGM, 0, 0,
     "window costs smoothed along paths (default), or window costs alone"},
    {"window", "N", BMATCH_STEREO, ODD_INTEGER, FIELD(window), BM_AUTO, 1, 255,
     "side of the window: odd, 1 to 255 (default 3 for sgm, 9 for block)"},
    {"smoothness", "X", BMATCH_STEREO, THOUSANDTHS, FIELD(smoothness), 1000, 0, 100000,
     "scales the path penalties (default 1)"},
    {"range", "auto|MIN:MAX", BMATCH_STEREO, RANGE, FIELD(range), BM_AUTO, -BM_MAX_DISPARITY,
     BM_MAX_DISPARITY, "disparities to search, inclusive and signed (default auto)"},
    {"align", "auto|off", BMATCH_STEREO, CHOICE, FIELD(align), BM_AUTO, 0, 0,
     "remove small vertical misalignment (default auto)"},
    {"no-fill", "", BMATCH_STEREO, SWITCH, FIELD(no_fill), 0, 0, 0,
     "leave rejected pixels unknown"},
    {"view", "left|right", BMATCH_STEREO, CHOICE, FIELD(view), BM_LEFT, 0, 0,
     "whose map to compute (default left)"},
    {"detail", "fine|coarse", BMATCH_STEREO | BMATCH_MOTION, CHOICE, FIELD(detail), BM_FINE, 0, 0,
     "match at full size (default), or at half size: faster, less sharp"},
    {"min-confidence", "N", BMATCH_STEREO, INTEGER, FIELD(min_confidence), 0, 0, 255,
     "leave pixels of less confidence unknown: 0 to 255 (default 0)"},
    {"depth-range", "MIN:MAX", BMATCH_STEREO, DEPTHS, FIELD(depth_range), BM_OPEN_END, 0,
     BM_MAX_METRES,
     "keep only these depths, in metres, in a rig's depth and cloud; either end may be left out"},
    {"search", "fast|full", BMATCH_MOTION, CHOICE, FIELD(search), BM_FAST, 0, 0,
     "coarse to fine (default), or exhaustive"},
    {"block", "N", BMATCH_MOTION, INTEGER, FIELD(block), 16, 4, 64,
     "side of a block: 4 to 64 (default 16)"},
    {"radius", "R", BMATCH_MOTION, INTEGER, FIELD(radius), BM_AUTO, 0, BM_MAX_RADIUS,
     "largest |dx| and |dy| (default 16 for full, from the frame size for fast)"},
    {"subpixel", "1|2|4|8", BMATCH_MOTION, CHOICE, FIELD(subpixel_bits), 2, 0, 0,
     "steps per pixel of block vectors (default 4)"},
    {"cost", "sad|ssd", BOTH_JOBS, CHOICE, FIELD(cost), BM_SAD, 0, 0,
     "sum of absolute (default) or of squared differences"},
    {"prefilter", "texture|sobel|none", BOTH_JOBS, CHOICE, FIELD(prefilter), BM_AUTO, 0, 0,
     "match four local differences, one gradient, or the luma (each method has its default)"},
    {"raw", "", BOTH_JOBS, SWITCH, FIELD(raw), 0, 0, 0,
     "the plain minimum in whole pixels: no alignment, sub-pixel step, check or filter"},
    {"backend", "auto|cpu|cuda", BOTH_JOBS, CHOICE, FIELD(backend), BM_AUTO, 0, 0,
     "where to match; auto (default) takes a GPU where the whole run gets faster"},
    {"device", "N", BOTH_JOBS, INTEGER, FIELD(device), 0, 0, 1023, "which GPU (default 0)"},
    {"isa", "auto|c|sse2|avx2|avx512|neon", BOTH_JOBS, CHOICE, FIELD(isa), BM_AUTO, 0, 0,
     "instruction set (default BMATCH_ISA, else the best that the CPU has)"},
    {"threads", "N", BOTH_JOBS, INTEGER, FIELD(threads), BM_AUTO, 1, 1024,
     "threads in all (default what affinity, the cgroup quota and OMP_NUM_THREADS allow)"},
};

static const char switch_values[] = "off|on";
static const char auto_choice[] = "auto|";

static size_t size_of_field(const option *entry)
{
    return entry->kind == DEPTHS  ? sizeof(bm_depth_range)
           : entry->kind == RANGE ? sizeof(bm_range)
                                  : sizeof(int);
}

static void store_value(bm_options *options, const option *entry, option_value value)
{
    memcpy((char *)options + entry->offset, &value, size_of_field(entry));
}

static option_value load_value(const bm_options *options, const option *entry)
{
    option_value value = {.depths = {0, 0}};
    memcpy(&value, (const char *)options + entry->offset, size_of_field(entry));
    return value;
}

static option_value initial_value(const option *entry)
{
    if (entry->kind == DEPTHS)
        return (option_value){.depths = {entry->initial, entry->initial}};
    return (option_value){.range = {entry->initial, entry->initial}};
}

static const option *find_option(const char *name)
{
    for (int i = 0; name && i < BM_COUNT(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

/* The name of choice `index` and its length, or NULL past the last. */
static const char *choice_name(const option *entry, int index, int *length)
{
    const char *name = entry->kind == SWITCH ? switch_values : entry->values;
    if (strncmp(name, auto_choice, strlen(auto_choice)) == 0)
        name += strlen(auto_choice);
    for (; index > 0; index--) {
        name = strchr(name, '|');
        if (!name)
            return NULL;
        name++;
    }
    *length = (int)strcspn(name, "|");
    return name;
}

static bool parse_choice(const option *entry, const char *text, int *value)
{
    const char *name;
    int length;
    for (*value = 0; (name = choice_name(entry, *value, &length)); ++*value)
        if (strlen(text) == (size_t)length && strncmp(text, name, (size_t)length) == 0)
            return true;
    return false;
}

/* Returns what follows the number, or NULL. */
static const char *parse_integer(const option *entry, const char *text, int *value)
{
    char *end;
    errno = 0;
    long number = strtol(text, &end, 10);
    if (end == text || errno || number < entry->least || number > entry->most)
        return NULL;
    *value = (int)number;
    return end;
}

static bool parse_thousandths(const option *entry, const char *text, int *value)
{
    int64_t steps = 0;
    const char *rest = bm_parse_decimal(text, 1000, entry->most / 1000, &steps);
    *value = (int)steps;
    return rest && !*rest;
}

static bool parse_range(const option *entry, const char *text, bm_range *range)
{
    const char *rest = parse_integer(entry, text, &range->min);
    if (!rest || *rest != ':')
        return false;
    rest = parse_integer(entry, rest + 1, &range->max);
    return rest && !*rest && range->min <= range->max &&
           range->max - range->min < BM_MAX_RANGE_LENGTH;
}

static bool parse_depths(const option *entry, const char *text, bm_depth_range *depths)
{
    if (*text != ':')
        text = bm_parse_decimal(text, BM_NANOMETRES_PER_METRE, entry->most, &depths->min);
    if (!text || *text++ != ':')
        return false;
    if (!*text)
        return true;
    text = bm_parse_decimal(text, BM_NANOMETRES_PER_METRE, entry->most, &depths->max);
    return text && !*text && depths->min <= depths->max;
}

/* `value` starts as the default, and keeps whatever the text leaves open. */
static bool parse_value(const option *entry, const char *text, option_value *value)
{
    if (!text || (entry->initial == BM_AUTO && strcmp(text, "auto") == 0))
        return true;
    switch (entry->kind) {
    case SWITCH:
    case CHOICE: return parse_choice(entry, text, &value->number);
    case THOUSANDTHS: return parse_thousandths(entry, text, &value->number);
    case RANGE: return parse_range(entry, text, &value->range);
    case DEPTHS: return parse_depths(entry, text, &value->depths);
    default:
        text = parse_integer(entry, text, &value->number);
        return text && !*text && (entry->kind == INTEGER || value->number % 2 == 1);
    }
}

static bmatch_status refuse_value(bmatch_context *context, const option *entry, const char *text)
{
    char wanted[128];
    if (entry->kind == SWITCH || entry->kind == CHOICE)
        snprintf(wanted, sizeof wanted, "%s", *entry->values ? entry->values : switch_values);
    else if (entry->kind == THOUSANDTHS)
        snprintf(wanted, sizeof wanted, "a number from 0 to %d", entry->most / 1000);
    else if (entry->kind == RANGE)
        snprintf(wanted, sizeof wanted,
                 "auto or MIN:MAX, with %d <= MIN <= MAX <= %d and at most %d disparities",
                 entry->least, entry->most, BM_MAX_RANGE_LENGTH);
    else if (entry->kind == DEPTHS)
        snprintf(wanted, sizeof wanted,
                 "MIN:MAX, MIN: or :MAX in metres, such as 0.3:10, with 0 <= MIN <= MAX <= %d",
                 entry->most);
    else
        snprintf(wanted, sizeof wanted, "%s number from %d to %d",
                 entry->kind == INTEGER ? "a whole" : "an odd", entry->least, entry->most);
    return bm_fail(context, BMATCH_ERROR_OPTION, "--%s takes %s, not '%.80s'", entry->name, wanted,
                   text);
}

void bm_default_options(bm_options *options)
{
    for (int i = 0; i < BM_COUNT(table); i++)
        store_value(options, &table[i], initial_value(&table[i]));
}

bmatch_status bmatch_set_option(bmatch_context *context, const char *name, const char *value)
{
    if (!context)
        return BMATCH_ERROR_ARGUMENT;
    const option *entry = find_option(name);
    if (!entry)
        return bm_fail(context, BMATCH_ERROR_OPTION, "there is no option '%.80s'",
                       name ? name : "");
    option_value parsed = initial_value(entry);
    if (!parse_value(entry, value, &parsed))
        return refuse_value(context, entry, value);
    store_value(&context->options, entry, parsed);
    context->resolved = context->options;
    context->gpu_unusable &= strcmp(name, "device") != 0 && strcmp(name, "backend") != 0;
    context->last_job = 0;
    return BMATCH_OK;
}

static const char *format_depth(int64_t depth, char text[BM_DECIMAL_SIZE])
{
    return depth == BM_OPEN_END ? "" : bm_format_decimal(depth, BM_NANOMETRES_PER_METRE, text);
}

const char *bmatch_get_option(bmatch_context *context, const char *name)
{
    const option *entry = find_option(name);
    if (!context || !entry)
        return NULL;
    const option_value value = load_value(&context->resolved, entry);
    if (entry->kind == DEPTHS) {
        char min[BM_DECIMAL_SIZE], max[BM_DECIMAL_SIZE];
        snprintf(context->text, sizeof context->text, "%s:%s", format_depth(value.depths.min, min),
                 format_depth(value.depths.max, max));
    } else if (value.number == BM_AUTO) {
        return "auto";
    } else if (entry->kind == SWITCH || entry->kind == CHOICE) {
        int length = 0;
        const char *choice = choice_name(entry, value.number, &length);
        snprintf(context->text, sizeof context->text, "%.*s", length, choice ? choice : "");
    } else if (entry->kind == THOUSANDTHS) {
        bm_format_decimal(value.number, 1000, context->text);
    } else if (entry->kind == RANGE) {
        snprintf(context->text, sizeof context->text, "%d:%d", value.range.min, value.range.max);
    } else {
        snprintf(context->text, sizeof context->text, "%d", value.number);
    }
    return context->text;
}

const char *bmatch_describe_option(bmatch_job job, int index, bmatch_option_field field)
{
    for (const option *entry = table; entry < table + BM_COUNT(table); entry++) {
        if (!(entry->jobs & (int)job) || index-- != 0)
            continue;
        switch (field) {
        case BMATCH_OPTION_NAME: return entry->name;
        case BMATCH_OPTION_VALUES: return entry->values;
        case BMATCH_OPTION_HELP: return entry->help;
        }
    }
    return NULL;
}
