// One download's attempts: its partial file, its hash, and what a server's answer means.
#pragma once

#include "apply/download.h"
#include "base/sha256.h"
#include "os/files.h"

#include <curl/curl.h>

typedef struct {
    Arena *arena;
    Download *download;
    const char *roots; // PEM
    CURL *handle;      // NULL between attempts
    struct curl_slist *headers;
    OsFile *file;
    Sha256 hash;
    const char *validator; // the ETag or Last-Modified of the answer being read
    int64_t resumed_at, bytes, total, most_bytes;
    bool body_began, given_up;
    int failures; // in a row, with no new byte
    double retry_at;
    char reason[CURL_ERROR_SIZE];
} Transfer;

// Sets up `handle` for the next attempt, or gives up.
bool transfer_begin(Transfer *transfer);
// Frees `handle`, and leaves the download done, given up, or due again at `retry_at`.
void transfer_end(Transfer *transfer, CURLcode result);
