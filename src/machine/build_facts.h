// What a build of TensorFlow needs: from its cuda_config.h, then its build_info.py, then the
// catalog.
#pragma once

#include "machine/installation.h"

// `folder` and `version` are known already.
void read_build_facts(Arena *arena, System system, Framework *framework);
