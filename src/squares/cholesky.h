/* The Cholesky factor U of a symmetric matrix, A = U' U. The upper triangle is kept as panels:
 * panel p holds a line's worth of columns, from the top row down to the end of its diagonal square.
 * Each sum runs in a fixed order, so the bits do not depend on the threads. */
#ifndef SQUARES_CHOLESKY_H
#define SQUARES_CHOLESKY_H

#include "base/memory.h"
#include "simd/panel.h"

struct cholesky {
    const struct panel_loops *loops;
    enum precision precision;
    size_t width, panels; /* the matrix has width * panels rows */
    char *lines;
};

/* With room, from `pool`, for at least `rows` rows. */
bool cholesky_open(csvm_context *context, struct pool *pool, struct cholesky *matrix,
                   const struct simd *simd, enum precision precision, size_t rows);

static inline void *cholesky_line(const struct cholesky *matrix, size_t panel, size_t row)
{
    return matrix->lines + (panel * (panel + 1) / 2 * matrix->width + row) * TILE_BYTES;
}

/* Turns A into U. False on failure, or with no failure if A is not positive definite. `share` is of
 * the call's progress. */
bool cholesky_factor(csvm_context *context, struct cholesky *matrix, double share);

/* strip = A^-1 strip */
void cholesky_solve(const struct cholesky *matrix, void *strip);

#endif
