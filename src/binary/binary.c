#include "binary/binary.h"

bool binary_read(Arena *arena, const View *view, Binary *binary) {
    return elf_read(arena, view, binary) || pe_read(arena, view, binary);
}
