#include "os/console.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool os_is_terminal(Stream stream) {
    return isatty((int)stream);
}

void os_print(Stream stream, const char *text) {
    FILE *file = stream == STANDARD_OUTPUT ? stdout : stderr;
    fputs(text, file);
    fflush(file);
}

int os_terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

const char *os_read_line(Arena *arena) {
    char line[4096];
    return fgets(line, sizeof line, stdin) ? text_trim(arena, line) : NULL;
}
