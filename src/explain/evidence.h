// The piece of a log that is shown for a finding.
#pragma once

#include "explain/pattern.h"

// The line around a match that starts at the letter `start`: one line of UTF-8, of bounded
// length, without colours or credentials. `recode` may be NULL.
const char *evidence_text(Arena *arena, const Squeezed *text, size_t start, const Match *match,
                          Recode *recode);
