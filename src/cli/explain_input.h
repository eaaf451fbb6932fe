// Where the log that `explain` reads comes from.
#pragma once

#include "cli/app.h"
#include "explain/scanner.h"

// A command's output, a file, the clipboard or standard input, as the arguments say.
bool explain_read(App *app, Observations *seen, Error *error);
