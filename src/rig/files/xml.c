#include "rig/files/syntax.h"

#ifdef HAVE_EXPAT

#include <expat.h>
#include <string.h>

/* Expat may cut text anywhere, so an element's is gathered. A longer text is no key of ours. */
typedef struct xml_reader {
    calib_document *document;
    XML_Parser parser;
    int depth, line;
    bool base64;
    size_t length;
    char text[4096];
} xml_reader;

static void flush_text(xml_reader *reader)
{
    (reader->base64 ? bm_calib_add_base64 : bm_calib_add_values)(reader->document, reader->text,
                                                                 reader->length, reader->line);
    reader->base64 = false;
    reader->length = 0;
    reader->line = (int)XML_GetCurrentLineNumber(reader->parser);
    if (reader->document->failed)
        XML_StopParser(reader->parser, XML_FALSE);
}

/* The root names nothing, and "_" is OpenCV's item of a list. */
static bool is_key(const xml_reader *reader, const char *name)
{
    return reader->depth > 0 && strcmp(name, "_") != 0;
}

static void XMLCALL start_element(void *user, const char *name, const char **attributes)
{
    xml_reader *reader = user;
    flush_text(reader);
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "type_id") == 0 && strcmp(attributes[1], "binary") == 0)
            reader->base64 = true;
    if (is_key(reader, name))
        bm_calib_enter(reader->document, name, strlen(name));
    reader->depth++;
}

static void XMLCALL end_element(void *user, const char *name)
{
    xml_reader *reader = user;
    flush_text(reader);
    reader->depth--;
    if (is_key(reader, name))
        bm_calib_leave(reader->document);
}

static void XMLCALL take_text(void *user, const char *text, int length)
{
    xml_reader *reader = user;
    for (int i = 0; i < length && reader->length < sizeof reader->text; i++)
        reader->text[reader->length++] = text[i];
}

/* Expat wants the declaration at the very start, and the text is ASCII by now whatever it says. */
static void blank_declaration(char *text)
{
    char *start = strstr(text, "<?xml"), *end = start ? strstr(start, "?>") : NULL;
    if (end)
        memset(start, ' ', (size_t)(end + 2 - start));
}

void bm_calib_parse_xml(calib_document *document, char *text)
{
    const int file = document->file_count - 1;
    xml_reader reader = {.document = document, .parser = XML_ParserCreate("US-ASCII")};
    if (!reader.parser) {
        bm_calib_starve(document);
        return;
    }
    blank_declaration(text);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, take_text);
    if (XML_Parse(reader.parser, text, (int)strlen(text), XML_TRUE) != XML_STATUS_OK)
        bm_calib_blame_file(document, file, "line %d: not valid XML%s%s: %s",
                            (int)XML_GetCurrentLineNumber(reader.parser),
                            document->path[0] ? " at " : "", document->path,
                            XML_ErrorString(XML_GetErrorCode(reader.parser)));
    XML_ParserFree(reader.parser);
}

#else

void bm_calib_parse_xml(calib_document *document, char *text)
{
    (void)text;
    bm_calib_fall_short(document, BMATCH_ERROR_UNAVAILABLE,
                        "this build cannot read XML; install expat's headers and build again, or "
                        "give a rectified rig by --focal and --baseline");
}

#endif
