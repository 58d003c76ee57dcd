/* What each column of a training table turns out to hold, once all its cells are in. */
#ifndef TABLE_KINDS_H
#define TABLE_KINDS_H

#include "table/table.h"

enum kind { NUMBERS, ANGLES, TEXT, IDENTIFIER, EMPTY, KINDS };

/* Both check the cells, and give the column its words if it has any. */
bool settle_label(struct table *table, struct field *field);
bool settle_feature(struct table *table, struct field *field, bool is_asked_for, enum kind *kind);

size_t count_gaps(const struct table *table, const struct field *field);

/* Whether a number cannot be a direction, unless the column wraps. */
static inline bool is_beyond_period(const struct column *column, double period, double number)
{
    return period > 0 && !column->wraps && fabs(number) > period;
}

#endif
