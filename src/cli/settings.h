/* The values of the program's own options. Those of the library go straight to a context. */
#ifndef BM_CLI_SETTINGS_H
#define BM_CLI_SETTINGS_H

#include <stdint.h>

#include "io/format.h"
#include "io/png_scale.h"

/* A choice counts from 1 in the order of its option's values; 0 means that it was not given. */
enum { CLI_SIDE_BY_SIDE = 1, CLI_TOP_BOTTOM };
enum { CLI_PLAIN_CSV = 1, CLI_FFMPEG_CSV };
enum { CLI_ARROWS = 1, CLI_WHEEL };

typedef struct cli_frame_range {
    int64_t first, last; /* inclusive */
} cli_frame_range;

typedef struct cli_shard {
    int index, count;
} cli_shard;

typedef struct cli_settings {
    bool verify, half, swap, skip_existing;
    int split, csv_style, preview_style, calib_unit;
    io_format format;
    io_png_scale png_scale;
    double focal, baseline, doffs;
    cli_frame_range frames;
    cli_shard shard;
} cli_settings;

#define CLI_DEFAULT_SETTINGS ((cli_settings){.frames = {0, INT64_MAX}, .shard = {0, 1}})

typedef enum cli_value_kind {
    CLI_UNPARSED,
    CLI_SWITCH,
    CLI_CHOICE,
    CLI_NUMBER,
    CLI_POSITIVE,
    CLI_FORMAT,
    CLI_PNG_SCALE,
    CLI_FRAME_RANGE,
    CLI_SHARD
} cli_value_kind;

/* Stores `text` in a field of the kind's type. `values` is the option's, as "sbs|tb". Returns NULL,
 * or else what the option takes. */
const char *cli_parse_value(cli_value_kind kind, const char *values, const char *text, void *field);

#endif
