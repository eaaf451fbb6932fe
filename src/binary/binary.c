#include "binary/binary.h"

bool binary_read(Arena *arena, const View *view, Binary *binary) {
    return elf_read(arena, view, binary) || pe_read(arena, view, binary);
}

Extent binary_section(const View *view, const char *name) {
    return elf_has_header(view) ? elf_section(view, name) : pe_section(view, name);
}

uint64_t binary_export(const View *view, const char *name) {
    return elf_has_header(view) ? elf_export(view, name) : pe_export(view, name);
}

// Looks for `mov eax, N` or `mov dword [register], N`. NVIDIA's version calls log before they
// return, in up to 300 bytes, and may reserve a power of two of stack with the same instruction.
uint64_t binary_constant(const View *view, const char *function, uint64_t least, uint64_t most) {
    enum { REACH = 400, JUMP = 0xE9, MOVE_TO_EAX = 0xB8, MOVE_TO_MEMORY = 0xC7 };
    uint64_t start = binary_export(view, function);
    if (start && view_number(view, start, 1) == JUMP)
        start += 5 + (uint64_t)(int64_t)(int32_t)view_number(view, start + 1, 4);
    for (uint64_t i = 0; start && i < REACH; i++) {
        uint64_t opcode = view_number(view, start + i, 1);
        if (opcode != MOVE_TO_EAX && opcode != MOVE_TO_MEMORY)
            continue;
        uint64_t number = view_number(view, start + i + (opcode == MOVE_TO_EAX ? 1 : 2), 4);
        if (number >= least && number <= most && (number & (number - 1)))
            return number;
    }
    return 0;
}
