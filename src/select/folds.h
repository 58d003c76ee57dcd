/* LIBSVM's folds. A fold is a run of a list of row numbers. */
#ifndef SELECT_FOLDS_H
#define SELECT_FOLDS_H

#include "base/random.h"
#include "learn/training.h"

struct folds {
    size_t count;
    uint32_t *rows; /* fold after fold */
    size_t *starts; /* count + 1 */
};

/* Some of the data's rows, in an order that matters. */
struct row_list {
    const uint32_t *rows;
    size_t count;
};

enum fold_rule { BY_CLASS, ALL_TOGETHER };

/* With every start 0. */
bool folds_reserve(csvm_context *context, struct pool *pool, size_t count, size_t rows,
                   struct folds *folds);

/* Cuts each class, or else the whole list, after shuffling it unless `random` is NULL. */
bool folds_cut(const struct training *training, struct row_list list, size_t count,
               enum fold_rule rule, struct random *random, struct pool *pool, struct folds *folds);

static inline struct row_list fold_rows(const struct folds *folds, size_t fold)
{
    return (struct row_list){folds->rows + folds->starts[fold],
                             folds->starts[fold + 1] - folds->starts[fold]};
}

/* The rows of all the other folds, in order; NULL rows on failure. */
struct row_list folds_others(csvm_context *context, const struct folds *folds, size_t fold,
                             struct pool *pool);

/* Sorts the list into runs, one for each class in LIBSVM's order, and otherwise keeps its order. */
bool folds_by_class(const struct training *training, struct row_list list, struct pool *pool,
                    struct folds *classes);

#endif
