// Offsets are those of ELF64 in the System V ABI.
#include "binary/binary.h"

enum { CLASS_64 = 2, MACHINE_X86_64 = 62, HEADER_BYTES = 64, SEGMENT_BYTES = 56, ENTRY_BYTES = 16 };
enum { SEGMENT_LOAD = 1, SEGMENT_DYNAMIC = 2 };
enum { TAG_END = 0, TAG_NEEDED = 1, TAG_STRINGS = 5, TAG_SONAME = 14 };

typedef struct {
    uint64_t type, offset, address, bytes;
} Segment;

static Segment segment_at(const View *view, uint64_t index) {
    uint64_t at = view_number(view, 32, 8) + index * SEGMENT_BYTES;
    return (Segment){view_number(view, at, 4), view_number(view, at + 8, 8),
                     view_number(view, at + 16, 8), view_number(view, at + 32, 8)};
}

static uint64_t offset_of(const View *view, uint64_t address) {
    for (uint64_t i = 0, count = view_number(view, 56, 2); i < count; i++) {
        Segment segment = segment_at(view, i);
        if (segment.type == SEGMENT_LOAD && address >= segment.address &&
            address - segment.address < segment.bytes)
            return address - segment.address + segment.offset;
    }
    return view->size;
}

static bool read_dynamic(Arena *arena, const View *view, Segment dynamic, Binary *binary) {
    uint64_t strings = view->size;
    uint64_t end = dynamic.offset;
    for (uint64_t tag;
         end - dynamic.offset < dynamic.bytes && (tag = view_number(view, end, 8)) != TAG_END;
         end += ENTRY_BYTES)
        if (tag == TAG_STRINGS)
            strings = offset_of(view, view_number(view, end + 8, 8));
    for (uint64_t at = dynamic.offset; at < end && binary->imports.count < MOST_IMPORTS;
         at += ENTRY_BYTES) {
        uint64_t tag = view_number(view, at, 8);
        if (tag != TAG_NEEDED && tag != TAG_SONAME)
            continue;
        const char *name = view_name(arena, view, strings + view_number(view, at + 8, 8));
        if (!name)
            return false;
        if (tag == TAG_SONAME)
            binary->soname = name;
        else
            PUSH(arena, &binary->imports, (Import){.library = name});
    }
    return true;
}

bool elf_read(Arena *arena, const View *view, Binary *binary) {
    if (view->size < HEADER_BYTES || !view_holds(view, 0, "\177ELF", 4))
        return false;
    *binary = (Binary){.is_x86_64 = view_number(view, 4, 1) == CLASS_64 &&
                                    view_number(view, 18, 2) == MACHINE_X86_64};
    for (uint64_t i = 0, count = binary->is_x86_64 ? view_number(view, 56, 2) : 0; i < count; i++) {
        Segment segment = segment_at(view, i);
        if (segment.type == SEGMENT_DYNAMIC)
            return segment.offset < view->size && read_dynamic(arena, view, segment, binary);
    }
    return true;
}
