#include "cli/markup.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_MARKUP = 1024, REPLACEMENT = 0xFFFD };

static const unsigned char COLOURS[][3] = {
    {8, 48, 107}, {33, 113, 181}, {107, 174, 214}, {198, 219, 239}, {247, 251, 255}};

void markup(csvm_output *output, const char *format, ...)
{
    char text[LONGEST_MARKUP];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    csvm_output_text(output, text);
}

/* XML allows no control characters, nor some of the code points that Unicode leaves unassigned. */
static bool is_printable(utf8proc_int32_t letter)
{
    utf8proc_category_t category = utf8proc_category(letter);
    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CN;
}

void markup_text(csvm_output *output, const char *text, size_t most)
{
    for (; *text && most > 0; most--) {
        utf8proc_int32_t letter = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &letter);
        if (length < 0 || !is_printable(letter))
            letter = REPLACEMENT;
        text += length < 0 ? 1 : length;
        markup(output, letter > '~' || strchr("<>&\"'", letter) ? "&#%d;" : "%c", letter);
    }
    if (*text)
        markup(output, "&#8230;");
}

unsigned shade_colour(double shade)
{
    size_t last = sizeof COLOURS / sizeof *COLOURS - 1;
    size_t low = (size_t)fmin(shade * (double)last, (double)last - 1);
    double beyond = shade * (double)last - (double)low;
    unsigned colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 | (unsigned)lround(COLOURS[low][i] +
                                                beyond * (COLOURS[low + 1][i] - COLOURS[low][i]));
    return colour;
}

const char *ink_for_shade(double shade)
{
    return shade < 0.42 ? "white" : "black";
}
