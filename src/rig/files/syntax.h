/* The syntaxes of calibration files. Each parser adds the keys of a document's last file. */
#ifndef BM_RIG_FILES_SYNTAX_H
#define BM_RIG_FILES_SYNTAX_H

#include "rig/files/document.h"

/* Plain ASCII with \n and spaces, from UTF-8, UTF-16 or an 8-bit code with any line ends. NULL,
 * with a complaint, for a file that is not text. The caller frees it. */
char *bm_calib_clean_text(calib_document *document, const uint8_t *bytes, size_t size);

/* "key=values" or "key: values", a line each. */
void bm_calib_parse_lines(calib_document *document, const char *text);

/* Whether the text opens with a brace, after any comments. */
bool bm_calib_is_json(const char *text);

/* A copy of OpenCV's YAML or JSON that is valid YAML. NULL without memory. The caller frees it. */
char *bm_calib_standard_yaml(const char *text);

/* Also JSON. */
void bm_calib_parse_yaml(calib_document *document, const char *text);

/* Overwrites the declaration at the top of the text. */
void bm_calib_parse_xml(calib_document *document, char *text);

/* Adds the numbers of OpenCV's base64 to the present key. A fault shows only if that is read. */
void bm_calib_add_base64(calib_document *document, const char *text, size_t length, int line);

#endif
