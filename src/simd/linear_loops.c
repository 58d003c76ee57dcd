/* One point against a vector of weights, always in double. See simd.h for the contracts. */
#include "simd/vector.h"

#if REAL_BITS == 64

static double dense_dot(const double *values, size_t count, const double *w)
{
    vector sums[2] = {0};
    size_t i = 0;
    for (; i + 2 * LANES <= count; i += 2 * LANES) {
        sums[0] += load(values + i) * load(w + i);
        sums[1] += load(values + i + LANES) * load(w + i + LANES);
    }
    for (; i < count; i += LANES) /* into the next point, where w is 0 */
        sums[0] += load(values + i) * load(w + i);
    return lane_sum(sums[0] + sums[1]);
}

static double dot(const struct point_table *table, size_t point, const double *w)
{
    const double *values = table->values;
    if (!table->starts)
        return dense_dot(values + point * table->features, table->features, w);
    double sums[2] = {0, 0};
    size_t at = table->starts[point];
    for (size_t end = table->starts[point + 1]; at + 1 < end; at += 2) {
        sums[0] += values[at] * w[table->slots[at]];
        sums[1] += values[at + 1] * w[table->slots[at + 1]];
    }
    if (at < table->starts[point + 1])
        sums[0] += values[at] * w[table->slots[at]];
    return sums[0] + sums[1];
}

/* Whole vectors, so that the next dot product can load what was stored without a stall. */
static void dense_add(const double *values, size_t count, double scale, double *w)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(w + i, load(w + i) + scale * load(values + i));
    vector_bits is_own = (vector_bits)(lane_numbers() < count - i);
    store(w + i, load(w + i) + scale * (vector)((vector_bits)load(values + i) & is_own));
}

static void add(const struct point_table *table, size_t point, double scale, double *w)
{
    const double *values = table->values;
    if (!table->starts) {
        dense_add(values + point * table->features, table->features, scale, w);
        return;
    }
    for (size_t at = table->starts[point], end = table->starts[point + 1]; at < end; at++)
        w[table->slots[at]] += scale * values[at];
}

const struct linear_loops VARIANT(linear_loops) = {dot, add};

#endif
