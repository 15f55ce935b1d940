#include "cli/conflicts.h"

#include <string.h>

#include "base/arithmetic.h"

static cli_exit check_companions(const cli_arguments *arguments)
{
    static const struct {
        const char *option, *companion;
    } needs[] = {{"focal", "baseline"},
                 {"baseline", "focal"},
                 {"doffs", "focal"},
                 {"calib-unit", "calib"},
                 {"preview-style", "preview"}};
    for (int i = 0; i < BM_COUNT(needs); i++)
        if (cli_value(arguments, needs[i].option) && !cli_value(arguments, needs[i].companion))
            return cli_misuse("--%s needs --%s", needs[i].option, needs[i].companion);
    return CLI_DONE;
}

static cli_exit check_rig(const cli_arguments *arguments)
{
    static const char *const numbers[] = {"focal", "baseline", "doffs"};
    for (int i = 0; i < BM_COUNT(numbers); i++)
        if (cli_value(arguments, "calib") && cli_value(arguments, numbers[i]))
            return cli_misuse("--calib and --%s both describe the rig; give one of them",
                              numbers[i]);
    bool has_rig = cli_value(arguments, "calib") || cli_value(arguments, "focal");
    for (int i = 0; !has_rig && i < arguments->given_count; i++) {
        const cli_option *option = &arguments->given[i].option;
        if (option->topic == CLI_ON_RIG && (option->output || option->of_library))
            return cli_misuse("--%s needs the rig: give --calib FILE, or --focal and --baseline",
                              option->name);
    }
    return CLI_DONE;
}

static cli_exit check_matching(const cli_arguments *arguments)
{
    if (cli_value(arguments, "smoothness") && cli_value_is(arguments, "method", "block"))
        return cli_misuse("--smoothness scales the paths of --method sgm, and --method block has "
                          "none; leave one out");
    if (cli_value(arguments, "raw") && cli_value(arguments, "subpixel") &&
        !cli_value_is(arguments, "subpixel", "1"))
        return cli_misuse("--raw gives whole pixels, so --subpixel has no effect; leave one out");
    if (arguments->job == BMATCH_MOTION && cli_value(arguments, "raw") &&
        cli_value(arguments, "status"))
        return cli_misuse("--raw checks no vector, so there is no --status; leave one out");
    return CLI_DONE;
}

static cli_exit check_operands(const cli_arguments *arguments)
{
    int count = arguments->operand_count;
    if (cli_value(arguments, "list"))
        return count == 0 ? CLI_DONE
                          : cli_misuse("--list names the inputs, so '%s' is one too many",
                                       arguments->operands[0]);
    if (arguments->job == BMATCH_MOTION)
        return count > 0 ? CLI_DONE
                         : cli_misuse("motion needs two images or a sequence; see 'bmatch motion "
                                      "--help'");
    if (arguments->settings.split)
        return count == 1 ? CLI_DONE
                          : cli_misuse("--split takes one input that holds both views, not %d; "
                                       "for many files, name their directory",
                                       count);
    if (count > 2)
        return cli_misuse("stereo takes LEFT and RIGHT, so '%s' is one too many; name outputs with "
                          "-o, and many pairs by two directories or --list",
                          arguments->operands[2]);
    return count ? CLI_DONE : cli_misuse("usage: bmatch LEFT RIGHT -o FILE; see 'bmatch --help'");
}

static cli_exit check_standard_input(const cli_arguments *arguments)
{
    int readers = 0;
    for (int i = 0; i < arguments->operand_count; i++)
        readers += strcmp(arguments->operands[i], "-") == 0;
    for (int i = 0; i < arguments->given_count; i++)
        readers +=
            !arguments->given[i].option.output && strcmp(arguments->given[i].value, "-") == 0;
    return readers < 2 ? CLI_DONE
                       : cli_misuse("only one input can be standard input; name the others' files");
}

cli_exit cli_check_conflicts(const cli_arguments *arguments)
{
    static cli_exit (*const checks[])(const cli_arguments *) = {
        check_operands, check_standard_input, check_rig, check_companions, check_matching};
    cli_exit status = CLI_DONE;
    for (int i = 0; !status && i < BM_COUNT(checks); i++)
        status = checks[i](arguments);
    return status;
}
