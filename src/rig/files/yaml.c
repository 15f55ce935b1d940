#include "rig/files/syntax.h"

#ifdef HAVE_LIBYAML

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef enum place { IN_LIST, AT_KEY, AT_VALUE } place;

typedef struct nesting {
    place places[CALIB_MAX_DEPTH]; /* the first is the top level, outside any mapping */
    int depth;
} nesting;

static void end_node(calib_document *document, nesting *nesting)
{
    place *place = &nesting->places[nesting->depth];
    if (*place == AT_VALUE) {
        bm_calib_leave(document);
        *place = AT_KEY;
    }
}

/* OpenCV marks base64 by a tag in YAML, and by a prefix in JSON. */
static void add_scalar(calib_document *document, const char *text, const char *tag, int line)
{
    static const char prefix[] = "$base64$";
    if (strncmp(text, prefix, strlen(prefix)) == 0)
        bm_calib_add_base64(document, text + strlen(prefix), strlen(text) - strlen(prefix), line);
    else if (tag && strcmp(tag, "tag:yaml.org,2002:binary") == 0)
        bm_calib_add_base64(document, text, strlen(text), line);
    else
        bm_calib_add_values(document, text, strlen(text), line);
}

static void take_scalar(calib_document *document, nesting *nesting, const char *text,
                        const char *tag, int line)
{
    place *place = &nesting->places[nesting->depth];
    if (*place == AT_KEY) {
        bm_calib_enter(document, text, strlen(text));
        *place = AT_VALUE;
    } else {
        add_scalar(document, text, tag, line);
        end_node(document, nesting);
    }
}

static void take_event(calib_document *document, nesting *nesting, const yaml_event_t *event)
{
    const yaml_event_type_t type = event->type;
    const int line = (int)event->start_mark.line + 1;
    if (type == YAML_SCALAR_EVENT) {
        take_scalar(document, nesting, (const char *)event->data.scalar.value,
                    (const char *)event->data.scalar.tag, line);
    } else if (type == YAML_ALIAS_EVENT) {
        take_scalar(document, nesting, "*alias", NULL, line);
    } else if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
        if (type == YAML_SEQUENCE_END_EVENT)
            bm_calib_present_entry(document, line); /* an empty list is a value too */
        nesting->depth--;
        end_node(document, nesting);
    } else if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) {
        if (nesting->depth == CALIB_MAX_DEPTH - 1)
            bm_calib_blame_file(document, document->file_count - 1, "line %d: nested too deeply",
                                line);
        else
            nesting->places[++nesting->depth] = type == YAML_MAPPING_START_EVENT ? AT_KEY : IN_LIST;
    }
}

void bm_calib_parse_yaml(calib_document *document, const char *text)
{
    const int file = document->file_count - 1;
    yaml_parser_t parser;
    char *yaml = bm_calib_standard_yaml(text);
    if (!yaml || !yaml_parser_initialize(&parser)) {
        free(yaml);
        bm_calib_starve(document);
        return;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, strlen(yaml));
    nesting nesting = {{IN_LIST}, 0};
    for (bool more = true; more && !document->failed;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            if (parser.error == YAML_MEMORY_ERROR)
                bm_calib_starve(document);
            bm_calib_blame_file(document, file, "line %zu: not valid YAML%s%s: %s%s",
                                parser.problem_mark.line + 1, document->path[0] ? " at " : "",
                                document->path, parser.problem ? parser.problem : "",
                                document->tab_indented && !bm_calib_is_json(yaml)
                                    ? "; indent with spaces, not tabs"
                                    : "");
            break;
        }
        take_event(document, &nesting, &event);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    free(yaml);
}

#else

void bm_calib_parse_yaml(calib_document *document, const char *text)
{
    (void)text;
    bm_calib_fall_short(
        document, BMATCH_ERROR_UNAVAILABLE,
        "this build cannot read YAML; install libyaml's headers and build again, or "
        "give a rectified rig by --focal and --baseline");
}

#endif
