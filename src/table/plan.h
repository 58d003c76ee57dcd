/* What the options ask of a training table, as fields. The label is the first. */
#ifndef TABLE_PLAN_H
#define TABLE_PLAN_H

#include "learn/options.h"
#include "table/table.h"

/* A column with more distinct words than this is taken for an identifier. */
enum { MOST_CATEGORIES = 256 };

struct plan {
    struct field *weights, *groups; /* NULL unless they are columns */
    struct field **features;        /* in the header's order */
    bool *is_asked_for;             /* by feature: it is never taken for an identifier */
    size_t feature_count;
};

/* Opens the table, which is to be closed even if this fails, and sets any ring of words. */
bool plan_table(csvm_context *context, struct table *table, struct source *source,
                const csvm_table *request, csvm_options *options, struct plan *plan);

#endif
