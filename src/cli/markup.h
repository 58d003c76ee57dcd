/* Writing HTML and SVG. */
#ifndef CLI_MARKUP_H
#define CLI_MARKUP_H

#include "csvm.h"

/* For our own tags and numbers, in up to 1,000 bytes. */
void markup(csvm_output *output, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a user's text, which may be any bytes. It is cut short after `most` characters. */
void markup_text(csvm_output *output, const char *text, size_t most);

/* 0xRRGGBB, from the darkest blue at 0 to nearly white at 1. */
unsigned shade_colour(double shade);
/* Of text that can be read on that shade. */
const char *ink_for_shade(double shade);

#endif
