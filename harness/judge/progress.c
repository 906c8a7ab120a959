#include "harness/judge/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 60 };

/* Padding rather than an escape code, and the cursor goes back, so the next line overwrites it. */
static void show(const char *line)
{
    if (isatty(STDERR_FILENO) && isatty(STDOUT_FILENO))
        fprintf(stderr, "%-*s\r", WIDTH, line);
}

void progress_show(const char *format, ...)
{
    char line[WIDTH + 1];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    show(line);
}

void progress_clear(void)
{
    show("");
}
