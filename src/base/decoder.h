// Turns a stream of UTF-16 or UTF-32 into UTF-8, passes other text on, and refuses what is no text.
#pragma once

#include "base/message.h"
#include "base/text.h"

enum { DECODER_SAMPLE = 4096 };

typedef void TakeText(void *context, const char *text, size_t length);

// Set `take` and `context`, and zero the rest.
typedef struct {
    TakeText *take;
    void *context;
    unsigned char sample[DECODER_SAMPLE]; // held back until the encoding is known
    size_t sampled;
    unsigned unit_bytes; // 0 until then
    bool big_endian;
    uint32_t unit, high_surrogate;
    unsigned unit_filled;
} Decoder;

bool decoder_feed(Decoder *decoder, const void *bytes, size_t length, Error *error);
bool decoder_finish(Decoder *decoder, Error *error);
