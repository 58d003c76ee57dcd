#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

char *text_reserve(struct text *text, size_t room)
{
    if (!text->failed && text->length + room >= text->capacity) {
        size_t capacity = 2 * text->length + room + 1;
        char *bytes = realloc(text->bytes, capacity);
        text->failed = !bytes;
        if (bytes) {
            text->bytes = bytes;
            text->capacity = capacity;
        }
    }
    return text->failed ? NULL : text->bytes + text->length;
}

void text_end_at(struct text *text, char *end)
{
    *end = '\0';
    text->length = (size_t)(end - text->bytes);
}

void text_add(struct text *text, const char *string)
{
    char *start = text_reserve(text, strlen(string));
    if (start)
        text_end_at(text, stpcpy(start, string));
}

void text_add_number(struct text *text, double value)
{
    char *start = text_reserve(text, NUMBER_SIZE);
    if (start)
        text_end_at(text, write_exact(start, value));
}

void text_add_rounded(struct text *text, double value, int digits)
{
    char *start = text_reserve(text, NUMBER_SIZE);
    if (start)
        text_end_at(text, write_rounded(start, value, digits));
}

void text_add_in_full(struct text *text, double value)
{
    text_add_rounded(text, value, ALL_DIGITS);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)portable_vformat(NULL, 0, format, arguments);
    va_end(arguments);
    char *start = text_reserve(text, length);
    if (!start)
        return;
    va_start(arguments, format);
    portable_vformat(start, length + 1, format, arguments);
    va_end(arguments);
    text_end_at(text, start + length);
}

bool text_check(csvm_context *context, const struct text *text)
{
    return !text->failed || fail(context, CSVM_NO_MEMORY, "out of memory");
}

void text_clear(struct text *text)
{
    if (text->bytes)
        text_end_at(text, text->bytes);
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}
