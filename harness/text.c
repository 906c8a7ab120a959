#include "harness/text.h"

#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

enum { REPLACEMENT = 0xfffd, LAST_CODE_POINT = 0x10ffff };

struct character {
    wchar_t code;
    const char *bytes;
    int length;
};

static const struct character replacement = {REPLACEMENT, "\xef\xbf\xbd", 3};

/* Whatever the user's locale, so that a report is the same everywhere. */
static void use_utf8(void)
{
    static bool chosen;
    if (!chosen && !setlocale(LC_CTYPE, "C.UTF-8") && !setlocale(LC_CTYPE, "en_US.UTF-8"))
        setlocale(LC_CTYPE, "C"); /* then all but ASCII shows as U+FFFD */
    chosen = true;
}

static struct character take_character(const char **text)
{
    use_utf8();
    struct character next = {.bytes = *text};
    next.length = (int)mbrtowc(&next.code, *text, strnlen(*text, 4), &(mbstate_t){0});
    bool valid = next.length > 0 && next.code <= LAST_CODE_POINT &&
                 (next.length > 1 || (unsigned char)**text < 0x80);
    *text += valid ? next.length : 1;
    return valid ? next : replacement;
}

static bool reorders_text(wchar_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static int print_columns(FILE *file, const char *text, int columns)
{
    int used = 0;
    while (*text) {
        struct character next = take_character(&text);
        if (next.code == '\n' || next.code == '\r' || next.code == '\t')
            next = (struct character){' ', " ", 1};
        if (wcwidth(next.code) < 0 || reorders_text(next.code))
            next = replacement;
        int width = next.code == REPLACEMENT ? 1 : wcwidth(next.code);
        if (width > columns - used)
            break;
        if (file)
            fwrite(next.bytes, 1, (size_t)next.length, file);
        used += width;
    }
    return used;
}

int text_print(FILE *file, const char *text, int columns)
{
    static const char ellipsis[] = "...";
    if (print_columns(NULL, text, INT_MAX) <= columns)
        return print_columns(file, text, columns);
    int used = print_columns(file, text, columns - (int)strlen(ellipsis));
    return used + print_columns(file, ellipsis, columns - used);
}

void text_print_json(FILE *file, const char *text)
{
    fputc('"', file);
    while (*text) {
        struct character next = take_character(&text);
        if (next.code == '"' || next.code == '\\')
            fprintf(file, "\\%c", (char)next.code);
        else if (next.code < ' ' || (next.code >= 0x7f && next.code < 0xa0))
            fprintf(file, "\\u%04x", (unsigned)next.code);
        else
            fwrite(next.bytes, 1, (size_t)next.length, file);
    }
    fputc('"', file);
}

void text_print_shell(FILE *file, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    if (*text && !text[strspn(text, plain)]) {
        fputs(text, file);
        return;
    }
    fputc('\'', file);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", file);
        fputc(*text, file);
    }
    fputc('\'', file);
}
