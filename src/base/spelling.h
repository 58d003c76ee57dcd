/* Options in messages, spelled as the interface that the user called spells them. In a format,
 * "{period}" mentions an option and "{s 3}" or "{period %g}" gives it a value too. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/context.h"

struct spelled {
    char text[512];
};

/* For advice that can be pasted, such as --missing 'dir=0'. `column` and `value` may be NULL. */
struct spelled spelled(const csvm_context *context, const char *option, const char *column,
                       const char *value);

/* vsnprintf in the C locale, with each option spelled. */
void spell_vformat(const csvm_context *context, char *text, size_t size, const char *format,
                   va_list details) __attribute__((format(printf, 4, 0)));

/* Writes the name of the first option that a format mentions, or "". */
void first_option_in(const char *format, char *name, size_t size);

#endif
