/* The legends' font. */
#include <string.h>

#include "io/preview/canvas.h"

enum { GLYPHS_PER_SHEET = 15 };

static const char characters[] = "0123456789-.,adehikmnoprstuwxy";

static const char *const sheets[][IO_FONT_HEIGHT] = {
    {
        " ###    #    ###   ###     #  #####  ###  #####  ###   ###                              "
        "# ",
        "#   #  ##   #   # #   #   ##  #     #         # #   # #   #                             "
        "# ",
        "#   #   #       #     #  # #  ####  #        #  #   # #   #                    ###   "
        "#### ",
        "#   #   #      #    ##  #  #      # ####     #   ###   ####  ###                  # #   "
        "# ",
        "#   #   #     #       # #####     # #   #   #   #   #     #                    #### #   "
        "# ",
        "#   #   #    #    #   #    #  #   # #   #   #   #   #     #                   #   # #   "
        "# ",
        " ###   ###  #####  ###     #   ###   ###    #    ###   ###          #     #    ####  "
        "#### ",
        "                                                                         #               "
        " ",
        "                                                                                         "
        " ",
    },
    {
        "      #       #   #                                          #                           "
        " ",
        "      #           #                                          #                           "
        " ",
        " ###  ####   ##   #  #  ## #  ####   ###  ####  # ##   #### ####  #   # #   # #   # #   "
        "# ",
        "#   # #   #   #   # #   # # # #   # #   # #   # ##  # #      #    #   # #   #  # #  #   "
        "# ",
        "##### #   #   #   ###   # # # #   # #   # #   # #      ###   #    #   # # # #   #   #   "
        "# ",
        "#     #   #   #   #  #  # # # #   # #   # #   # #         #  #    #   # # # #  # #  #   "
        "# ",
        " #### #   #  ###  #   # # # # #   #  ###  ####  #     ####    ###  ####  # #  #   #  "
        "#### ",
        "                                          #                                             "
        "# ",
        "                                          #                                          ### "
        " ",
    },
};

static void draw_glyph(const io_canvas *canvas, int x, int y, int glyph)
{
    int zoom = canvas->zoom;
    for (int row = 0; row < IO_FONT_HEIGHT; row++) {
        const char *dots =
            sheets[glyph / GLYPHS_PER_SHEET][row] + glyph % GLYPHS_PER_SHEET * IO_FONT_WIDTH;
        for (int column = 0; column < IO_FONT_WIDTH; column++)
            if (dots[column] == '#')
                io_fill(canvas, x + column * zoom, y + row * zoom, zoom, zoom, IO_TEXT_COLOUR);
    }
}

void io_draw_text(const io_canvas *canvas, int x, int y, const char *text)
{
    for (; *text; text++, x += IO_FONT_WIDTH * canvas->zoom) {
        const char *known = strchr(characters, *text);
        if (known)
            draw_glyph(canvas, x, y, (int)(known - characters));
    }
}

int io_text_width(const io_canvas *canvas, const char *text)
{
    return ((int)strlen(text) * IO_FONT_WIDTH - 1) * canvas->zoom;
}
