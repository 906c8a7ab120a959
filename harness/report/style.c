#include "harness/report/style.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void style_set(FILE *file, enum style style)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (isatty(fileno(file)) && !(no_color && *no_color) &&
        !(terminal && strcmp(terminal, "dumb") == 0))
        fprintf(file, "\033[%dm", (int)style);
}

void style_print(FILE *file, enum style style, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    style_set(file, style);
    vfprintf(file, format, values);
    style_set(file, STYLE_PLAIN);
    va_end(values);
}

int style_decimals(double number)
{
    int decimals = 0;
    while (number < 99.95 && decimals < 9) {
        number *= 10;
        decimals++;
    }
    return decimals;
}
