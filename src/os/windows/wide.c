#include "os/windows/wide.h"

#include "base/path.h"
#include "os/files.h"
#include "os/hardware.h"

wchar_t *to_wide(Arena *arena, const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = arena_alloc(arena, (size_t)count + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *from_wide(Arena *arena, const wchar_t *text) {
    int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_alloc(arena, (size_t)count + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
    return narrow;
}

wchar_t *to_wide_path(Arena *arena, const char *path) {
    const char *absolute = os_absolute_path(arena, path);
    if (text_starts(absolute, "\\\\?\\") || text_starts(absolute, "\\\\.\\"))
        return to_wide(arena, absolute);
    if (text_starts(absolute, "\\\\"))
        return to_wide(arena, text_format(arena, "\\\\?\\UNC%s", absolute + 1));
    return to_wide(arena, text_format(arena, "\\\\?\\%s", absolute));
}

const char *windows_reason(Arena *arena, DWORD code) {
    wchar_t words[512] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0, words,
                   COUNT_OF(words), NULL);
    const char *text = text_trim(arena, from_wide(arena, words));
    return code > 0xFFFF ? text_format(arena, "%s (0x%08lX)", text, code)
                         : text_format(arena, "%s (%lu)", text, code);
}

HMODULE load_system_library(const char *name) {
    Arena scratch = {0};
    const char *path = path_join(&scratch, os_system_folder(&scratch), name);
    HMODULE library = LoadLibraryExW(to_wide(&scratch, path), NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    DWORD reason = GetLastError();
    arena_release(&scratch);
    SetLastError(reason);
    return library;
}

const char *registry_text(Arena *arena, HKEY root, const char *key, const char *value) {
    const wchar_t *wide_key = to_wide(arena, key);
    const wchar_t *wide_value = to_wide(arena, value);
    DWORD bytes = 0;
    if (RegGetValueW(root, wide_key, wide_value, RRF_RT_REG_SZ, NULL, NULL, &bytes) !=
        ERROR_SUCCESS)
        return NULL;
    wchar_t *text = arena_alloc(arena, bytes + sizeof *text, 1);
    if (RegGetValueW(root, wide_key, wide_value, RRF_RT_REG_SZ, NULL, text, &bytes) !=
        ERROR_SUCCESS)
        return NULL;
    return from_wide(arena, text);
}

DWORD registry_number(Arena *arena, HKEY root, const char *key, const char *value) {
    DWORD number = 0;
    DWORD bytes = sizeof number;
    RegGetValueW(root, to_wide(arena, key), to_wide(arena, value), RRF_RT_REG_DWORD, NULL, &number,
                 &bytes);
    return number;
}

Strings registry_subkeys(Arena *arena, HKEY root, const char *key) {
    Strings names = {0};
    HKEY opened;
    if (RegOpenKeyExW(root, to_wide(arena, key), 0, KEY_ENUMERATE_SUB_KEYS, &opened) !=
        ERROR_SUCCESS)
        return names;
    wchar_t name[256];
    for (DWORD i = 0; RegEnumKeyW(opened, i, name, COUNT_OF(name)) == ERROR_SUCCESS; i++)
        PUSH(arena, &names, from_wide(arena, name));
    RegCloseKey(opened);
    return names;
}
