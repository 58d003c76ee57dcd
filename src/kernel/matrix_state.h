/* The inside of a matrix, for the files that carry out matrix.h. */
#ifndef KERNEL_MATRIX_STATE_H
#define KERNEL_MATRIX_STATE_H

#include "kernel/cache.h"
#include "kernel/matrix.h"

struct worker {
    struct workspace workspace;
    double *sums; /* 2 outputs over a segment */
    char *spare;  /* a line for each source that has no page */
};

/* The matrix in one precision. */
struct edition {
    struct points points;
    struct worker *workers; /* by thread; NULL until the edition is prepared */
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
    size_t page_lines;
    struct cache cache;
    pthread_mutex_t preparing;
    struct edition editions[PRECISIONS];
};

static inline size_t segment_count(const struct store *store, enum precision precision)
{
    return pieces_of(store->count, store->page_lines * tile_points(precision));
}

/* The calling thread's scratch space, set to the matrix's formula, or NULL on failure. */
struct worker *matrix_worker(struct matrix *matrix, struct edition *edition);

#endif
