#include "apply/recognize.h"

#include "apply/archive.h"
#include "base/path.h"
#include "os/file_view.h"

#include <string.h>

enum { LARGEST_TEXT = 1 << 20, TAIL_BYTES = 128 };

typedef struct {
    Arena *arena;
    bool is_installer;
    Contents contents;
    Buffer text;
    char tail[2 * TAIL_BYTES]; // the end of one piece of a DLL and the start of the next
} Recognizing;

static bool take_text(void *context, const void *bytes, size_t length, Error *error) {
    (void)error;
    Recognizing *self = context;
    buffer_append(self->arena, &self->text, bytes, length);
    return self->text.length < LARGEST_TEXT;
}

static const char *text_of(Recognizing *self, const Entry *entry) {
    self->text = (Buffer){0};
    entry_stream(entry, take_text, self, NULL);
    return buffer_text(&self->text);
}

static Version number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    return at ? version_leading(at + strlen(label) + strspn(at + strlen(label), " \t"))
              : (Version){0};
}

static Version version_in_header(const char *header) {
    Version major = number_after(header, "#define CUDNN_MAJOR");
    Version minor = number_after(header, "#define CUDNN_MINOR");
    Version patch = number_after(header, "#define CUDNN_PATCHLEVEL");
    return patch.count
               ? (Version){.parts = {major.parts[0], minor.parts[0], patch.parts[0]}, .count = 3}
               : (Version){0};
}

// Every cuDNN 7 is cudnn64_7.dll. Its version resource, in UTF-16, names the CUDA it is for.
static void find_cuda_named(Recognizing *self, const char *bytes, size_t length) {
    static const char label[] = "C\0U\0D\0A\0 ";
    const char *end = bytes + length;
    for (const char *at = bytes; (at = bytes_find(at, (size_t)(end - at), label, sizeof label));) {
        char digits[16] = "";
        at += sizeof label;
        for (size_t i = 0; i < sizeof digits - 1 && at + 2 * i < end; i++)
            digits[i] = at[2 * i];
        if (version_leading(digits).count >= 2)
            self->contents.cudnn_cuda = version_cut(version_leading(digits), 2);
    }
}

static bool take_library(void *context, const void *bytes, size_t length, Error *error) {
    (void)error;
    Recognizing *self = context;
    size_t edge = length < TAIL_BYTES ? length : TAIL_BYTES;
    memcpy(self->tail + TAIL_BYTES, bytes, edge);
    find_cuda_named(self, self->tail, TAIL_BYTES + edge);
    find_cuda_named(self, bytes, length);
    memcpy(self->tail + TAIL_BYTES - edge, (const char *)bytes + length - edge, edge);
    return true;
}

static Walk look_at(void *context, const Entry *entry, Error *error) {
    Recognizing *self = context;
    Contents *contents = &self->contents;
    const char *name = path_name(entry->path);
    // An installer is only listed: reading one entry would unpack all those before it.
    if (self->is_installer && text_matches(name, "cu*64_*.dll"))
        PUSH(self->arena, &contents->libraries, text_lower(self->arena, name));
    if (self->is_installer)
        return WALK_ON;
    if (text_equal_nocase(entry->path, "python.nuspec"))
        contents->python = number_after(text_of(self, entry), "<version>");
    else if (text_matches(name, "cudnn*.h") && !version_known(contents->cudnn))
        contents->cudnn = version_in_header(text_of(self, entry));
    else if (text_matches(name, "cudnn64_*.dll") && !entry_stream(entry, take_library, self, error))
        return WALK_FAILED;
    return WALK_ON;
}

Contents recognize_file(Arena *arena, const char *path) {
    Arena scratch = {0};
    Recognizing self = {.arena = arena};
    View view;
    bool opened = view_open(&scratch, path, &view, NULL);
    self.is_installer = opened && view_holds(&view, 0, "MZ", 2);
    bool is_zip = opened && view_holds(&view, 0, "PK\3\4", 4);
    view_close(&view);
    bool read =
        (self.is_installer || is_zip) && archive_walk(&scratch, path, look_at, &self, NULL, NULL);
    arena_release(&scratch);
    // NVIDIA's own name for the zip, cudnn-9.0-windows7-..., says the CUDA too.
    if (!version_known(self.contents.cudnn_cuda))
        self.contents.cudnn_cuda = number_after(path_name(path), "cudnn-");
    return read ? self.contents : (Contents){0};
}
