/* A string that grows. A zeroed one is empty. Running out of memory is remembered, and reported
 * once by text_check. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>

#include "base/context.h"

struct text {
    char *bytes; /* terminated, or NULL */
    size_t length, capacity;
    bool failed;
};

/* Where up to `room` more bytes may be written, or NULL. text_end_at then keeps them. */
char *text_reserve(struct text *text, size_t room);
void text_end_at(struct text *text, char *end);

void text_add(struct text *text, const char *string);
/* A number that reads back exactly. */
void text_add_number(struct text *text, double value);
/* As "%.*g" would, and as "%.17g". */
void text_add_rounded(struct text *text, double value, int digits);
void text_add_in_full(struct text *text, double value);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);

bool text_check(csvm_context *context, const struct text *text);
void text_clear(struct text *text);
void text_free(struct text *text);

#endif
