/* How a set of rows is laid out for the vector loops: which features exist, where each is centred,
 * and whether points are stored dense or sparse. Nothing here grows with the size of an index. */
#ifndef KERNEL_LAYOUT_H
#define KERNEL_LAYOUT_H

#include "data/data.h"
#include "simd/simd.h"

struct feature_cell {
    uint32_t key; /* the feature's index + 1, or 0 for an empty cell */
    uint32_t slot;
};

struct layout {
    struct kernel_formula formula;
    size_t features;
    bool sparse;
    double *centres;   /* by slot */
    uint32_t *centred; /* the slots whose centre is not 0, rising */
    size_t centred_count;
    double cost; /* of one kernel value, in dense multiply-adds */
    struct feature_cell *cells; /* an open hash table from index to slot */
    unsigned hash_bits;
    struct pool storage;
};

bool layout_fit(csvm_context *context, struct layout *layout, struct kernel_formula formula,
                const struct row *rows, size_t count);
void layout_free(struct layout *layout);

/* The cell that holds `index`, or the empty one where it would go. */
static inline struct feature_cell *layout_cell(const struct layout *layout, int index)
{
    uint32_t key = (uint32_t)index + 1;
    size_t mask = ((size_t)1 << layout->hash_bits) - 1;
    size_t at = (key * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - layout->hash_bits);
    while (layout->cells[at].key != key && layout->cells[at].key != 0)
        at = (at + 1) & mask;
    return &layout->cells[at];
}

/* A rough time for `values` kernel values, for parallel_for. */
static inline double layout_nanoseconds(const struct layout *layout, double values)
{
    return values * layout->cost / 64;
}

#endif
