/* From the cells of a table to rows of features. */
#ifndef TABLE_EXPAND_H
#define TABLE_EXPAND_H

#include "table/table.h"

/* The number that a cell stands for: NaN for a gap, and -1 for a word that is not known. */
double cell_value(const struct column *column, union cell cell);

/* Of the table's rows, those with a label if it skips the others. `label` may be NULL, and gives
 * NaN. The result is NULL on failure. */
csvm_data *expand_table(const struct table *table, const struct field *label,
                        const struct field *const *features, size_t count);

#endif
