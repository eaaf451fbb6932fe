#include "cli/commands.h"

#define ANY SIZE_MAX
#define INSTALL_OPTIONS                                                                            \
    "name prefix python cuda cudnn from offline mirror allow-cpu verify yes " MACHINE_OPTIONS

const CommandInfo COMMANDS[] = {
    {"install", "[SPEC...]", 0, ANY, false, INSTALL_OPTIONS, command_install},
    {"plan", "[SPEC...]", 0, ANY, false, INSTALL_OPTIONS " os", command_plan},
    {"verify", "[ENV]", 0, 1, false, "verify device framework allow-cpu", command_verify},
    {"explain", "[FILE | CAUSE | -- COMMAND...]", 0, ANY, false, "here clipboard", command_explain},
    {"doctor", "[ENV]", 0, 1, false, "verbose os " MACHINE_OPTIONS, command_doctor},
    {"check", "SPEC...", 1, ANY, false, "python cuda cudnn os " MACHINE_OPTIONS, command_check},
    {"versions", "", 0, 0, false, "os " MACHINE_OPTIONS, command_versions},
    {"list", "", 0, 0, false, "", command_list},
    {"run", "ENV COMMAND...", 2, ANY, true, "", command_run},
    {"remove", "ENV", 1, 1, false, "yes", command_remove},
    {"cache", "[clean]", 0, 1, false, "yes", command_cache},
    {0},
};
