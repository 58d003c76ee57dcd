/* The kernel operator: the matrix of all the points of one call, never formed, and free of labels:
 * every sub-problem and fold reads the same one, from any thread. A result has the same bits
 * whether its values were cached or computed, and on however many threads. */
#ifndef KERNEL_MATRIX_H
#define KERNEL_MATRIX_H

#include "kernel/workspace.h"

/* Copies share the store, and a copy may be given another gamma. */
struct matrix {
    struct store *store;
    struct kernel_formula formula;
    struct locality *locality; /* see matrix_localise() */
    double negligible;         /* then the most that matrix_add may leave out of a sum */
};

/* What `rows` views is borrowed. For the cache's sake, a sub-problem's points should lie in a few
 * runs, and `run_length` is about how long those are. */
struct matrix *matrix_open(csvm_context *context, const struct simd *simd,
                           struct kernel_formula formula, struct view rows, size_t run_length,
                           double cache_bytes);
void matrix_close(struct matrix *matrix);

/* Must succeed before a precision is used. */
bool matrix_prepare(struct matrix *matrix, enum precision precision);

/* The rounding error to expect in one value; infinite if the precision cannot hold the values.
 * In single precision it is the worst point's, since double can take over. In double it is the
 * typical point's: a wild row's large values are offset by its tiny coefficient. */
double matrix_error(const struct matrix *matrix, enum precision precision);
/* The error in double of K(x, x) at one point. */
double matrix_error_at(const struct matrix *matrix, uint32_t point);

/* About the size of K(x, x) at the median point. */
double matrix_typical_size(const struct matrix *matrix);

/* Whether some value is too large even for a double, once that precision is prepared. */
bool matrix_overflows(const struct matrix *matrix);

/* A rough time for `values` kernel values. */
double matrix_nanoseconds(const struct matrix *matrix, double values);

const struct simd *matrix_simd(const struct matrix *matrix);

/* A linear kernel's points: a sum of its values is one dot product with a vector w. */
struct feature_space {
    const struct linear_loops *loops;
    const struct point_table *table;
};

/* NULL for any other kernel. */
const struct feature_space *matrix_features(const struct matrix *matrix);

/* Makes this copy of a matrix, for one thread's use, skip the values between distant points: if the
 * kernel is so narrow that it pays, or if the order is wanted for its own sake and costs little.
 * Returns the positions in `points` in an order that keeps neighbours together, or else NULL. All
 * lists of points must then be in that order, not rising. */
const uint32_t *matrix_localise(struct matrix *matrix, const uint32_t *points, size_t count,
                                bool wants_order);
/* Whether that is worth asking for, on this many points. */
bool matrix_can_localise(const struct matrix *matrix, size_t count);
/* Undoes it, and frees the order. */
void matrix_drop_locality(struct matrix *matrix);

/* For a localised matrix, and at least one weight w: the largest sum of w K^2 at a sample of the
 * points, as a fraction of the sum of w. */
double matrix_local_fraction(const struct matrix *matrix, const struct terms *squares);

/* What the matrix has done so far. No other thread may be using it. */
struct matrix_counts {
    size_t computed, cached; /* values: worked out, and found in the cache */
    size_t threads;          /* that worked some out */
};

struct matrix_counts matrix_counts(const struct matrix *matrix);

/* block[i][j] = K(points[i], points[j]), for points that do not fall. Rows are `stride` bytes
 * apart, and there must be room for whole tiles both ways. */
bool matrix_block(struct matrix *matrix, enum precision precision, const uint32_t *points,
                  size_t count, void *block, size_t stride);

/* f[k][t] += sum over s of weights[k][s] K(source s, targets[t]), for 1 or 2 outputs k.
 * The targets rise. */
bool matrix_add(struct matrix *matrix, enum precision precision, const struct terms *terms,
                const uint32_t *targets, size_t count, double *const *f);

#endif
