// Knowing a file that has no published hash by what it holds, whatever it has been named.
#pragma once

#include "apply/home.h"
#include "base/version.h"

// All zero for a file that is none of ours.
typedef struct {
    Strings libraries; // the CUDA DLLs in an installer
    Version python;    // of a NuGet package
    Version cudnn, cudnn_cuda;
} Contents;

Contents recognize_file(Arena *arena, const char *path);
