#include "apply/hook.h"

#include "apply/alias.h"
#include "base/embedded.h"
#include "base/path.h"
#include "catalog/nvidia.h"
#include "os/file_view.h"

typedef struct {
    Arena *arena;
    Strings files, visited, ordered;
} Ordering;

// What a library imports goes before it; else the loader would search, and could find another CUDA.
static void add_after_its_imports(Ordering *self, const char *path) {
    if (strings_contain(self->visited, path))
        return;
    PUSH(self->arena, &self->visited, path);
    Binary binary = {0};
    binary_read_file(self->arena, path, &binary);
    EACH (import, binary.imports)
        EACH (file, self->files)
            if (text_equal_nocase(path_name(*file), import->library))
                add_after_its_imports(self, *file);
    PUSH(self->arena, &self->ordered, path);
}

static void add_component(Job *job, const Component *component, Ordering *ordering,
                          Manifest *manifest) {
    Arena *arena = job->arena;
    const char *folder = home_store(arena, &job->home, component->id);
    Strings files = tree_files(arena, path_join(arena, folder, "lib"), 0);
    EACH (file, files)
        PUSH(arena, &ordering->files, *file);
    if (is_folder(path_join(arena, folder, "bin")))
        PUSH(arena, &manifest->program_folders, path_join(arena, folder, "bin"));
    if (system_is_windows(job->machine->system))
        PUSH(arena, &manifest->program_folders, path_join(arena, folder, "lib"));
    if (is_folder(path_join(arena, folder, "nvvm")))
        manifest->cuda_folder = folder;
}

// TensorFlow 0.12 and cuDNN 8 open some libraries without a version, as libcublas.so. Only a
// toolkit has such names, and cuDNN aborts at the first convolution without them.
static bool write_aliases(Job *job, Manifest *manifest, Error *error) {
    Arena *arena = job->arena;
    const Combination *chosen = &job->plan->stack.combination;
    Strings names = catalog_cudnn_opens(arena, chosen->cudnn);
    EACH (name, chosen->release->libraries)
        if (text_ends(*name, ".so"))
            PUSH(arena, &names, *name);
    EACH (name, names) {
        // What is not in the store is the driver's.
        const char *target = text_format(arena, "%s.1", *name);
        EACH (library, manifest->libraries)
            if (text_starts(path_name(*library), *name))
                target = path_name(*library);
        const char *path =
            path_join(arena, job->place.prefix, text_format(arena, "lib/gpuready/%s", *name));
        if (!file_write_bytes(arena, path, alias_library(arena, *name, target), error))
            return false;
        PUSH(arena, &manifest->aliases, path);
    }
    return true;
}

bool install_hook(Job *job, const char *site_packages, Manifest *manifest, Error *error) {
    Arena *arena = job->arena;
    const Stack *stack = &job->plan->stack;
    Ordering ordering = {.arena = arena};
    if (stack->cuda) {
        add_component(job, stack->cuda, &ordering, manifest);
        add_component(job, stack->cudnn, &ordering, manifest);
    }
    // Others open these by their bare names as they load, so their aliases must be there first.
    Strings opened = catalog_cudnn_opens(arena, stack->combination.cudnn);
    EACH (name, opened)
        EACH (file, ordering.files)
            if (text_starts(path_name(*file), *name))
                add_after_its_imports(&ordering, *file);
    EACH (file, ordering.files)
        add_after_its_imports(&ordering, *file);
    manifest->libraries = ordering.ordered;
    return (!stack->cuda || system_is_windows(job->machine->system) ||
            write_aliases(job, manifest, error)) &&
           file_write(arena, path_join(arena, site_packages, "_gpuready.py"),
                      embedded_text("src/python/hook.py"), error) &&
           file_write(arena, path_join(arena, site_packages, "gpuready.pth"), "import _gpuready\n",
                      error);
}
