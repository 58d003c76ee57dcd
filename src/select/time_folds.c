#include "select/time_folds.h"

#include <stdlib.h>

struct moment {
    double time;
    uint32_t row;
};

static int by_time(const void *a, const void *b)
{
    const struct moment *first = a;
    const struct moment *second = b;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

static void sort_moments(const csvm_data *data, struct row_list list, struct moment *moments)
{
    for (size_t i = 0; i < list.count; i++)
        moments[i] = (struct moment){data->times ? data->times[list.rows[i]] : 0, list.rows[i]};
    qsort(moments, list.count, sizeof *moments, by_time);
    for (size_t i = 0; !data->times && i < list.count; i++)
        moments[i].time = (double)i;
}

/* Where the stretch starts: after its share of the rows, at the next change of time. */
static size_t start_of(const struct moment *moments, size_t count, size_t stretch, size_t stretches)
{
    size_t at = stretch * count / stretches;
    while (at > 0 && at < count && moments[at].time == moments[at - 1].time)
        at++;
    return at;
}

static void cut(const struct moment *moments, size_t count, struct time_rule rule,
                struct folds *folds)
{
    const uint32_t *sorted = folds->rows;
    size_t stretches = rule.count + rule.is_forward;
    size_t untested = start_of(moments, count, rule.is_forward, stretches);
    size_t before = 0;
    size_t after = 0;
    folds->rows += untested;
    folds->count = 0;
    for (size_t stretch = rule.is_forward, first = untested; stretch < stretches; stretch++) {
        size_t end = start_of(moments, count, stretch + 1, stretches);
        if (end == first)
            continue;
        while (moments[before].time < moments[first].time - rule.gap)
            before++;
        while (after < count &&
               (rule.is_forward || moments[after].time <= moments[end - 1].time + rule.gap))
            after++;
        folds->trained[folds->count++] =
            (struct training_runs){{sorted, before}, {sorted + after, count - after}};
        folds->starts[folds->count] = end - untested;
        first = end;
    }
}

bool cut_by_time(csvm_context *context, const csvm_data *data, struct row_list list,
                 struct time_rule rule, struct pool *pool, struct folds *folds)
{
    struct moment *moments = allocate(context, list.count, sizeof *moments);
    if (moments && folds_reserve(context, pool, rule.count, list.count, folds) &&
        (folds->trained = pool_take(context, pool, rule.count, sizeof *folds->trained))) {
        sort_moments(data, list, moments);
        for (size_t i = 0; i < list.count; i++)
            folds->rows[i] = moments[i].row;
        cut(moments, list.count, rule, folds);
    }
    free(moments);
    return context_ok(context);
}
