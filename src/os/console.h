// The standard streams. Text is UTF-8, and shows as such in a console of any code page.
#pragma once

#include "base/text.h"

typedef enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR } Stream;

bool os_is_terminal(Stream stream);
void os_print(Stream stream, const char *text);
// Of the terminal on standard error; 80 where there is none.
int os_terminal_columns(void);
// NULL at the end of input.
const char *os_read_line(Arena *arena);
