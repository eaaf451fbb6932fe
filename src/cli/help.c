#include "cli/commands.h"

static const char *options_text(const Voice *voice, const char *names) {
    Arena *arena = voice->arena;
    Grid grid = {0};
    Strings words = text_split(arena, text_format(arena, "%s " COMMON_OPTIONS, names), " ");
    EACH (name, words) {
        const Option *option = option_named(*name);
        const char *letter = option->letter ? text_format(arena, "-%c, ", option->letter) : "";
        ADD_ROW(arena, &grid,
                text_format(arena, "%s--%s %s", letter, *name, option->value ? option->value : ""),
                say(voice, PLAIN(text_format(arena, "option.%s", *name))));
    }
    return grid_text(arena, grid, "  ");
}

static const char *summary_of(const Voice *voice, const CommandInfo *command) {
    return say(voice, PLAIN(text_format(voice->arena, "command.%s", command->name)));
}

const char *help_text(const Voice *voice, const CommandInfo *command) {
    Arena *arena = voice->arena;
    if (command) {
        const char *examples =
            say_fix(voice, PLAIN(text_format(arena, "command.%s", command->name)));
        return text_format(arena, "gpuready %s %s\n%s\n\n%s\n%s\n", command->name,
                           command->operands, summary_of(voice, command),
                           options_text(voice, command->options), examples);
    }
    Grid grid = {0};
    for (const CommandInfo *each = COMMANDS; each->name; each++)
        ADD_ROW(arena, &grid, text_format(arena, "%s %s", each->name, each->operands),
                summary_of(voice, each));
    return text_format(arena, "%s\n\n%s\n%s\n", say(voice, PLAIN("help.about")),
                       grid_text(arena, grid, "  "), say(voice, PLAIN("help.more")));
}
