/* Triangular solves, and removing a column from a Cholesky factor. See simd.h for the contracts.
 * A row is 0 before its diagonal and after the last column, so these loops need only
 * whole vectors. */
#include <math.h>

#include "simd/vector.h"

#if REAL_BITS == 64

INLINE size_t vector_start(size_t i)
{
    return i - i % LANES;
}

/* One lane of x changes at a time. Doing it by whole vectors avoids a stall at the next load. */
INLINE vector only_lane(size_t i, double value)
{
    vector_bits is_lane = (vector_bits)(lane_numbers() == i % LANES);
    return (vector)((vector_bits)splat(value) & is_lane);
}

static void solve_transposed(const struct triangle *factor, double *x)
{
    size_t size = factor->size;
    for (size_t i = 0; i < size; i++) {
        const double *row = factor->rows + i * factor->stride;
        double solved = x[i] * (1 / row[i]);
        for (size_t j = vector_start(i); j < size; j += LANES)
            store(x + j, load(x + j) - solved * load(row + j));
        store(x + vector_start(i), load(x + vector_start(i)) + only_lane(i, solved - x[i]));
    }
}

/* Within a vector's worth of rows the solve is scalar, and the sums beyond it are independent. */
static void solve(const struct triangle *factor, double *x)
{
    size_t size = factor->size;
    for (size_t j = size; j % LANES != 0; j++)
        x[j] = 0;
    for (size_t end = size; end > 0; end = vector_start(end - 1)) {
        size_t start = vector_start(end - 1);
        for (size_t i = start; end < size && i < end; i++) {
            const double *row = factor->rows + i * factor->stride;
            vector sums = {0};
            for (size_t j = end; j < size; j += LANES)
                sums += load(row + j) * load(x + j);
            x[i] -= lane_sum(sums);
        }
        for (size_t i = end; i-- > start;) {
            const double *row = factor->rows + i * factor->stride;
            double rest = x[i];
            for (size_t j = end - 1; j > i; j--)
                rest -= row[j] * x[j];
            x[i] = rest * (1 / row[i]);
        }
    }
}

/* Closing the gap leaves one entry below the diagonal in each later row, and a Givens rotation of
 * that row with the one above clears it. */
static void remove_column(struct triangle *factor, size_t column, double *const *solutions,
                          size_t solution_count)
{
    size_t size = --factor->size;
    for (size_t i = 0; i <= column; i++) {
        double *row = factor->rows + i * factor->stride;
        memmove(row + column, row + column + 1, (size - column) * sizeof *row);
        row[size] = 0;
    }
    for (size_t i = column; i < size; i++) {
        double *upper = factor->rows + i * factor->stride;
        double *lower = upper + factor->stride; /* not yet moved left */
        double scale = 1 / sqrt(upper[i] * upper[i] + lower[i + 1] * lower[i + 1]);
        double cosine = upper[i] * scale;
        double sine = lower[i + 1] * scale;
        for (size_t j = vector_start(i); j <= size; j += LANES) {
            vector above = load(upper + j);
            vector below = load(lower + j + 1);
            store(upper + j, cosine * above + sine * below);
            store(lower + j, cosine * below - sine * above);
        }
        lower[i] = 0;
        for (size_t r = 0; r < solution_count; r++) {
            double above = solutions[r][i];
            solutions[r][i] = cosine * above + sine * solutions[r][i + 1];
            solutions[r][i + 1] = cosine * solutions[r][i + 1] - sine * above;
        }
    }
}

const struct factor_loops VARIANT(factor_loops) = {solve_transposed, solve, remove_column};

#endif
