/* A column's line in a model file: its quoted name, and then any of the keys in column_syntax.c.
 * Within quotes, %XX stands for a blank, a control character, or one of " # %. */
#ifndef IO_COLUMN_SYNTAX_H
#define IO_COLUMN_SYNTAX_H

#include "data/columns.h"
#include "io/source.h"

void add_column_line(struct text *text, const char *key, const struct column *column);

/* Reads from `at`, which is just after the line's key. */
bool parse_column(csvm_context *context, struct pool *pool, const char *file, struct line line,
                  const char *at, struct column *column);

/* NULL if the columns that were read fit together, or else what is wrong. */
const char *columns_fault(const struct columns *columns);

#endif
