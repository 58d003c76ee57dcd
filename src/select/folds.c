#include "select/folds.h"

#include <string.h>

#include "model/types.h"

bool folds_reserve(csvm_context *context, struct pool *pool, size_t count, size_t rows,
                   struct folds *folds)
{
    folds->count = count;
    folds->rows = pool_take(context, pool, rows, sizeof *folds->rows);
    folds->starts = pool_take_zeroed(context, pool, count + 1, sizeof *folds->starts);
    return folds->rows && folds->starts;
}

bool folds_by_class(const struct training *training, struct row_list list, struct pool *pool,
                    struct folds *classes)
{
    uint32_t order[MOST_CLASSES];
    uint32_t next[MOST_CLASSES]; /* by class id */
    size_t count = training_class_order(training, list.rows, list.count, order);
    if (!folds_reserve(training->context, pool, count, list.count, classes))
        return false;
    memset(next, 0, training->class_count * sizeof *next);
    for (size_t i = 0; i < list.count; i++)
        next[training->class_of_row[list.rows[i]]]++;
    for (size_t c = 0; c < count; c++) {
        classes->starts[c + 1] = classes->starts[c] + next[order[c]];
        next[order[c]] = (uint32_t)classes->starts[c];
    }
    for (size_t i = 0; i < list.count; i++)
        classes->rows[next[training->class_of_row[list.rows[i]]]++] = list.rows[i];
    return true;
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

bool folds_cut(const struct training *training, struct row_list list, size_t count,
               enum fold_rule rule, struct random *random, struct pool *pool, struct folds *folds)
{
    struct pool scratch = {0};
    struct folds strata;
    bool ok = folds_reserve(training->context, pool, count, list.count, folds) &&
              (rule == BY_CLASS ? folds_by_class(training, list, &scratch, &strata)
                                : one_stratum(training->context, list, &scratch, &strata));
    for (size_t s = 0; ok && random && s < strata.count; s++)
        random_shuffle(random, strata.rows + strata.starts[s], fold_rows(&strata, s).count);
    if (ok)
        deal(&strata, folds);
    pool_free(&scratch);
    return ok;
}

struct row_list folds_others(csvm_context *context, const struct folds *folds, size_t fold,
                             struct pool *pool)
{
    size_t before = folds->starts[fold];
    size_t after = folds->starts[folds->count] - folds->starts[fold + 1];
    uint32_t *rows = pool_take(context, pool, before + after, sizeof *rows);
    if (rows) {
        memcpy(rows, folds->rows, before * sizeof *rows);
        memcpy(rows + before, folds->rows + folds->starts[fold + 1], after * sizeof *rows);
    }
    return (struct row_list){rows, before + after};
}
