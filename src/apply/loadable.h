// Whether this Windows can load every binary of a finished environment.
#pragma once

#include "base/text.h"
#include "diagnose/finding.h"

// One error for each DLL or function that a 64-bit binary under `folders` imports, and that
// neither those folders, the driver nor Windows itself provides.
Findings check_imports(Arena *arena, Strings folders, const char *system_title);
