// Giving a Linux library a second name, inside one process.
#pragma once

#include "base/text.h"

// A shared object that is called `name`, holds nothing, and imports `target`. Once it is loaded,
// dlopen(name) gives it, and dlsym on that finds the target's symbols. Unlike a link, it needs no
// place on the search path, and no knowledge of where the driver lies on each machine.
Buffer alias_library(Arena *arena, const char *name, const char *target);
