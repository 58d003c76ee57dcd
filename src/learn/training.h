/* What all the models of one call share: the classes, the ring, the weights, and the kernel
 * matrix. They are fixed from the whole data, before any folds are cut. */
#ifndef LEARN_TRAINING_H
#define LEARN_TRAINING_H

#include "data/columns.h"
#include "data/transform.h"
#include "kernel/matrix.h"
#include "learn/options.h"

#define NU_INFEASIBLE "specified nu is infeasible"

struct training {
    csvm_context *context;
    const csvm_data *data;
    const csvm_options *options;
    csvm_ring ring;
    /* With a ring, classes are its places. Otherwise they are numbered as they first appear. A
     * type without classes has all its rows in class 0. */
    size_t class_count;
    double *class_labels, *class_weights;
    uint32_t *class_of_row;
    /* The matrix's points are the rows, sorted by class. */
    uint32_t *point_of_row, *row_of_point;
    struct matrix matrix;
    struct matrix *own_matrix;             /* NULL in a branch that shares its trunk's */
    struct transform *transform;           /* that the matrix reads `data` through, or NULL */
    atomic_size_t unconverged, marginless; /* sub-problems */
    bool is_branch;
    struct pool storage;
};

/* Checks the options and the data, and finds the ring and the classes, but no more. */
bool training_check(csvm_context *context, struct training *training, const csvm_data *data,
                    const csvm_options *options);
/* That, and all the rest. After either, close the training even if it failed. */
bool training_open(csvm_context *context, struct training *training, const csvm_data *data,
                   const csvm_options *options);
/* Warns of sub-problems that did not converge. */
void training_close(struct training *training);

/* A training that borrows from `trunk`, with its own context, counts and options, of which only the
 * type, gamma, C and epsilon may differ. Close it as any other, but it gives no warnings. */
void training_branch(struct training *branch, const struct training *trunk, csvm_context *context,
                     const csvm_options *options);

/* Adds the branch's counts to the trunk's, and closes it. */
void training_merge(struct training *trunk, struct training *branch);

/* Whether rows are scaled, or have gaps to fill, before the kernel sees them. */
static inline bool training_transforms(const struct training *training)
{
    return training->options->scale || is_table(training->data->columns);
}

/* Gives a new branch all the rows as scaled by some of them, and a matrix with `share` of the
 * cache. Where rows are transformed, a trunk has no matrix, and only such branches train. */
bool training_scale(struct training *branch, const uint32_t *rows, size_t count, double share);

/* The upper bound of a point's multipliers at this C; 0 if the point takes no part. */
double training_bound(const struct training *training, uint32_t point, double cost);

/* Lists the classes of some rows in LIBSVM's order: as they first appear, except that +1 comes
 * before -1 if there are no others. Returns how many there are. */
size_t training_class_order(const struct training *training, const uint32_t *rows, size_t count,
                            uint32_t *order);

#endif
