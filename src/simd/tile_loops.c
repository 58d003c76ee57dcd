/* Kernel values between some sources and a tile of points. See simd.h for the contracts. */
#include <math.h>

#include "base/memory.h"
#include "simd/vector.h"

enum {
    TILE_POINTS = TILE_BYTES / sizeof(real),
    TILE_VECTORS = TILE_BYTES / VECTOR_BYTES,
    /* The dense product keeps PATCH_ROWS x PATCH_VECTORS sums in registers. */
    PATCH_ROWS = 6,
    PATCH_VECTORS = VECTOR_BYTES == 64 ? 4 : 2,
    /* Other loops keep this much of one line in registers. */
    RUN_VECTORS = TILE_VECTORS < 8 ? TILE_VECTORS : 8,
    DOUBLE_LANES = VECTOR_BYTES / sizeof(double),
    SUM_VECTORS = 4
};

typedef double double_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef real narrow_vector __attribute__((vector_size(DOUBLE_LANES * sizeof(real))));

/* A short list is padded by repeating its last point. */
INLINE uint32_t padded_point(struct point_list points, size_t i)
{
    return points.which[smaller(i, points.count - 1)];
}

INLINE const real *dense_point(struct point_list points, size_t i)
{
    return (const real *)points.table->values + padded_point(points, i) * points.table->features;
}

/* Interleaving the top and bottom halves log2(LANES) times transposes a square. */
INLINE void transpose(vector square[LANES])
{
    UNROLLED
    for (size_t round = 1; round < LANES; round *= 2) {
        vector zipped[LANES];
        UNROLLED
        for (size_t i = 0; i < LANES / 2; i++) {
            zipped[2 * i] = zip_low(square[i], square[i + LANES / 2]);
            zipped[2 * i + 1] = zip_high(square[i], square[i + LANES / 2]);
        }
        UNROLLED
        for (size_t i = 0; i < LANES; i++)
            square[i] = zipped[i];
    }
}

/* Reads and writes up to a vector's worth of features too many, for which there is room. */
static void pack_dense(real *lines, struct point_list points)
{
    for (size_t first = 0; first < TILE_POINTS; first += LANES) {
        const real *values[LANES];
        for (size_t i = 0; i < LANES; i++)
            values[i] = dense_point(points, first + i);
        for (size_t feature = 0; feature < points.table->features; feature += LANES) {
            vector square[LANES];
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                square[i] = load(values[i] + feature);
            transpose(square);
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                store(lines + (feature + i) * TILE_POINTS + first, square[i]);
        }
    }
}

static void mirror(const void *from, void *to, size_t stride)
{
    size_t row_length = stride / sizeof(real);
    for (size_t column = 0; column < TILE_POINTS; column += LANES) {
        for (size_t row = 0; row < TILE_POINTS; row += LANES) {
            vector square[LANES];
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                square[i] = load((const real *)from + (row + i) * row_length + column);
            transpose(square);
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                store((real *)to + (column + i) * row_length + row, square[i]);
        }
    }
}

static void pack_sparse(real *lines, uint32_t *line_of, struct point_list points)
{
    const struct point_table *table = points.table;
    const real *values = table->values;
    size_t lines_used = line_of ? 1 : table->features;
    memset(lines, 0, lines_used * TILE_BYTES);
    for (size_t i = 0; i < points.count; i++) {
        size_t end = table->starts[points.which[i] + 1];
        for (size_t at = table->starts[points.which[i]]; at < end; at++) {
            uint32_t slot = table->slots[at];
            if (line_of && line_of[slot] == 0) {
                memset(lines + lines_used * TILE_POINTS, 0, TILE_BYTES);
                line_of[slot] = (uint32_t)lines_used++;
            }
            lines[(size_t)(line_of ? line_of[slot] : slot) * TILE_POINTS + i] = values[at];
        }
    }
}

static void pack(struct tile *tile, struct point_list points)
{
    if (points.table->starts)
        pack_sparse(tile->lines, tile->line_of, points);
    else
        pack_dense(tile->lines, points);
}

static void unpack(struct tile *tile, struct point_list points)
{
    const struct point_table *table = points.table;
    for (size_t i = 0; tile->line_of && i < points.count; i++) {
        size_t end = table->starts[points.which[i] + 1];
        for (size_t at = table->starts[points.which[i]]; at < end; at++)
            tile->line_of[table->slots[at]] = 0;
    }
}

INLINE void dense_patch(const real *lines, size_t features, const real *const *sources,
                        real *const *rows, size_t lane)
{
    vector sums[PATCH_ROWS][PATCH_VECTORS] = {0};
    for (size_t feature = 0; feature < features; feature++) {
        const real *line = lines + feature * TILE_POINTS + lane;
        UNROLLED
        for (size_t s = 0; s < PATCH_ROWS; s++) {
            UNROLLED
            for (size_t v = 0; v < PATCH_VECTORS; v++)
                sums[s][v] += sources[s][feature] * load(line + v * LANES);
        }
    }
    UNROLLED
    for (size_t s = 0; s < PATCH_ROWS; s++) {
        UNROLLED
        for (size_t v = 0; v < PATCH_VECTORS; v++)
            store(rows[s] + lane + v * LANES, sums[s][v]);
    }
}

static void dense_dots(const real *lines, struct point_list sources, void *const *rows)
{
    for (size_t first = 0; first < sources.count; first += PATCH_ROWS) {
        const real *patch_sources[PATCH_ROWS];
        real *patch_rows[PATCH_ROWS];
        UNROLLED
        for (size_t s = 0; s < PATCH_ROWS; s++) {
            patch_sources[s] = dense_point(sources, first + s);
            patch_rows[s] = rows[smaller(first + s, sources.count - 1)];
        }
        for (size_t lane = 0; lane < TILE_POINTS; lane += (size_t)PATCH_VECTORS * LANES)
            dense_patch(lines, sources.table->features, patch_sources, patch_rows, lane);
    }
}

INLINE void sparse_run(const real *lines, const uint32_t *line_of, const struct point_table *table,
                       uint32_t source, real *run)
{
    const real *values = table->values;
    vector sums[RUN_VECTORS] = {0};
    for (size_t at = table->starts[source]; at < table->starts[source + 1]; at++) {
        uint32_t slot = table->slots[at];
        const real *line = lines + (size_t)(line_of ? line_of[slot] : slot) * TILE_POINTS;
        UNROLLED
        for (size_t v = 0; v < RUN_VECTORS; v++)
            sums[v] += values[at] * load(line + v * LANES);
    }
    UNROLLED
    for (size_t v = 0; v < RUN_VECTORS; v++)
        store(run + v * LANES, sums[v]);
}

INLINE void sparse_dots(const real *lines, const uint32_t *line_of, struct point_list sources,
                        void *const *rows)
{
    for (size_t s = 0; s < sources.count; s++)
        for (size_t lane = 0; lane < TILE_POINTS; lane += (size_t)RUN_VECTORS * LANES)
            sparse_run(lines + lane, line_of, sources.table, sources.which[s],
                       (real *)rows[s] + lane);
}

static void tile_dots(const struct tile *tile, struct point_list sources, void *const *rows)
{
    if (!sources.table->starts)
        dense_dots(tile->lines, sources, rows);
    else if (tile->line_of)
        sparse_dots(tile->lines, tile->line_of, sources, rows);
    else
        sparse_dots(tile->lines, NULL, sources, rows);
}

/* exp(-gamma |x - y|^2), where |x - y|^2 = |x|^2 + |y|^2 - 2 x.y may round to just below 0. */
static void apply_rbf(double gamma, const real *norms, struct point_list sources, void *const *dots,
                      void *const *rows)
{
    vector scale = splat(-gamma * M_LOG2E);
    for (size_t s = 0; s < sources.count; s++) {
        real *row = rows[s];
        const real *dot = dots[s];
        real norm = (real)sources.table->norms[sources.which[s]];
        UNROLLED
        for (size_t t = 0; t < TILE_POINTS; t += LANES) {
            vector distance = maximum((norm + load(norms + t)) - 2 * load(dot + t), splat(0));
            store(row + t, exp2_of_negative(scale * distance));
        }
    }
}

INLINE vector power(vector base, int degree)
{
    vector result = splat(1);
    for (; degree > 0; degree /= 2) {
        if (degree % 2 == 1)
            result *= base;
        base *= base;
    }
    return result;
}

/* tanh |x| = (1 - e) / (1 + e) with e = exp(-2 |x|), which cannot overflow. */
INLINE vector hyperbolic_tangent(vector x)
{
    vector_bits sign = (vector_bits)x & (vector_bits)splat(-0.0);
    vector e = exp2_of_negative((vector)((vector_bits)x ^ sign) * (real)(-2 * M_LOG2E));
    return (vector)((vector_bits)((1 - e) / (1 + e)) ^ sign);
}

static void apply_to_dots(struct kernel_formula formula, size_t count, void *const *dots,
                          void *const *rows)
{
    for (size_t s = 0; s < count; s++) {
        real *row = rows[s];
        for (size_t t = 0; t < TILE_POINTS; t += LANES) {
            vector x = (real)formula.gamma * load((const real *)dots[s] + t) + (real)formula.coef0;
            store(row + t,
                  formula.kind == CSVM_SIGMOID ? hyperbolic_tangent(x) : power(x, formula.degree));
        }
    }
}

static void apply(const struct kernel_formula *formula, const struct tile *tile,
                  struct point_list sources, void *const *dots, void *const *rows)
{
    if (formula->kind == CSVM_RBF)
        apply_rbf(formula->gamma, tile->norms, sources, dots, rows);
    else if (formula->kind != CSVM_LINEAR)
        apply_to_dots(*formula, sources.count, dots, rows);
    for (size_t s = 0; formula->kind == CSVM_LINEAR && dots != rows && s < sources.count; s++)
        memmove(rows[s], dots[s], TILE_BYTES);
}

INLINE double_vector load_as_doubles(const real *from)
{
#if REAL_BITS == 32 && VECTOR_BYTES == 64 /* GCC would convert in two halves */
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif REAL_BITS == 32 && VECTOR_BYTES == 32
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
    narrow_vector values;
    memcpy(&values, from, sizeof values);
    return __builtin_convertvector(values, double_vector);
#endif
}

INLINE void combine_run(void *const *rows, size_t count, size_t outputs, size_t vectors,
                        const double *const *weights, double *const *sums, size_t lane)
{
    double_vector totals[2][2 * SUM_VECTORS];
    UNROLLED
    for (size_t k = 0; k < outputs; k++)
        memcpy(totals[k], sums[k] + lane, vectors * VECTOR_BYTES);
    for (size_t s = 0; s < count; s++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            double_vector values = load_as_doubles((const real *)rows[s] + lane + v * DOUBLE_LANES);
            UNROLLED
            for (size_t k = 0; k < outputs; k++)
                totals[k][v] += weights[k][s] * values;
        }
    }
    UNROLLED
    for (size_t k = 0; k < outputs; k++)
        memcpy(sums[k] + lane, totals[k], vectors * VECTOR_BYTES);
}

/* Eight running sums hide the latency of the additions. */
INLINE void combine_outputs(void *const *rows, size_t count, size_t outputs,
                            const double *const *weights, double *const *sums)
{
    size_t vectors = smaller((size_t)2 * SUM_VECTORS / outputs, TILE_POINTS / DOUBLE_LANES);
    for (size_t lane = 0; lane < TILE_POINTS; lane += vectors * DOUBLE_LANES)
        combine_run(rows, count, outputs, vectors, weights, sums, lane);
}

static void combine(void *const *rows, size_t count, size_t outputs, const double *const *weights,
                    double *const *sums)
{
    if (outputs == 1)
        combine_outputs(rows, count, 1, weights, sums);
    else
        combine_outputs(rows, count, 2, weights, sums);
}

const struct tile_loops VARIANT(tile_loops) = {pack, unpack, tile_dots, apply, combine, mirror};
