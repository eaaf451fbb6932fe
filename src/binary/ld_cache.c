#include "binary/ld_cache.h"

enum { OLD_HEADER = 16, OLD_ENTRY = 12, HEADER = 48, ENTRY = 24 };
enum { FLAGS_X86_64 = 0x0303, MOST_LIBRARIES = 1 << 16 };

CachedLibraries ld_cache_read(Arena *arena, const View *view) {
    static const char old_magic[] = "ld.so-1.7.0";
    static const char magic[] = "glibc-ld.so.cache1.1";
    CachedLibraries libraries = {0};
    uint64_t start = 0;
    // Up to glibc 2.31, a table in an older format comes first.
    if (view_holds(view, 0, old_magic, sizeof old_magic - 1))
        start = (OLD_HEADER + view_number(view, 12, 4) * OLD_ENTRY + 7) & ~(uint64_t)7;
    if (!view_holds(view, start, magic, sizeof magic - 1))
        return libraries;
    for (uint64_t i = 0, count = view_number(view, start + 20, 4); i < count && i < MOST_LIBRARIES;
         i++) {
        uint64_t at = start + HEADER + i * ENTRY;
        if (view_number(view, at, 4) != FLAGS_X86_64 || view_number(view, at + 16, 8))
            continue;
        CachedLibrary library = {view_name(arena, view, start + view_number(view, at + 4, 4)),
                                 view_name(arena, view, start + view_number(view, at + 8, 4))};
        if (library.name && library.path)
            PUSH(arena, &libraries, library);
    }
    return libraries;
}
