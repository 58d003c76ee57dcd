/* Folds that are stretches of time, across all series. Rows with no times are timed by their order.
 */
#ifndef SELECT_TIME_FOLDS_H
#define SELECT_TIME_FOLDS_H

#include "select/folds.h"

struct time_rule {
    size_t count;
    double gap;      /* a fold trains only on rows that are further than this from its own */
    bool is_forward; /* and only on earlier ones, so that no fold tests the first stretch */
};

/* Rows of one time stay together, so there may be fewer folds than the rule asks for. */
bool cut_by_time(csvm_context *context, const csvm_data *data, struct row_list list,
                 struct time_rule rule, struct pool *pool, struct folds *folds);

#endif
