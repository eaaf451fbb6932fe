#include "binary/view.h"

#include <string.h>

static bool read_inside(const View *view, uint64_t offset, void *bytes, size_t length) {
    return offset <= view->size && length <= view->size - offset &&
           view->read(view->source, offset, bytes, length);
}

uint64_t view_number(const View *view, uint64_t offset, size_t bytes) {
    unsigned char raw[8];
    if (!read_inside(view, offset, raw, bytes))
        return 0;
    uint64_t number = 0;
    while (bytes)
        number = number << 8 | raw[--bytes];
    return number;
}

bool view_holds(const View *view, uint64_t offset, const void *bytes, size_t length) {
    unsigned char found[64];
    return length <= sizeof found && read_inside(view, offset, found, length) &&
           memcmp(found, bytes, length) == 0;
}

const char *view_name(Arena *arena, const View *view, uint64_t offset) {
    char name[VIEW_LONGEST_NAME + 1];
    size_t length = offset < view->size && view->size - offset < sizeof name ? view->size - offset
                                                                             : sizeof name;
    if (!read_inside(view, offset, name, length) || !memchr(name, '\0', length))
        return NULL;
    return text_copy(arena, name, strlen(name));
}
