/* The inside of a matrix, for the files that carry out matrix.h. */
#ifndef KERNEL_MATRIX_STATE_H
#define KERNEL_MATRIX_STATE_H

#include "kernel/cache.h"
#include "kernel/matrix.h"

struct worker {
    struct workspace workspace;
    double *sums;  /* 2 outputs over a segment */
    size_t cached; /* values found in the cache, so far */
    char *spare;   /* a line for each source that has no page */
};

/* The matrix in one precision. */
struct typed_matrix {
    struct points points;
    struct worker *workers; /* by thread; NULL until this precision is prepared */
    size_t segment_points;
    uint32_t *directories; /* the cache's, segment by segment; NULL without one */
};

/* All that does not depend on gamma. */
struct store {
    csvm_context *context;
    const struct simd *simd;
    struct view rows;
    size_t count, threads;
    struct layout layout;
    double typical_norm;  /* squared, as all norms are */
    double ordinary_norm; /* the largest but for a few outliers' */
    struct feature_space features;
    double cache_bytes;
    size_t page_lines;
    struct cache cache;
    pthread_mutex_t preparing;
    struct typed_matrix typed[PRECISIONS];
};

static inline size_t segment_count(const struct store *store, enum precision precision)
{
    return pieces_of(store->count, store->page_lines * tile_points(precision));
}

/* The calling thread's scratch space, set to the matrix's formula, or NULL on failure. */
struct worker *matrix_worker(struct matrix *matrix, struct typed_matrix *typed);

/* matrix_add and matrix_block, once the matrix is localised. */
bool add_near(struct matrix *matrix, enum precision precision, const struct terms *terms,
              const uint32_t *targets, size_t count, double *const *f);
bool block_near(struct matrix *matrix, enum precision precision, const uint32_t *points,
                size_t count, void *block, size_t stride);

#endif
