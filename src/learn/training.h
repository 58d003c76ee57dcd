/* What all the models of one call share: the classes, the ring, each row's C, and the kernel
 * matrix. They are fixed from the whole data, before any folds are cut. */
#ifndef LEARN_TRAINING_H
#define LEARN_TRAINING_H

#include "kernel/matrix.h"
#include "learn/options.h"

struct training {
    csvm_context *context;
    const csvm_data *data;
    const csvm_options *options;
    csvm_ring ring;
    /* With a ring, classes are its places. Otherwise they are numbered as they first appear. */
    size_t class_count;
    double *class_labels, *class_costs;
    uint32_t *class_of_row;
    /* The matrix's points are the rows, sorted by class. */
    uint32_t *point_of_row, *row_of_point;
    double *cost_of_point;
    struct matrix *matrix;
    atomic_size_t unconverged; /* sub-problems */
    struct pool storage;
};

/* Checks the options and labels, and logs the ring. Close it even if this fails. */
bool training_open(csvm_context *context, struct training *training, const csvm_data *data,
                   const csvm_options *options);
/* Warns of sub-problems that did not converge. */
void training_close(struct training *training);

/* Lists the classes of some rows in LIBSVM's order: as they first appear, except that +1 comes
 * before -1 if there are no others. Returns how many there are. */
size_t training_class_order(const struct training *training, const uint32_t *rows, size_t count,
                            uint32_t *order);

#endif
