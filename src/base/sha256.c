#include "base/sha256.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sha256_begin(Sha256 *hash) {
    mbedtls_md_init(hash);
    if (mbedtls_md_setup(hash, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0) != 0 ||
        mbedtls_md_starts(hash) != 0) {
        fputs("gpuready: cannot set up SHA-256\n", stderr);
        exit(1);
    }
}

void sha256_add(Sha256 *hash, const void *bytes, size_t length) {
    mbedtls_md_update(hash, bytes, length);
}

char *sha256_end(Arena *arena, Sha256 *hash) {
    unsigned char digest[32];
    mbedtls_md_finish(hash, digest);
    mbedtls_md_free(hash);
    char *digits = arena_alloc(arena, 2 * sizeof digest + 1, 1);
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    return digits;
}

char *sha256_label(Arena *arena, const char *text) {
    Sha256 hash;
    sha256_begin(&hash);
    sha256_add(&hash, text, strlen(text));
    char *digits = sha256_end(arena, &hash);
    digits[16] = '\0';
    return digits;
}
