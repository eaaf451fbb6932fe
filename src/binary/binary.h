// What a shared library or program says of itself, in one form for PE and ELF.
#pragma once

#include "base/version.h"
#include "binary/view.h"

typedef struct {
    const char *library;
    Strings functions; // PE only; those taken by ordinal are left out
} Import;

typedef struct {
    bool is_x86_64;
    const char *soname; // ELF only; NULL without one
    LIST(Import) imports;
    Version file_version; // PE only, from its version resource
} Binary;

// False where the file is neither, or its headers are cut short.
bool binary_read(Arena *arena, const View *view, Binary *binary);
bool elf_read(Arena *arena, const View *view, Binary *binary);
bool pe_read(Arena *arena, const View *view, Binary *binary);
// The names that a PE file exports, sorted as the file has them.
Strings pe_exports(Arena *arena, const View *view);
// Where the sections of a PE file end, and an installer's payload starts; 0 for another file.
uint64_t pe_image_end(const View *view);

// Bounds on what is read from one file, far above those of any real library.
enum { MOST_IMPORTS = 1024, MOST_FUNCTIONS = 1 << 17 };
