// /etc/ld.so.cache: the libraries that ldconfig found, in the order that glibc tries them.
#pragma once

#include "binary/view.h"

typedef struct {
    const char *name, *path;
} CachedLibrary;
typedef LIST(CachedLibrary) CachedLibraries;

// Those for any x86-64 processor; none where the file is not such a cache.
CachedLibraries ld_cache_read(Arena *arena, const View *view);
