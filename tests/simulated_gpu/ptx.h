#pragma once

#include <stdbool.h>

// Runs a kernel, given as its text from its name on, one thread after another. False for any
// instruction beyond the few integer ones that gpuready's histogram uses.
bool ptx_run(const char *kernel, unsigned blocks, unsigned threads, void **parameters);
