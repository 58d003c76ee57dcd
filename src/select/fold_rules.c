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
static void balance_groups(struct group *groups, size_t count, size_t *loads, size_t fold_count,
                           uint32_t *fold_of_group)
{
    qsort(groups, count, sizeof *groups, largest_first);
    for (size_t i = 0; i < count; i++) {
        uint32_t lightest = 0;
        for (uint32_t fold = 1; fold < fold_count; fold++)
            lightest = loads[fold] < loads[lightest] ? fold : lightest;
        loads[lightest] += groups[i].size;
        fold_of_group[groups[i].id] = lightest;
    }
}

/* Those that the list has rows of, in the data's order. */
static size_t list_groups(const csvm_data *data, struct row_list list, struct group *groups)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        groups[data->groups[list.rows[i]]].size++;
    for (uint32_t id = 0; id < data->group_count; id++)
        if (groups[id].size > 0)
            groups[count++] = (struct group){id, 0, groups[id].size};
    return count;
}

static void gather_groups(const csvm_data *data, struct row_list list,
                          const uint32_t *fold_of_group, size_t *next, struct folds *folds)
{
    for (size_t i = 0; i < list.count; i++)
        folds->starts[fold_of_group[data->groups[list.rows[i]]] + 1]++;
    for (size_t fold = 0; fold < folds->count; fold++) {
        next[fold] = folds->starts[fold];
        folds->starts[fold + 1] += folds->starts[fold];
    }
    for (size_t i = 0; i < list.count; i++)
        folds->rows[next[fold_of_group[data->groups[list.rows[i]]]]++] = list.rows[i];
}

/* With fewer groups than folds, some folds are empty. */
static bool cut_groups(const struct training *training, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds)
{
    csvm_context *context = training->context;
    const csvm_data *data = training->data;
    struct pool scratch = {0};
    struct group *groups = pool_take_zeroed(context, &scratch, data->group_count, sizeof *groups);
    uint32_t *fold_of_group = pool_take(context, &scratch, data->group_count, sizeof(uint32_t));
    size_t *by_fold = pool_take_zeroed(context, &scratch, count, sizeof *by_fold);
    if (context_ok(context) && folds_reserve(context, pool, count, list.count, folds)) {
        size_t present = list_groups(data, list, groups);
        for (size_t i = 0; i < present; i++) {
            groups[i].rank = random_next(random);
            fold_of_group[groups[i].id] = (uint32_t)(((i + 1) * count - 1) / present);
        }
        if (training->options->folds != CSVM_BLOCKED_FOLDS)
            balance_groups(groups, present, by_fold, count, fold_of_group);
        gather_groups(data, list, fold_of_group, by_fold, folds);
    }
    pool_free(&scratch);
    return context_ok(context);
}

static bool has_two_groups(const csvm_data *data, struct row_list list)
{
    for (size_t i = 1; data->groups && i < list.count; i++)
        if (data->groups[list.rows[i]] != data->groups[list.rows[0]])
            return true;
    return false;
}

bool calibration_folds(const struct training *training, struct row_list list, size_t count,
                       struct random *random, struct pool *pool, struct folds *folds)
{
    const csvm_options *options = training->options;
    /* A generator of its own, so that a grid need not count the draws of earlier folds. */
    struct random ties = random_seeded(options->seed);
    if (has_two_groups(training->data, list))
        return cut_groups(training, list, count, &ties, pool, folds);
    bool is_added = type_has(options->type, CSVM_IS_ADDED);
    /* A pair's list has one class after the other, so its blocks are cut by class. */
    if (options->folds == CSVM_BLOCKED_FOLDS)
        return folds_cut(training, list, count,
                         outputs_of(options->type) == PAIRS ? BY_CLASS : ALL_TOGETHER, NULL, pool,
                         folds);
    return folds_cut(training, list, count, is_added ? BY_CLASS : ALL_TOGETHER,
                     is_added && options->folds == CSVM_USUAL_FOLDS ? NULL : random, pool, folds);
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
    struct row_list all = all_rows(training);
    if (!all.rows)
        return false;
    if (data->groups)
        return cut_groups(training, all, smaller(count, units), random, &training->storage, folds);
    bool is_blocked = training->options->folds == CSVM_BLOCKED_FOLDS;
    bool by_class =
        !is_blocked && count < units && type_has(training->options->type, CSVM_HAS_CLASSES);
    if (!folds_cut(training, all, smaller(count, units), by_class ? BY_CLASS : ALL_TOGETHER,
                   is_blocked ? NULL : random, &training->storage, folds))
        return false;
    /* LIBSVM's cut puts every class of one row in the last fold. */
    return folds->starts[folds->count - 1] > 0 ||
           fail(context, CSVM_BAD_INPUT, "%s: too few rows in each class to cross-validate",
                data_name(data));
}
