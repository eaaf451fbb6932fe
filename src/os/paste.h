// Text that a user hands over: on standard input or the clipboard, and in any code page.
#pragma once

#include "base/message.h"
#include "base/text.h"

// What standard input has, waiting for some. 0 at its end, and -1 on failure.
int64_t os_read_input(void *bytes, size_t length);
// As UTF-8; "" where the clipboard holds no text.
const char *os_clipboard_text(Arena *arena, Error *error);
// Between Windows' code pages, 65001 being UTF-8. NULL where the text does not fit either.
const char *os_recode(Arena *arena, const char *text, int from, int to);
