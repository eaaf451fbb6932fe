#include "base/decoder.h"

#include <string.h>

static bool sample_starts(const Decoder *decoder, const char *mark, size_t length) {
    return decoder->sampled >= length && memcmp(decoder->sample, mark, length) == 0;
}

// Without a byte order mark, UTF-16 shows by its zeros: from the start, and all on one side.
static void choose_encoding(Decoder *decoder) {
    enum { EARLY = 256 };
    size_t zeros[2] = {0};
    for (size_t i = 0; i < decoder->sampled; i++)
        zeros[i % 2] += !decoder->sample[i];
    bool big = zeros[0] > zeros[1];
    bool unmarked = zeros[!big] * 16 > decoder->sampled && zeros[big] * 10 < zeros[!big] &&
                    memchr(decoder->sample, 0, EARLY);
    bool marked_big = sample_starts(decoder, "\xFE\xFF", 2);
    bool marked = marked_big || sample_starts(decoder, "\xFF\xFE", 2);
    bool wide_big = sample_starts(decoder, "\0\0\xFE\xFF", 4);
    if (wide_big || sample_starts(decoder, "\xFF\xFE\0\0", 4))
        decoder->unit_bytes = 4;
    else
        decoder->unit_bytes = marked || unmarked ? 2 : 1;
    decoder->big_endian = wide_big || (marked ? marked_big : decoder->unit_bytes == 2 && big);
}

// Logs hold bells, backspaces and escapes, and up to a half of zeros where PowerShell appended
// UTF-16 to them. They hold hardly any other control characters.
static bool is_binary(const Decoder *decoder) {
    size_t units = decoder->sampled / decoder->unit_bytes;
    size_t zeros = 0;
    size_t controls = 0;
    for (size_t i = 0; i < units; i++) {
        uint32_t code = 0;
        for (unsigned k = 0; k < decoder->unit_bytes; k++)
            code = code << 8 |
                   decoder->sample[i * decoder->unit_bytes +
                                   (decoder->big_endian ? k : decoder->unit_bytes - 1 - k)];
        zeros += code == 0;
        controls += code && code < ' ' && code != '\x1B' && (code < '\a' || code > '\r');
    }
    return zeros * 5 > units * 3 || (controls > 2 && controls * 50 > units);
}

static size_t put_utf8(char *out, uint32_t code) {
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(leads[length] | code);
    return length;
}

static void pass_on(Decoder *decoder, const unsigned char *bytes, size_t length) {
    if (decoder->unit_bytes == 1) {
        decoder->take(decoder->context, (const char *)bytes, length);
        return;
    }
    char text[1 << 12];
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned place = decoder->unit_filled++;
        decoder->unit |= (uint32_t)bytes[i]
                         << 8 * (decoder->big_endian ? decoder->unit_bytes - 1 - place : place);
        if (decoder->unit_filled < decoder->unit_bytes)
            continue;
        uint32_t code = decoder->unit;
        decoder->unit = decoder->unit_filled = 0;
        if (code >> 10 == 0xD800 >> 10) {
            decoder->high_surrogate = code & 0x3FF;
            continue;
        }
        if (code >> 10 == 0xDC00 >> 10)
            code = 0x10000 + (decoder->high_surrogate << 10 | (code & 0x3FF));
        used += put_utf8(text + used, code);
        if (used + 4 > sizeof text) {
            decoder->take(decoder->context, text, used);
            used = 0;
        }
    }
    decoder->take(decoder->context, text, used);
}

bool decoder_finish(Decoder *decoder, Error *error) {
    if (decoder->unit_bytes)
        return true;
    choose_encoding(decoder);
    if (is_binary(decoder))
        return fail(error, PLAIN("unreadable-input.binary-log"));
    pass_on(decoder, decoder->sample, decoder->sampled);
    return true;
}

bool decoder_feed(Decoder *decoder, const void *bytes, size_t length, Error *error) {
    size_t held = 0;
    if (!decoder->unit_bytes) {
        size_t room = DECODER_SAMPLE - decoder->sampled;
        held = length < room ? length : room;
        memcpy(decoder->sample + decoder->sampled, bytes, held);
        decoder->sampled += held;
        if (held < room)
            return true;
        if (!decoder_finish(decoder, error))
            return false;
    }
    pass_on(decoder, (const unsigned char *)bytes + held, length - held);
    return true;
}
