#include "os/file_view.h"

#include <string.h>

// The readers ask for a few bytes at a time, mostly near the last ones or in one string table.
enum { WINDOW_BYTES = 16 * 1024, WINDOWS = 2 };

typedef struct {
    uint64_t start, length;
    unsigned char bytes[WINDOW_BYTES];
} Window;

typedef struct {
    OsFile *file;
    Window windows[WINDOWS];
    size_t last_used;
} Source;

static bool covers(const Window *window, uint64_t offset, size_t length) {
    return offset >= window->start && offset + length <= window->start + window->length;
}

static bool read_bytes(void *context, uint64_t offset, void *bytes, size_t length) {
    Source *source = context;
    if (length > WINDOW_BYTES)
        return os_read_at(source->file, (int64_t)offset, bytes, length, NULL) == (int64_t)length;
    if (!covers(&source->windows[source->last_used], offset, length))
        source->last_used = (source->last_used + 1) % WINDOWS;
    Window *window = &source->windows[source->last_used];
    if (!covers(window, offset, length)) {
        int64_t count =
            os_read_at(source->file, (int64_t)offset, window->bytes, WINDOW_BYTES, NULL);
        window->start = offset;
        window->length = count > 0 ? (uint64_t)count : 0;
    }
    return covers(window, offset, length) &&
           memcpy(bytes, window->bytes + (offset - window->start), length);
}

bool view_open(Arena *arena, const char *path, View *view, Error *error) {
    Source *source = NEW(arena, Source);
    source->file = os_open(arena, path, OPEN_READ, error);
    *view = (View){read_bytes, source, (uint64_t)os_path_info(path).bytes};
    return source->file != NULL;
}

void view_close(View *view) {
    os_close(((Source *)view->source)->file);
}

bool binary_read_file(Arena *arena, const char *path, Binary *binary) {
    Arena scratch = {0};
    View view;
    bool read = view_open(&scratch, path, &view, NULL) && binary_read(arena, &view, binary);
    view_close(&view);
    arena_release(&scratch);
    return read;
}
