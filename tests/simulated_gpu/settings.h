// The simulated GPU is set up by environment variables; tests/support/gpu.py names them.
#pragma once

#include <stdlib.h>
#include <string.h>

static inline const char *setting(const char *name, const char *usual) {
    const char *value = getenv(name);
    return value ? value : usual;
}

static inline int number_setting(const char *name, const char *usual) {
    return (int)strtol(setting(name, usual), NULL, 10);
}

static inline int has_fault(const char *fault) {
    return strcmp(setting("SIM_FAULT", ""), fault) == 0;
}

// A call that has nothing to do here, and says that it succeeded.
#define SUCCEEDS(name)                                                                             \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }
// A call that answers CUDA_ERROR_NOT_SUPPORTED.
#define REFUSES(name)                                                                              \
    int name(void) {                                                                               \
        return 801;                                                                                \
    }
// A call that gives a new handle through its first argument.
#define GIVES_HANDLE(name)                                                                         \
    int name(void **handle) {                                                                      \
        *handle = calloc(1, 64);                                                                   \
        return 0;                                                                                  \
    }
