#pragma once

#include "base/arena.h"

#include <mbedtls/md.h>

typedef mbedtls_md_context_t Sha256;

void sha256_begin(Sha256 *hash);
void sha256_add(Sha256 *hash, const void *bytes, size_t length);
// Lower-case hexadecimal. Frees what sha256_begin took.
char *sha256_end(Arena *arena, Sha256 *hash);
// Sixteen digits that stand for `text` in a file name.
char *sha256_label(Arena *arena, const char *text);
