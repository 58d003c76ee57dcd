/* Triangular solves, and removing a column from a Cholesky factor. See simd.h for the contracts.
 * A row is 0 before its diagonal and after the last column, so these loops need only
 * whole vectors. */
#include <math.h>

#include "base/memory.h"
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

enum {
    /* The product keeps PATCH_LINES x PATCH_VECTORS sums in registers. */
    PATCH_LINES = 4,
    PATCH_VECTORS = VECTOR_BYTES == 64 ? 4 : 2,
    SOLVED_AT_ONCE = 16 /* lines */
};

/* to[i] -= the sum over k of a[k][i] x[k], for `lines` lines i. */
INLINE void subtract_patch(const double *a, size_t stride, batch_line *x, size_t depth,
                           batch_line *to, size_t lines)
{
    for (size_t lane = 0; lane < BATCH_COLUMNS; lane += (size_t)PATCH_VECTORS * LANES) {
        vector sums[PATCH_LINES][PATCH_VECTORS];
        UNROLLED
        for (size_t i = 0; i < lines * PATCH_VECTORS; i++)
            sums[i / PATCH_VECTORS][i % PATCH_VECTORS] =
                load(to[i / PATCH_VECTORS] + lane + i % PATCH_VECTORS * LANES);
        for (size_t k = 0; k < depth; k++) {
            __builtin_prefetch(a + k * stride + 2 * WIDEST_VECTOR / sizeof *a);
            UNROLLED
            for (size_t i = 0; i < lines * PATCH_VECTORS; i++)
                sums[i / PATCH_VECTORS][i % PATCH_VECTORS] -=
                    a[k * stride + i / PATCH_VECTORS] *
                    load(x[k] + lane + i % PATCH_VECTORS * LANES);
        }
        UNROLLED
        for (size_t i = 0; i < lines * PATCH_VECTORS; i++)
            store(to[i / PATCH_VECTORS] + lane + i % PATCH_VECTORS * LANES,
                  sums[i / PATCH_VECTORS][i % PATCH_VECTORS]);
    }
}

static void subtract_product(const double *a, size_t stride, batch_line *x, size_t depth,
                             batch_line *to, size_t lines)
{
    size_t i = 0;
    for (; i + PATCH_LINES <= lines; i += PATCH_LINES)
        subtract_patch(a + i, stride, x, depth, to + i, PATCH_LINES);
    for (; i < lines; i++)
        subtract_patch(a + i, stride, x, depth, to + i, 1);
}

static void solve_batch(const struct triangle *factor, batch_line *x)
{
    size_t stride = factor->stride;
    for (size_t first = 0; first < factor->size; first += SOLVED_AT_ONCE) {
        const double *rows = factor->rows + first * stride;
        size_t end = smaller(first + SOLVED_AT_ONCE, factor->size);
        for (size_t i = first; i < end; i++) {
            subtract_patch(rows + i, stride, x + first, i - first, x + i, 1);
            double inverse = 1 / factor->rows[i * stride + i];
            for (size_t lane = 0; lane < BATCH_COLUMNS; lane += LANES)
                store(x[i] + lane, inverse * load(x[i] + lane));
        }
        subtract_product(rows + end, stride, x + first, end - first, x + end, factor->size - end);
    }
}

static void subtract_gram(batch_line *x, size_t depth, batch_line *square, size_t count)
{
    subtract_product(x[0], BATCH_COLUMNS, x, depth, square, count);
}

const struct factor_loops VARIANT(factor_loops) = {solve_transposed, solve, remove_column,
                                                   solve_batch, subtract_gram};

#endif
