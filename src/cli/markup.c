#include "cli/markup.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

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

void markup_text(csvm_output *output, const char *text, size_t most)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(unicode);
    size_t left = strlen(text);
    for (size_t length = 0; left > 0 && most > 0; left -= length, text += length, most--) {
        wchar_t letter = 0;
        length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left || !iswprint((wint_t)letter))
            letter = REPLACEMENT;
        length = length > left ? 1 : length;
        markup(output, letter > '~' || strchr("<>&\"'", (int)letter) ? "&#%d;" : "%c", (int)letter);
    }
    if (left > 0)
        markup(output, "&#8230;");
    uselocale(previous);
    if (unicode)
        freelocale(unicode);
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
