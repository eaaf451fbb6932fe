// The order of ld.so(8).
#include "binary/loader.h"

#include "base/path.h"

static const char *const DEFAULT_FOLDERS[] = {"/lib/x86_64-linux-gnu",
                                              "/usr/lib/x86_64-linux-gnu",
                                              "/lib64",
                                              "/usr/lib64",
                                              "/lib",
                                              "/usr/lib"};

static const char *with_origin(Arena *arena, const char *folder, const char *origin) {
    return text_replace(arena, text_replace(arena, folder, "${ORIGIN}", "$ORIGIN"), "$ORIGIN",
                        origin);
}

// A search path can name one folder hundreds of times, so repeats go before anything is kept.
static void add_search_path(const Loader *loader, SearchFolders *folders, const LibraryFile *file,
                            const char *search_path, const char *why) {
    Arena scratch = {0};
    const char *origin = path_parent(&scratch, file->path);
    Strings entries = text_split(&scratch, search_path, ":");
    Strings seen = {0};
    EACH (entry, entries) {
        if (seen.count == MOST_SEARCH_FOLDERS || strings_contain(seen, *entry))
            continue;
        PUSH(&scratch, &seen, *entry);
        search_add(loader, folders, with_origin(loader->arena, *entry, origin), why);
    }
    arena_release(&scratch);
}

static void add_rpath(const Loader *loader, SearchFolders *folders, const LibraryFile *file) {
    if (file && !file->binary.runpath)
        add_search_path(loader, folders, file, file->binary.rpath, "rpath");
}

SearchFolders glibc_search(const Loader *loader, const Lookup *lookup) {
    Arena *arena = loader->arena;
    SearchFolders folders = {0};
    const Lookup *program = loader->program;
    const Lookup *asker = lookup->asker ? lookup->asker : program;
    const LibraryFile *file = asker ? asker->winner.file : NULL;
    // RPATH is inherited from each importer up to the library that was opened, and from the
    // program; but a RUNPATH in the asker switches all of those off.
    if (file && !file->binary.runpath) {
        for (const Lookup *each = asker; each; each = each->linked ? each->asker : NULL)
            add_rpath(loader, &folders, each->winner.file);
        add_rpath(loader, &folders, program ? program->winner.file : NULL);
    }
    EACH (folder, loader->inputs.library_path)
        search_add(loader, &folders,
                   with_origin(arena, *folder, path_parent(arena, loader->inputs.program)),
                   "ld-library-path");
    if (file)
        add_search_path(loader, &folders, file, file->binary.runpath, "runpath");
    EACH (cached, loader->inputs.cache)
        if (text_equal(cached->name, lookup->name))
            search_add(loader, &folders, path_parent(arena, cached->path), "ld-cache");
    for (size_t i = 0; i < COUNT_OF(DEFAULT_FOLDERS); i++)
        search_add(loader, &folders, DEFAULT_FOLDERS[i], "system");
    return folders;
}
