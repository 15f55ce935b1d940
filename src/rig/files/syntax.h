/* The syntaxes of calibration files. Each parser adds the keys of a document's last file. */
#ifndef BM_RIG_FILES_SYNTAX_H
#define BM_RIG_FILES_SYNTAX_H

#include "rig/files/document.h"

/* Plain ASCII with \n and spaces, from UTF-8, UTF-16 or an 8-bit code with any line ends. NULL,
 * with a complaint, for a file that is not text. The caller frees it. */
char *calib_clean_text(calib_document *document, const uint8_t *bytes, size_t size);

/* "key=values" or "key: values", a line each. */
void calib_parse_lines(calib_document *document, const char *text);

/* Also JSON. These two overwrite the declarations at the top of the text. */
void calib_parse_yaml(calib_document *document, char *text);

void calib_parse_xml(calib_document *document, char *text);

#endif
