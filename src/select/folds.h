/* Folds of a list of rows, and the split that each stands for. */
#ifndef SELECT_FOLDS_H
#define SELECT_FOLDS_H

#include "base/random.h"
#include "learn/training.h"

struct split {
    struct row_list train, test;
};

/* What a fold trains on, in two runs, so that many folds take no more room than their rows do. */
struct training_runs {
    struct row_list before, after;
};

struct folds {
    size_t count;
    uint32_t *rows;                /* that they test, fold after fold */
    size_t *starts;                /* count + 1 */
    struct training_runs *trained; /* by fold; NULL if each trains on all the others */
};

enum fold_rule { BY_CLASS, ALL_TOGETHER };

/* With every start 0. */
bool folds_reserve(csvm_context *context, struct pool *pool, size_t count, size_t rows,
                   struct folds *folds);

/* LIBSVM's folds: cuts each class, or else the whole list, after a shuffle unless `random` is NULL.
 */
bool folds_cut(csvm_context *context, const struct training *training, struct row_list list,
               size_t count, enum fold_rule rule, struct random *random, struct pool *pool,
               struct folds *folds);

/* Puts row i of the list in fold fold_of[i], and otherwise keeps the list's order. */
bool folds_gather(csvm_context *context, struct row_list list, const uint32_t *fold_of,
                  size_t count, struct pool *pool, struct folds *folds);

/* A fold for each class, in LIBSVM's order. */
bool folds_by_class(csvm_context *context, const struct training *training, struct row_list list,
                    struct pool *pool, struct folds *classes);

static inline struct row_list fold_rows(const struct folds *folds, size_t fold)
{
    return (struct row_list){folds->rows + folds->starts[fold],
                             folds->starts[fold + 1] - folds->starts[fold]};
}

static inline struct row_list folds_tested(const struct folds *folds)
{
    return (struct row_list){folds->rows, folds->starts[folds->count]};
}

struct training_runs fold_training_runs(const struct folds *folds, size_t fold);

/* Its training rows are NULL on failure. */
struct split fold_split(csvm_context *context, const struct folds *folds, size_t fold,
                        struct pool *pool);

#endif
