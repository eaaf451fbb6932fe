#include "base/embedded.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *embedded_text(const char *path) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (text_equal(file->path, path))
            return file->text;
    fprintf(stderr, "gpuready: built without %s\n", path);
    abort();
}
