#include "frame/cell.h"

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

double cell_number(const char *text, size_t length)
{
    double number = NAN;
    bool is_hexadecimal = length > 2 && (text[1 + (*text != '0')] | ' ') == 'x';
    return length > 0 && !is_hexadecimal && parse_number(text, &number) == text + length &&
                   isfinite(number)
               ? number
               : NAN;
}

double cell_clock(const char *text)
{
    double parts[3] = {0};
    size_t count = 0;
    for (const char *at = text; count < 3 && strspn(at, DIGITS) > 0; at++) {
        at = parse_number(at, &parts[count++]);
        if (*at == '\0' && count > 1 && parts[0] <= 24 && parts[1] < 60 && parts[2] < 61)
            return parts[0] + parts[1] / 60 + parts[2] / 3600;
        if (*at != ':' || strspn(at + 1, DIGITS) != 2)
            break;
    }
    return NAN;
}

static bool is_listed(const char *word, const char *const *list)
{
    while (*list && ((*word | ' ') != (**list | ' ') || strcasecmp(word, *list) != 0))
        list++;
    return *list != NULL;
}

bool is_gap_word(const char *word)
{
    static const char *const GAPS[] = {"",       "NA",      "NaN",     "N/A",     "NULL",
                                       "<NA>",   "NaT",     "\\N",     "#N/A",    "#NV",
                                       "#NULL!", "#DIV/0!", "#VALUE!", "#REF!",   "#NAME?",
                                       "#NUM!",  "#SPILL!", "#CALC!",  "#ERROR!", NULL};
    return is_listed(word, GAPS);
}

bool is_code_word(const char *word)
{
    static const char *const CODES[] = {
        "M",    "MM",       "MMM",       "missing",      "None",         "nil",
        "ND",   "n.d.",     "n.a.",      "no data",      "-nan",         "inf",
        "-inf", "Infinity", "-Infinity", "\xE2\x80\x93", "\xE2\x80\x94", NULL};
    bool is_error = *word == '#' && strchr("!?", word[strlen(word) - 1]); /* in any language */
    return is_error || word[strspn(word, "-*/?#._")] == '\0' || is_gap_word(word) ||
           is_listed(word, CODES);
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
