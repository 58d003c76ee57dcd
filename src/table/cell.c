#include "table/cell.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"

static const char DIGITS[] = "0123456789";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";
static const char MINUS_SIGN[] = "\xE2\x88\x92";

static bool starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

static size_t blank_length(const char *at)
{
    if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        return 1;
    return starts_with(at, NO_BREAK_SPACE) ? strlen(NO_BREAK_SPACE) : 0;
}

char *cell_tidy(char *text)
{
    char *to = text;
    for (const char *at = text; *at;) {
        if (blank_length(at) > 0) {
            at += blank_length(at);
            if (to > text && *at && blank_length(at) == 0)
                *to++ = ' ';
        } else if (starts_with(at, MINUS_SIGN)) {
            at += strlen(MINUS_SIGN);
            *to++ = '-';
        } else {
            *to++ = *at++;
        }
    }
    *to = '\0';
    return text;
}

bool cell_number(char *text, size_t length, bool takes_commas, double *number, enum mark *mark)
{
    char *comma = takes_commas ? memchr(text, ',', length) : NULL;
    if (comma)
        *comma = '.';
    bool is_hexadecimal = length > 2 && (text[1 + (*text != '0')] | ' ') == 'x';
    bool is_number = length > 0 && !is_hexadecimal && parse_number(text, number) == text + length &&
                     isfinite(*number);
    if (comma) {
        *comma = ',';
        *mark = text + length - comma == 4 && strspn(comma + 1, DIGITS) == 3
                    ? COMMA_AND_THREE_DIGITS
                    : COMMA;
    } else if (takes_commas) {
        *mark = memchr(text, '.', length) ? POINT : NO_MARK;
    }
    return is_number;
}

bool looks_like_date(const char *word)
{
    size_t runs = 0;
    bool has_year = false;
    for (const char *at = word; *(at += strcspn(at, DIGITS)); runs++) {
        size_t length = strspn(at, DIGITS);
        if (at[length] == ':' && strspn(at + length + 1, DIGITS) == 2)
            return true;
        has_year |= length == 4 && (starts_with(at, "19") || starts_with(at, "20"));
        at += length;
    }
    const char *first_break = word + strspn(word, DIGITS);
    bool is_dashed = first_break > word && (*first_break == '-' || *first_break == '/');
    return (runs >= 3 && is_dashed) ||
           (runs >= 2 && has_year && (runs > 2 || !strpbrk(word, ".,"))) ||
           (runs == 3 && *first_break == '.' && strlen(word) == strlen("31.01.13"));
}

bool looks_like_amount(const char *word)
{
    const char *at = word + strspn(word, "<>~+-($ ");
    while ((unsigned char)*at >= 0x80) /* another currency */
        at++;
    if (strspn(at, DIGITS) == 0)
        return false;
    return !strpbrk(at + strspn(at, "0123456789,.' "), DIGITS) && !looks_like_date(word);
}

bool looks_like_total(const char *word)
{
    static const char *const WORDS[] = {"total", "totals", "grand total", "sum", "average", "mean"};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
        if ((*word | ' ') == *WORDS[i] && strcasecmp(word, WORDS[i]) == 0)
            return true;
    return false;
}
