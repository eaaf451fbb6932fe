#include "apply/hook.h"

#include "base/embedded.h"
#include "base/path.h"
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

// TensorFlow 0.12 opens libcublas.so, which no loaded library answers to. It finds a link in the
// environment's lib folder, through the RPATH of conda's python.
static bool link_bare_names(Job *job, Strings libraries, Error *error) {
    Arena *arena = job->arena;
    EACH (name, job->plan->stack.combination.release->libraries)
        EACH (library, libraries)
            if (text_ends(*name, ".so") && text_starts(path_name(*library), *name) &&
                !os_make_link(arena, *library,
                              path_join(arena, path_join(arena, job->place.prefix, "lib"), *name),
                              error))
                return false;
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
    EACH (file, ordering.files)
        add_after_its_imports(&ordering, *file);
    manifest->libraries = ordering.ordered;
    return link_bare_names(job, manifest->libraries, error) &&
           file_write(arena, path_join(arena, site_packages, "_gpuready.py"),
                      embedded_text("src/python/hook.py"), error) &&
           file_write(arena, path_join(arena, site_packages, "gpuready.pth"), "import _gpuready\n",
                      error);
}
