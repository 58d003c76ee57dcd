#include "select/sample.h"

#include <stdlib.h>

double *relative_weights(csvm_context *context, struct pool *pool, const csvm_data *data,
                         struct row_list list)
{
    double *weights = pool_take(context, pool, list.count, sizeof *weights);
    double mean = 0; /* a running one, which is exact if the weights are equal */
    for (size_t i = 0; i < list.count; i++)
        mean += (data_weight(data, list.rows[i]) - mean) / (double)(i + 1);
    for (size_t i = 0; weights && i < list.count; i++)
        weights[i] = data_weight(data, list.rows[i]) / mean;
    return weights;
}

static int by_value(const void *a, const void *b)
{
    const struct ranked *first = a;
    const struct ranked *second = b;
    if (first->value != second->value)
        return first->value < second->value ? -1 : 1;
    return (first->weight_so_far > second->weight_so_far) -
           (first->weight_so_far < second->weight_so_far);
}

struct ranked *rank_values(csvm_context *context, struct pool *pool, const double *values,
                           const double *weights, size_t count)
{
    struct ranked *ranked = weights ? pool_take(context, pool, count, sizeof *ranked) : NULL;
    if (!ranked)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked){values[i], weights[i]};
    qsort(ranked, count, sizeof *ranked, by_value);
    for (size_t i = 1; i < count; i++)
        ranked[i].weight_so_far += ranked[i - 1].weight_so_far;
    return ranked;
}

double value_at_rank(const struct ranked *ranked, size_t count, double rank)
{
    size_t low = 0;
    size_t high = count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranked[middle].weight_so_far > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return ranked[low].value;
}
