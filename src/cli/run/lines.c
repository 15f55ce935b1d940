#include "cli/run/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "io/sequence/text.h"

enum { CHUNK_SIZE = 16 << 10 };

bool cli_read_lines(int descriptor, off_t *offset, cli_line_visitor *visit, void *context)
{
    char chunk[CHUNK_SIZE];
    io_text line = {0};
    off_t position = *offset;
    ssize_t size = 0;
    while (!line.failed && (size = pread(descriptor, chunk, sizeof chunk, position)) > 0) {
        for (const char *at = chunk; !line.failed && at < chunk + size;) {
            const char *feed = memchr(at, '\n', (size_t)(chunk + size - at));
            size_t length = (size_t)((feed ? feed + 1 : chunk + size) - at);
            size_t room = CLI_LINE_LIMIT - line.size;
            io_append(&line, at, length < room ? length : room);
            at += length;
            position += (off_t)length;
            if (feed && !line.failed) {
                bool visited = visit(line.bytes, context);
                io_clear_text(&line);
                line.failed = !visited;
                *offset = position;
            }
        }
    }
    int failure = line.failed ? ENOMEM : size < 0 ? errno : 0;
    io_free_text(&line);
    errno = failure;
    return !failure;
}
