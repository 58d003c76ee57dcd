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

/* Stratified by class, unless each row is its own fold. `count` is at most the number of rows. */
bool folds_cut(const struct training *training, size_t count, struct random *random,
               struct pool *pool, struct folds *folds);

/* Writes the rows of all the other folds, in order. Returns how many. */
size_t folds_others(const struct folds *folds, size_t fold, uint32_t *rows);

#endif
