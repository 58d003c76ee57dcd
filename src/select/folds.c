#include "select/folds.h"

#include <string.h>

#include "model/types.h"

struct stratum {
    uint32_t *rows;
    size_t count;
};

/* The training's points are already the rows of each class in file order. */
static size_t split_by_class(const struct training *training, uint32_t *rows,
                             struct stratum *strata)
{
    size_t count = training->data->count;
    uint32_t order[MOST_CLASSES];
    uint32_t rank[MOST_CLASSES];
    size_t classes = training_class_order(training, rows, count, order);
    for (uint32_t c = 0; c < classes; c++)
        rank[order[c]] = c;
    memcpy(rows, training->row_of_point, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        struct stratum *stratum = &strata[rank[training->class_of_row[rows[i]]]];
        if (stratum->count++ == 0)
            stratum->rows = rows + i;
    }
    return classes;
}

static void deal(const struct stratum *strata, size_t strata_count, struct folds *folds)
{
    size_t at = 0;
    for (size_t fold = 0; fold < folds->count; fold++) {
        folds->starts[fold] = at;
        for (const struct stratum *stratum = strata; stratum < strata + strata_count; stratum++)
            for (size_t i = fold * stratum->count / folds->count;
                 i < (fold + 1) * stratum->count / folds->count; i++)
                folds->rows[at++] = stratum->rows[i];
    }
    folds->starts[folds->count] = at;
}

bool folds_cut(const struct training *training, size_t count, struct random *random,
               struct pool *pool, struct folds *folds)
{
    csvm_context *context = training->context;
    size_t row_count = training->data->count;
    uint32_t *rows = pool_take(context, pool, row_count, sizeof *rows);
    struct stratum *strata = pool_take_zeroed(context, pool, training->class_count, sizeof *strata);
    *folds = (struct folds){count, pool_take(context, pool, row_count, sizeof *folds->rows),
                            pool_take(context, pool, count + 1, sizeof *folds->starts)};
    if (!context_ok(context))
        return false;
    for (uint32_t row = 0; row < row_count; row++)
        rows[row] = row;
    size_t strata_count = 1;
    if (count < row_count)
        strata_count = split_by_class(training, rows, strata);
    else
        strata[0] = (struct stratum){rows, row_count};
    for (size_t i = 0; i < strata_count; i++)
        random_shuffle(random, strata[i].rows, strata[i].count);
    deal(strata, strata_count, folds);
    return true;
}

size_t folds_others(const struct folds *folds, size_t fold, uint32_t *rows)
{
    size_t before = folds->starts[fold];
    size_t after = folds->starts[folds->count] - folds->starts[fold + 1];
    memcpy(rows, folds->rows, before * sizeof *rows);
    memcpy(rows + before, folds->rows + folds->starts[fold + 1], after * sizeof *rows);
    return before + after;
}
