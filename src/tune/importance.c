#include "tune/importance.h"

#include <string.h>

/* Derived columns follow the given ones, and have the name of their source. */
static size_t position_of(csvm_context *context, const struct columns *columns, size_t c,
                          csvm_summary *summary)
{
    const char *name = columns->features[c].name;
    size_t at = columns->features[c].derivation ? 0 : summary->column_count;
    while (at < summary->column_count && strcmp(summary->names[at], name) != 0)
        at++;
    if (at == summary->column_count)
        summary->names[summary->column_count++] = pool_string(context, &summary->storage, name);
    return at;
}

static void sum_by_column(csvm_context *context, const struct columns *columns,
                          const double *by_feature, csvm_summary *summary)
{
    summary->names = pool_take(context, &summary->storage, columns->count, sizeof *summary->names);
    for (size_t c = 0; c < columns->count && context_ok(context); c++) {
        size_t at = position_of(context, columns, c, summary);
        for (size_t i = 0; i < column_width(&columns->features[c]); i++)
            summary->importances[at] += *by_feature++;
    }
}

bool keep_importances(csvm_context *context, const csvm_data *data, const double *by_feature,
                      size_t features, csvm_summary *summary)
{
    if (features == 0 || !(summary->importances = pool_take_zeroed(context, &summary->storage,
                                                                   features, sizeof(double))))
        return context_ok(context);
    if (is_table(data->columns)) {
        sum_by_column(context, data->columns, by_feature, summary);
    } else {
        memcpy(summary->importances, by_feature, features * sizeof(double));
        summary->column_count = features;
    }
    double total = 0;
    for (size_t c = 0; c < summary->column_count; c++)
        total += summary->importances[c];
    for (size_t c = 0; c < summary->column_count; c++)
        summary->importances[c] =
            total > 0 ? summary->importances[c] / total : 1 / (double)summary->column_count;
    return context_ok(context);
}
