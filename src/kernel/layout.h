/* How a set of rows is laid out for the vector loops: which features exist, where each is centred,
 * and whether points are stored dense or sparse. */
#ifndef KERNEL_LAYOUT_H
#define KERNEL_LAYOUT_H

#include "data/data.h"
#include "data/feature_map.h"
#include "kernel/formula.h"
#include "simd/simd.h"

struct layout {
    const struct kernel_traits *kernel;
    struct feature_map map; /* of the nonzero values; empty for the precomputed kernel */
    bool sparse;
    double *centres;   /* by slot */
    uint32_t *centred; /* the slots whose centre is not 0, rising */
    size_t centred_count;
    double cost; /* of one kernel value, in dense multiply-adds */
    struct pool storage;
};

/* Whether rows can be read a column at a time, by read_dense_row(). */
static inline bool is_dense_array(const struct view *rows)
{
    return !rows->rows && !rows->starts && !rows->transform;
}

void read_dense_row(const struct view *rows, size_t i, double *values);

/* So many evenly spaced rows show what is typical of the data. */
enum { SAMPLED_ROWS = 15 };

/* Sorts a few numbers. */
void sort_sample(double *values, size_t count);

bool layout_fit(csvm_context *context, struct layout *layout, csvm_kernel kind,
                const struct view *rows);
/* Whether the layout's features are just the columns of this array. */
bool layout_has_columns(const struct layout *layout, const struct view *rows);
void layout_free(struct layout *layout);

/* A rough time for `values` kernel values, for parallel_for. */
static inline double layout_nanoseconds(const struct layout *layout, double values)
{
    return values * layout->cost / 64;
}

#endif
