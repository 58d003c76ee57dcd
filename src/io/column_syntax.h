/* A column's line in a model file:  "NAME" [period P] [wraps] [words "W"...] [missing "M"...]
 * Within quotes, %XX stands for a blank, a control character, or one of " # %. */
#ifndef IO_COLUMN_SYNTAX_H
#define IO_COLUMN_SYNTAX_H

#include "data/columns.h"
#include "io/source.h"

void add_column_line(struct text *text, const char *key, const struct column *column);

/* Reads from `at`, which is just after the line's key. */
bool parse_column(csvm_context *context, struct pool *pool, const char *file, struct line line,
                  const char *at, struct column *column);

#endif
