// Whether a machine offers a GPU at all, whatever the framework.
#pragma once

#include "diagnose/finding.h"
#include "machine/machine.h"

Findings judge_driver(Arena *arena, const Machine *machine);
