/* One point against a vector of weights. See simd.h for the contracts. */
#include "base/memory.h"
#include "simd/vector.h"

enum { CACHE_LINE = 64, MOST_FETCHED = 512 };

typedef int64_t lane_mask __attribute__((vector_size(VECTOR_BYTES)));

INLINE double_vector load_weights(const double *from)
{
    double_vector weights;
    memcpy(&weights, from, sizeof weights);
    return weights;
}

INLINE const real *dense_point(const struct point_table *table, size_t point)
{
    size_t row = REAL_BITS == 32 && table->row_of ? table->row_of[point] : point;
    return (const real *)table->values + row * table->features;
}

/* The last `count` values of a point, and then any finite numbers. */
INLINE double_vector load_tail(const struct point_table *table, const real *from, size_t count)
{
    if (REAL_BITS == 64 || (const real *)table->end - from >= DOUBLE_LANES)
        return load_as_doubles(from);
    real tail[DOUBLE_LANES] = {0};
    memcpy(tail, from, count * sizeof *from);
    return load_as_doubles(tail);
}

INLINE double dense_dot(const struct point_table *table, const real *values, const double *w)
{
    double_vector sums[2] = {0};
    size_t count = table->features;
    size_t i = 0;
    for (; i + 2 * DOUBLE_LANES <= count; i += 2 * DOUBLE_LANES) {
        sums[0] += load_as_doubles(values + i) * load_weights(w + i);
        sums[1] += load_as_doubles(values + i + DOUBLE_LANES) * load_weights(w + i + DOUBLE_LANES);
    }
    for (; i < count; i += DOUBLE_LANES) /* past the last feature, w is 0 */
        sums[0] += load_tail(table, values + i, count - i) * load_weights(w + i);
    sums[0] += sums[1];
    double lanes[DOUBLE_LANES];
    memcpy(lanes, sums, sizeof lanes);
    UNROLLED
    for (size_t half = DOUBLE_LANES / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    }
    return lanes[0];
}

static double dot(const struct point_table *table, size_t point, const double *w)
{
    const real *values = table->values;
    if (!table->starts)
        return dense_dot(table, dense_point(table, point), w);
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

INLINE void add_vector(double_vector values, double scale, double *w)
{
    double_vector sum = load_weights(w) + scale * values;
    memcpy(w, &sum, sizeof sum);
}

/* Whole vectors, so that the next dot product can load what was stored without a stall. */
INLINE void dense_add(const struct point_table *table, const real *values, double scale, double *w)
{
    size_t count = table->features;
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        add_vector(load_as_doubles(values + i), scale, w + i);
    lane_mask lanes;
    UNROLLED
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        lanes[lane] = lane;
    lane_mask is_own = lanes < (int64_t)(count - i);
    add_vector((double_vector)((lane_mask)load_tail(table, values + i, count - i) & is_own), scale,
               w + i);
}

static void add(const struct point_table *table, size_t point, double scale, double *w)
{
    const real *values = table->values;
    if (!table->starts) {
        dense_add(table, dense_point(table, point), scale, w);
        return;
    }
    for (size_t at = table->starts[point], end = table->starts[point + 1]; at < end; at++)
        w[table->slots[at]] += scale * values[at];
}

static void prefetch(const struct point_table *table, size_t point)
{
    size_t first = table->starts ? table->starts[point] : 0;
    size_t count = table->starts ? table->starts[point + 1] - first : table->features;
    const real *values =
        table->starts ? (const real *)table->values + first : dense_point(table, point);
    for (size_t at = 0; at < smaller(count, MOST_FETCHED / sizeof(real));
         at += CACHE_LINE / sizeof(real)) {
        __builtin_prefetch(values + at);
        if (table->starts)
            __builtin_prefetch(table->slots + first + at);
    }
}

INLINE void copy_as(enum precision precision, struct point_list points, const double *centre,
                    void *restrict to)
{
    size_t features = points.table->features;
    for (size_t p = 0; p < points.count; p++) {
        const real *values = dense_point(points.table, points.which[p]);
        for (size_t i = 0; i < features; i++)
            set_real(precision, to, p * features + i, values[i] - centre[i]);
    }
}

static void copy(struct point_list points, const double *centre, enum precision precision, void *to)
{
    if (precision == SINGLE)
        copy_as(SINGLE, points, centre, to);
    else
        copy_as(DOUBLE, points, centre, to);
}

INLINE double dot_row(const double *x, uint32_t length, const struct entry *row,
                      bool less_half_square)
{
    double sums[2] = {0, 0};
    for (;; row += 4) {
        UNROLLED
        for (size_t i = 0; i < 4; i++) {
            uint32_t index = (uint32_t)row[i].index;
            if (__builtin_expect(index >= length, 0)) {
                if (row[i].index == -1)
                    return sums[0] + sums[1];
                index = length;
            }
            sums[i % 2] +=
                row[i].value * (less_half_square ? x[index] - row[i].value / 2 : x[index]);
        }
    }
}

static void dot_entries(const double *x, uint32_t length, const struct entry *const *rows,
                        size_t count, bool less_half_square, double *dots)
{
    for (size_t i = 0; less_half_square && i < count; i++)
        dots[i] = dot_row(x, length, rows[i], true);
    for (size_t i = 0; !less_half_square && i < count; i++)
        dots[i] = dot_row(x, length, rows[i], false);
}

const struct linear_loops VARIANT(linear_loops) = {dot, add, prefetch, copy, dot_entries};
