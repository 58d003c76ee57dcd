#include "select/fold_rules.h"

#include <stdlib.h>

#include "model/types.h"

struct row_list all_rows(struct training *training)
{
    size_t count = training->data->count;
    uint32_t *rows = pool_take(training->context, &training->storage, count, sizeof *rows);
    for (uint32_t row = 0; rows && row < count; row++)
        rows[row] = row;
    return (struct row_list){rows, count};
}

struct group {
    uint32_t id, rank;
    size_t size;
};

static int largest_first(const void *a, const void *b)
{
    const struct group *first = a;
    const struct group *second = b;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

/* Largest first, each to the fold with the fewest rows. The shuffle settles ties of size. */
static bool balance_groups(const struct training *training, size_t fold_count,
                           struct random *random, struct pool *pool, uint32_t *fold_of_group)
{
    const csvm_data *data = training->data;
    struct group *groups =
        pool_take_zeroed(training->context, pool, data->group_count, sizeof *groups);
    size_t *loads = pool_take_zeroed(training->context, pool, fold_count, sizeof *loads);
    if (!groups || !loads)
        return false;
    for (uint32_t id = 0; id < data->group_count; id++)
        groups[id] = (struct group){id, random_next(random), 0};
    for (size_t row = 0; row < data->count; row++)
        groups[data->groups[row]].size++;
    qsort(groups, data->group_count, sizeof *groups, largest_first);
    for (size_t i = 0; i < data->group_count; i++) {
        uint32_t lightest = 0;
        for (uint32_t fold = 1; fold < fold_count; fold++)
            lightest = loads[fold] < loads[lightest] ? fold : lightest;
        loads[lightest] += groups[i].size;
        fold_of_group[groups[i].id] = lightest;
    }
    return true;
}

/* A unit is a group, or a row if there are none. */
static void gather_units(const csvm_data *data, const uint32_t *fold_of_unit, size_t *next,
                         struct folds *folds)
{
    for (size_t row = 0; row < data->count; row++)
        folds->starts[fold_of_unit[data->groups ? data->groups[row] : row] + 1]++;
    for (size_t fold = 0; fold < folds->count; fold++) {
        next[fold] = folds->starts[fold];
        folds->starts[fold + 1] += folds->starts[fold];
    }
    for (uint32_t row = 0; row < data->count; row++)
        folds->rows[next[fold_of_unit[data->groups ? data->groups[row] : row]]++] = row;
}

static bool cut_units(struct training *training, size_t units, size_t count, struct random *random,
                      struct folds *folds)
{
    csvm_context *context = training->context;
    struct pool pool = {0};
    uint32_t *fold_of_unit = pool_take(context, &pool, units, sizeof *fold_of_unit);
    size_t *next = pool_take(context, &pool, count, sizeof *next);
    bool ok = fold_of_unit && next &&
              folds_reserve(context, &training->storage, count, training->data->count, folds);
    if (ok && training->options->folds == CSVM_BLOCKED_FOLDS) {
        for (uint32_t fold = 0; fold < count; fold++)
            for (size_t unit = fold * units / count; unit < (fold + 1) * units / count; unit++)
                fold_of_unit[unit] = fold;
    } else if (ok) {
        ok = balance_groups(training, count, random, &pool, fold_of_unit);
    }
    if (ok)
        gather_units(training->data, fold_of_unit, next, folds);
    pool_free(&pool);
    return ok;
}

bool choose_folds(struct training *training, size_t count, struct random *random,
                  struct folds *folds)
{
    csvm_context *context = training->context;
    const csvm_data *data = training->data;
    size_t units = data->groups ? data->group_count : data->count;
    const char *unit = data->groups ? "group" : "row";
    if (count < 2)
        return fail(context, CSVM_BAD_OPTION, "cross-validation needs 2 folds or more");
    if (units < 2)
        return fail(context, CSVM_BAD_INPUT, "%s: too few %ss to cross-validate", data_name(data),
                    unit);
    if (count > units)
        context_warn(context, "# folds (%zu) > # %s (%zu), so each %s is left out in turn", count,
                     data->groups ? "groups" : "data", units, unit);
    if (data->groups || training->options->folds == CSVM_BLOCKED_FOLDS)
        return cut_units(training, units, smaller(count, units), random, folds);

    struct row_list all = all_rows(training);
    bool by_class = count < units && type_has_classes(training->options->type);
    if (!all.rows ||
        !folds_cut(training, all, smaller(count, units), by_class ? BY_CLASS : ALL_TOGETHER, random,
                   &training->storage, folds))
        return false;
    /* LIBSVM's cut puts every class of one row in the last fold. */
    return folds->starts[folds->count - 1] > 0 ||
           fail(context, CSVM_BAD_INPUT, "%s: too few rows in each class to cross-validate",
                data_name(data));
}
