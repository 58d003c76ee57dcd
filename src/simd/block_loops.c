/* The passes of an SMO step over a small quadratic program. See simd.h for the contracts.
 *
 * A search for the best score writes each index over the score's lowest bits, so that one running
 * maximum finds both. */
#include "simd/vector.h"

enum { RUN_VECTORS = 4 };

static const real_bits INDEX_BITS = LARGEST_BLOCK - 1;

/* Curvature below this fraction of the diagonal is rounding error. */
static const real FLATTEST = BY_PRECISION(FLT_EPSILON, DBL_EPSILON);
static const real TINY = BY_PRECISION(1e-20F, 1e-150);

INLINE vector no_score(void)
{
    return (vector)((vector_bits)splat(-BY_PRECISION(FLT_MAX, DBL_MAX)) & ~INDEX_BITS);
}

INLINE vector keep_best(vector best, vector scores, vector_bits indices)
{
    return maximum((vector)(((vector_bits)scores & ~INDEX_BITS) | indices), best);
}

INLINE size_t best_index(vector best)
{
    UNROLLED
    for (size_t round = 1; round < LANES; round *= 2)
        best = maximum(zip_low(best, best), zip_high(best, best));
    return ((vector_bits)best)[0] & INDEX_BITS;
}

static void orient(void *row, size_t length, double shift, double x, double y, const void *xs,
                   const void *ys)
{
    real *values = row;
    for (size_t j = 0; j < length; j += LANES) {
        vector alignment =
            (real)x * load((const real *)xs + j) + (real)y * load((const real *)ys + j);
        store(values + j, (load(values + j) + (real)shift) * alignment);
    }
}

static struct steepest step(const struct block_lanes *lanes, const void *row_a, double step_a,
                            const void *row_b, double step_b)
{
    real *gradients = lanes->gradient;
    const real *rise_mask = lanes->rise_mask;
    const real *fall_mask = lanes->fall_mask;
    vector best_rise = no_score();
    vector best_fall = no_score();
    vector_bits indices = lane_numbers();
    for (size_t j = 0, length = lanes->length; j < length; j += LANES, indices += LANES) {
        vector gradient = load(gradients + j) + ((real)step_a * load((const real *)row_a + j) +
                                                 (real)step_b * load((const real *)row_b + j));
        store(gradients + j, gradient);
        best_rise = keep_best(best_rise, load(rise_mask + j) - gradient, indices);
        best_fall = keep_best(best_fall, load(fall_mask + j) + gradient, indices);
    }
    return (struct steepest){best_index(best_rise), best_index(best_fall)};
}

/* Along a line of descent `rate` and curvature c, the objective can fall by rate^2 / 2c
 * (Fan, Chen and Lin 2005). */
INLINE vector gain(vector rate, vector curvature, real least_curvature)
{
    rate = maximum(rate, splat(0));
    return rate * rate / maximum(curvature, splat(least_curvature));
}

INLINE real least_curvature(real diagonal)
{
    return FLATTEST * (diagonal < 0 ? -diagonal : diagonal) + TINY;
}

static size_t opposite_partner(const struct block_lanes *lanes, size_t first, const void *row)
{
    const real *gradient = lanes->gradient;
    const real *diagonal = lanes->diagonal;
    const real *fall_mask = lanes->fall_mask;
    real least = least_curvature(diagonal[first]);
    vector best = no_score();
    vector_bits indices = lane_numbers();
    for (size_t j = 0; j < lanes->length; j += LANES, indices += LANES) {
        vector rate = (load(gradient + j) - gradient[first]) + load(fall_mask + j);
        vector curvature = (diagonal[first] + load(diagonal + j)) - 2 * load((const real *)row + j);
        best = keep_best(best, gain(rate, curvature, least), indices);
    }
    return best_index(best);
}

/* If `first` follows j so as to stay at its own optimum, it moves by -ratio for each unit of j. */
static size_t free_partner(const struct block_lanes *lanes, size_t first, const void *row)
{
    const real *gradient = lanes->gradient;
    const real *diagonal = lanes->diagonal;
    const real *rise_mask = lanes->rise_mask;
    const real *fall_mask = lanes->fall_mask;
    real least = least_curvature(diagonal[first]);
    real inverse = 1 / (diagonal[first] > least ? diagonal[first] : least);
    vector best = no_score();
    vector_bits indices = lane_numbers();
    for (size_t j = 0; j < lanes->length; j += LANES, indices += LANES) {
        vector coupling = load((const real *)row + j);
        vector ratio = coupling * inverse;
        vector net = load(gradient + j) - ratio * gradient[first];
        vector rate = maximum(load(rise_mask + j) - net, load(fall_mask + j) + net);
        best = keep_best(best, gain(rate, load(diagonal + j) - ratio * coupling, least), indices);
    }
    return best_index(best);
}

INLINE void add_run(real *gradient, const void *const *rows, const double *steps, size_t count,
                    size_t first, size_t vectors)
{
    vector sums[RUN_VECTORS] = {0};
    for (size_t s = 0; s < count; s++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sums[v] += (real)steps[s] * load((const real *)rows[s] + first + v * LANES);
    }
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        store(gradient + first + v * LANES, load(gradient + first + v * LANES) + sums[v]);
}

static void add_rows(const struct block_lanes *lanes, const void *const *rows, const double *steps,
                     size_t count)
{
    size_t j = 0;
    for (; j + RUN_VECTORS * LANES <= lanes->length; j += RUN_VECTORS * LANES)
        add_run(lanes->gradient, rows, steps, count, j, RUN_VECTORS);
    for (; j < lanes->length; j += LANES)
        add_run(lanes->gradient, rows, steps, count, j, 1);
}

const struct block_loops VARIANT(block_loops) = {orient, step, opposite_partner, free_partner,
                                                 add_rows};
