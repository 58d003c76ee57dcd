#include "select/folds.h"

#include <stdlib.h>
#include <string.h>

#include "model/types.h"

bool folds_reserve(csvm_context *context, struct pool *pool, size_t count, size_t rows,
                   struct folds *folds)
{
    *folds = (struct folds){count};
    folds->rows = pool_take(context, pool, rows, sizeof *folds->rows);
    folds->starts = pool_take_zeroed(context, pool, count + 1, sizeof *folds->starts);
    return folds->rows && folds->starts;
}

bool folds_gather(csvm_context *context, struct row_list list, const uint32_t *fold_of,
                  size_t count, struct pool *pool, struct folds *folds)
{
    if (!folds_reserve(context, pool, count, list.count, folds))
        return false;
    for (size_t i = 0; i < list.count; i++)
        folds->starts[fold_of[i]]++;
    for (size_t fold = 1; fold <= count; fold++)
        folds->starts[fold] += folds->starts[fold - 1];
    /* Each start is now its fold's end, and moves back as the fold fills. */
    for (size_t i = list.count; i-- > 0;)
        folds->rows[--folds->starts[fold_of[i]]] = list.rows[i];
    return true;
}

bool folds_by_class(csvm_context *context, const struct training *training, struct row_list list,
                    struct pool *pool, struct folds *classes)
{
    uint32_t order[MOST_CLASSES];
    uint32_t fold_of_class[MOST_CLASSES];
    size_t count = training_class_order(training, list, order);
    for (uint32_t c = 0; c < count; c++)
        fold_of_class[order[c]] = c;
    uint32_t *fold_of = allocate(context, list.count, sizeof *fold_of);
    for (size_t i = 0; fold_of && i < list.count; i++)
        fold_of[i] = fold_of_class[training->class_of_row[list.rows[i]]];
    bool ok = fold_of && folds_gather(context, list, fold_of, count, pool, classes);
    free(fold_of);
    return ok;
}

static bool one_stratum(csvm_context *context, struct row_list list, struct pool *pool,
                        struct folds *strata)
{
    if (!folds_reserve(context, pool, 1, list.count, strata))
        return false;
    memcpy(strata->rows, list.rows, list.count * sizeof *list.rows);
    strata->starts[1] = list.count;
    return true;
}

static void deal(const struct folds *strata, struct folds *folds)
{
    for (size_t fold = 0, at = 0; fold < folds->count; fold++) {
        for (size_t s = 0; s < strata->count; s++) {
            struct row_list stratum = fold_rows(strata, s);
            for (size_t i = fold * stratum.count / folds->count;
                 i < (fold + 1) * stratum.count / folds->count; i++)
                folds->rows[at++] = stratum.rows[i];
        }
        folds->starts[fold + 1] = at;
    }
}

bool folds_cut(csvm_context *context, const struct training *training, struct row_list list,
               size_t count, enum fold_rule rule, struct random *random, struct pool *pool,
               struct folds *folds)
{
    struct pool scratch = {0};
    struct folds strata;
    bool ok = folds_reserve(context, pool, count, list.count, folds) &&
              (rule == BY_CLASS ? folds_by_class(context, training, list, &scratch, &strata)
                                : one_stratum(context, list, &scratch, &strata));
    for (size_t s = 0; ok && random && s < strata.count; s++)
        random_shuffle(random, strata.rows + strata.starts[s], fold_rows(&strata, s).count);
    if (ok)
        deal(&strata, folds);
    pool_free(&scratch);
    return ok;
}

struct training_runs fold_training_runs(const struct folds *folds, size_t fold)
{
    if (folds->trained)
        return folds->trained[fold];
    size_t end = folds->starts[fold + 1];
    return (struct training_runs){{folds->rows, folds->starts[fold]},
                                  {folds->rows + end, folds->starts[folds->count] - end}};
}

struct split fold_split(csvm_context *context, const struct folds *folds, size_t fold,
                        struct pool *pool)
{
    struct training_runs runs = fold_training_runs(folds, fold);
    size_t count = runs.before.count + runs.after.count;
    uint32_t *rows = pool_take(context, pool, count, sizeof *rows);
    if (rows) {
        memcpy(rows, runs.before.rows, runs.before.count * sizeof *rows);
        memcpy(rows + runs.before.count, runs.after.rows, runs.after.count * sizeof *rows);
    }
    return (struct split){{rows, count}, fold_rows(folds, fold)};
}
