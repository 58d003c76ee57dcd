/* What all the models of one call share: the ring, the classes, and the rows that count. They are
 * fixed from the whole data before any folds are cut, and are only read after that. */
#ifndef LEARN_TRAINING_H
#define LEARN_TRAINING_H

#include "data/columns.h"
#include "learn/options.h"

#define NU_INFEASIBLE "specified nu is infeasible"

struct training {
    const csvm_data *data;
    csvm_ring ring;
    /* A row is absent if its weight or its class's is 0. Nothing is learned from it or scored on
     * it. */
    struct row_list present, absent;
    /* With a ring, classes are its places. Otherwise they are numbered as they first appear. A
     * type without classes has all its rows in class 0. */
    size_t class_count;
    double *class_labels, *class_weights;
    uint32_t *class_of_row;
    /* Every row whose label is a class, even if it is absent. Rows of weight 0 come last. */
    struct row_list labelled;
    /* The kernel matrix's points are the present rows, sorted by class. */
    uint32_t *point_of_row, *row_of_point;
    struct pool storage;
};

/* Checks the options and the data. Close the training even if this fails. */
bool training_open(csvm_context *context, struct training *training, const csvm_data *data,
                   const csvm_options *options);
void training_close(struct training *training);

static inline bool training_has_row(const struct training *training, size_t row)
{
    return data_weight(training->data, row) > 0 &&
           training->class_weights[training->class_of_row[row]] > 0;
}

/* The class count if the label is no class. */
size_t training_class_of(const struct training *training, double label);

/* Lists the classes of some rows in LIBSVM's order: as they first appear, except that +1 comes
 * before -1 if there are no others. Returns how many there are. */
size_t training_class_order(const struct training *training, struct row_list list, uint32_t *order);

#endif
