#include <stdio.h>
#include <string.h>

#include "cli/commands.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 79 };

static const char overview[] =
    "Usage: bmatch [stereo] LEFT RIGHT -o FILE...  disparity of the left view\n"
    "       bmatch motion A B -o FILE...           motion from frame A to frame B\n"
    "       bmatch motion SEQUENCE -o FILE...      motion from each frame to the next\n"
    "       bmatch eval RESULT TRUTH               errors of a disparity map or flow\n"
    "       bmatch bench [stereo|motion] [A B]     the packed path against floats\n"
    "       bmatch info                            instruction sets, threads and GPUs\n"
    "'bmatch COMMAND --help' gives a command's options. Those of stereo follow.\n";

static const char batch_notes[] =
    "  Wherever an image goes, a sequence may: a directory, a pattern such as\n"
    "  f%04d.png, Y4M (- is standard input) or any video that ffmpeg decodes. Output\n"
    "  names take %04d, {name} and {shard}; one .csv or .y4m takes all the frames.\n";

static const char *usage_of(cli_command command)
{
    switch (command) {
    case CLI_MOTION:
        return "Usage: bmatch motion A B -o FILE...\n"
               "       bmatch motion SEQUENCE -o FILE...\n"
               "Motion from frame A to frame B, or from each frame to the next: what lies at\n"
               "(x, y) in A lies at (x + dx, y + dy) in B.\n";
    case CLI_EVAL:
        return "Usage: bmatch eval RESULT TRUTH\n"
               "Errors of a disparity map or a flow, over the pixels whose truth is known.\n";
    case CLI_BENCH:
        return "Usage: bmatch bench [stereo|motion] [A B]\n"
               "Times the exhaustive search in its packed and its float forms, and compares\n"
               "their results. Without images it makes a pair of its own.\n";
    case CLI_INFO:
        return "Usage: bmatch info\n"
               "Shows the instruction sets, threads and GPUs that bmatch can use here.\n";
    default:
        return "Usage: bmatch [stereo] LEFT RIGHT -o FILE...\n"
               "Disparity of the left view: its pixel (x, y) appears at (x - d, y) in the\n"
               "right view.\n";
    }
}

static const char *examples_of(cli_command command)
{
    if (command == CLI_STEREO)
        return "  bmatch left.png right.png -o disp.png --preview look.png\n"
               "  bmatch left.png right.png --calib rig.yaml --depth depth.png --cloud scene.ply\n"
               "  bmatch left/ right/ -o 'disp/{name}.png'\n";
    if (command == CLI_MOTION)
        return "  bmatch motion a.png b.png -o flow.flo --preview look.png\n"
               "  bmatch motion clip.mp4 -o vectors.csv\n";
    return NULL;
}

static void print_wrapped(const char *text, int column)
{
    if (column >= HELP_COLUMN - 1) {
        putchar('\n');
        column = 0;
    }
    for (const char *word = text; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", length, word);
        word += length;
    }
    putchar('\n');
}

static void print_option(const cli_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    bool spaced = *option->values && *option->values != '[';
    column += printf("--%s%s%s", option->name, spaced ? " " : "", option->values);
    print_wrapped(option->help, column);
}

static void print_topic(const cli_arguments *arguments, cli_topic topic)
{
    static const char *const titles[CLI_TOPIC_COUNT] = {
        [CLI_ON_OUTPUTS] = "Outputs",   [CLI_ON_INPUTS] = "Inputs",
        [CLI_ON_MATCHING] = "Matching", [CLI_ON_RIG] = "The rig, and depth",
        [CLI_ON_BATCHES] = "Batches",   [CLI_ON_PROGRAM] = "General"};
    bool titled = false;
    cli_option option;
    for (int i = 0; cli_get_option(i, &option); i++) {
        if (option.topic != topic || !cli_takes_option(arguments, &option))
            continue;
        if (!titled)
            printf("\n%s:\n%s", titles[topic], topic == CLI_ON_BATCHES ? batch_notes : "");
        titled = true;
        print_option(&option);
    }
}

cli_exit cli_help(const cli_arguments *arguments)
{
    fputs(arguments->command_named ? usage_of(arguments->command) : overview, stdout);
    for (int topic = 0; topic < CLI_TOPIC_COUNT; topic++)
        print_topic(arguments, (cli_topic)topic);
    const char *examples = examples_of(arguments->command);
    if (examples)
        printf("\nExamples:\n%s", examples);
    puts("\nExit status: 0 done, 1 failed, 2 bad usage, 3 --verify found a difference.\n"
         "The manual is 'man bmatch'; 'man 5 bmatch-formats' defines the outputs.");
    return cli_finish_printing();
}
