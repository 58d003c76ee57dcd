/* Kernel values between some sources and a tile of points. See simd.h for the contracts. */
#include <math.h>

#include "base/memory.h"
#include "simd/formulas.h"
#include "simd/vector.h"

enum {
    TILE_POINTS = TILE_BYTES / sizeof(real),
    TILE_VECTORS = TILE_BYTES / VECTOR_BYTES,
    /* The dense product keeps PATCH_ROWS x PATCH_VECTORS sums in registers. */
    PATCH_ROWS = 6,
    PATCH_VECTORS = VECTOR_BYTES == 64 ? 4 : 2,
    /* Other loops keep this much of one line in registers. */
    RUN_VECTORS = TILE_VECTORS < 8 ? TILE_VECTORS : 8,
    SUM_VECTORS = 4
};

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

INLINE vector add_measure(enum measure measure, vector sum, real x, vector y)
{
    if (measure == DOT_PRODUCT)
        return sum + x * y;
    return measure == SQUARED_DISTANCE ? sum + (y - x) * (y - x) : sum + absolute(y - x);
}

INLINE double distance_term(enum measure measure, double difference)
{
    return measure == SQUARED_DISTANCE ? difference * difference : fabs(difference);
}

/* A sparse distance starts from the origin, and is then corrected at the source's features. */
static void set_offsets(real *offsets, struct point_list points)
{
    const struct point_table *table = points.table;
    const real *values = table->values;
    for (size_t t = 0; t < TILE_POINTS; t++) {
        uint32_t point = padded_point(points, t);
        double sum = table->unseen[point];
        for (size_t at = table->starts ? table->starts[point] : 0;
             table->starts && at < table->starts[point + 1]; at++)
            sum += distance_term(table->measure, values[at]);
        offsets[t] = (real)sum;
    }
}

static void pack(struct tile *tile, struct point_list points)
{
    tile->points = points;
    if (points.table->starts)
        pack_sparse(tile->lines, tile->line_of, points);
    else
        pack_dense(tile->lines, points);
    if (points.table->measure != DOT_PRODUCT)
        set_offsets(tile->offsets, points);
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

INLINE vector first_sum(enum measure measure, const struct tile *tile, size_t lane)
{
    return measure == DOT_PRODUCT ? splat(0) : load((const real *)tile->offsets + lane);
}

INLINE void dense_patch(enum measure measure, const struct tile *tile, size_t features,
                        size_t vectors, const real *const *sources, real *const *rows, size_t lane)
{
    vector sums[PATCH_ROWS][PATCH_VECTORS];
    UNROLLED
    for (size_t s = 0; s < PATCH_ROWS; s++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sums[s][v] = first_sum(measure, tile, lane + v * LANES);
    }
    const real *lines = tile->lines;
    for (size_t feature = 0; feature < features; feature++) {
        const real *line = lines + feature * TILE_POINTS + lane;
        UNROLLED
        for (size_t s = 0; s < PATCH_ROWS; s++) {
            UNROLLED
            for (size_t v = 0; v < vectors; v++)
                sums[s][v] =
                    add_measure(measure, sums[s][v], sources[s][feature], load(line + v * LANES));
        }
    }
    UNROLLED
    for (size_t s = 0; s < PATCH_ROWS; s++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            store(rows[s] + lane + v * LANES, sums[s][v]);
    }
}

/* A live decoder's single row fills one vector. The rest of each line repeats the last point, as
 * the padded tile would have it. */
INLINE void dense_sliver(enum measure measure, const struct tile *tile, size_t features,
                         const real *const *sources, real *const *rows)
{
    dense_patch(measure, tile, features, 1, sources, rows, 0);
    for (size_t s = 0; s < PATCH_ROWS; s++)
        for (size_t lane = LANES; lane < TILE_POINTS; lane += LANES)
            store(rows[s] + lane, splat(rows[s][LANES - 1]));
}

INLINE void dense_measures(enum measure measure, const struct tile *tile, struct point_list sources,
                           void *const *rows)
{
    for (size_t first = 0; first < sources.count; first += PATCH_ROWS) {
        const real *patch_sources[PATCH_ROWS];
        real *patch_rows[PATCH_ROWS];
        UNROLLED
        for (size_t s = 0; s < PATCH_ROWS; s++) {
            patch_sources[s] = dense_point(sources, first + s);
            patch_rows[s] = rows[smaller(first + s, sources.count - 1)];
        }
        if (tile->points.count > 0 && tile->points.count <= LANES)
            dense_sliver(measure, tile, sources.table->features, patch_sources, patch_rows);
        else
            for (size_t lane = 0; lane < TILE_POINTS; lane += (size_t)PATCH_VECTORS * LANES)
                dense_patch(measure, tile, sources.table->features, PATCH_VECTORS, patch_sources,
                            patch_rows, lane);
    }
}

INLINE void sparse_run(enum measure measure, const struct tile *tile, const uint32_t *line_of,
                       const struct point_table *table, uint32_t source, size_t lane, real *row)
{
    const real *values = table->values;
    const real *lines = (const real *)tile->lines + lane;
    vector sums[RUN_VECTORS];
    UNROLLED
    for (size_t v = 0; v < RUN_VECTORS; v++)
        sums[v] = first_sum(measure, tile, lane + v * LANES);
    for (size_t at = table->starts[source]; at < table->starts[source + 1]; at++) {
        uint32_t slot = table->slots[at];
        const real *line = lines + (size_t)(line_of ? line_of[slot] : slot) * TILE_POINTS;
        UNROLLED
        for (size_t v = 0; v < RUN_VECTORS; v++) {
            vector y = load(line + v * LANES);
            if (measure != DOT_PRODUCT)
                sums[v] -= measure == SQUARED_DISTANCE ? y * y : absolute(y);
            sums[v] = add_measure(measure, sums[v], values[at], y);
        }
    }
    UNROLLED
    for (size_t v = 0; v < RUN_VECTORS; v++)
        store(row + lane + v * LANES, sums[v]);
}

static double merged_distance(const struct point_table *table, uint32_t point,
                              const struct point_table *others, uint32_t other)
{
    size_t i = table->starts[point];
    size_t j = others->starts[other];
    double sum = others->unseen[other];
    while (i < table->starts[point + 1] || j < others->starts[other + 1]) {
        uint32_t own = i < table->starts[point + 1] ? table->slots[i] : UINT32_MAX;
        uint32_t theirs = j < others->starts[other + 1] ? others->slots[j] : UINT32_MAX;
        double x = own <= theirs ? ((const real *)table->values)[i++] : 0;
        double y = theirs <= own ? ((const real *)others->values)[j++] : 0;
        sum += distance_term(table->measure, x - y);
    }
    return sum;
}

/* A sparse distance that is a small part of its offset has lost digits, and is worked out again. */
static void redo_near_pairs(const struct tile *tile, const struct point_table *table,
                            uint32_t source, real *row)
{
    const real near = BY_PRECISION(1.0F / 16, 1e-4);
    const real *offsets = tile->offsets;
    int is_any_near = 0;
    for (size_t t = 0; t < TILE_POINTS; t++)
        is_any_near |= row[t] < near * offsets[t];
    for (size_t t = 0; is_any_near && t < TILE_POINTS; t++)
        if (row[t] < near * offsets[t])
            row[t] = t < tile->points.count
                         ? (real)merged_distance(table, source, tile->points.table,
                                                 tile->points.which[t])
                         : 0;
}

INLINE void sparse_measures(enum measure measure, const struct tile *tile, const uint32_t *line_of,
                            struct point_list sources, void *const *rows)
{
    for (size_t s = 0; s < sources.count; s++) {
        for (size_t lane = 0; lane < TILE_POINTS; lane += (size_t)RUN_VECTORS * LANES)
            sparse_run(measure, tile, line_of, sources.table, sources.which[s], lane, rows[s]);
        if (measure != DOT_PRODUCT)
            redo_near_pairs(tile, sources.table, sources.which[s], rows[s]);
    }
}

INLINE void measures(enum measure measure, const struct tile *tile, struct point_list sources,
                     void *const *rows)
{
    if (!sources.table->starts)
        dense_measures(measure, tile, sources, rows);
    else if (tile->line_of)
        sparse_measures(measure, tile, tile->line_of, sources, rows);
    else
        sparse_measures(measure, tile, NULL, sources, rows);
}

static void tile_dots(const struct tile *tile, struct point_list sources, void *const *rows)
{
    if (sources.table->measure == DOT_PRODUCT)
        measures(DOT_PRODUCT, tile, sources, rows);
    else if (sources.table->measure == SQUARED_DISTANCE)
        measures(SQUARED_DISTANCE, tile, sources, rows);
    else
        measures(MANHATTAN_DISTANCE, tile, sources, rows);
}

static void apply(const struct kernel_formula *formula, const struct tile *tile,
                  struct point_list sources, void *const *dots, void *const *rows)
{
    VECTOR_FORMS[formula->kind](formula, tile, sources, dots, rows);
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

static void bound(const void *lines, size_t count, void *box)
{
    for (size_t j = 0; j < count; j++) {
        const real *line = (const real *)lines + j * TILE_POINTS;
        vector high = load(line);
        vector minus_low = -high;
        UNROLLED
        for (size_t t = LANES; t < TILE_POINTS; t += LANES) {
            high = maximum(load(line + t), high);
            minus_low = maximum(-load(line + t), minus_low);
        }
        ((real *)box)[2 * j] = -lane_maximum(minus_low);
        ((real *)box)[2 * j + 1] = lane_maximum(high);
    }
}

INLINE uint64_t reach_run(enum measure measure, const real *lines, size_t features, const real *box)
{
    vector sums[RUN_VECTORS] = {0};
    for (size_t j = 0; j < features; j++, lines += TILE_POINTS) {
        UNROLLED
        for (size_t v = 0; v < RUN_VECTORS; v++) {
            vector x = load(lines + v * LANES);
            vector outside = maximum(maximum(box[2 * j] - x, x - box[2 * j + 1]), splat(0));
            sums[v] += measure == SQUARED_DISTANCE ? outside * outside : outside;
        }
    }
    uint64_t near = 0;
    UNROLLED
    for (size_t v = 0; v < RUN_VECTORS; v++)
        near |= lanes_below(sums[v], load(lines + v * LANES)) << v * LANES;
    return near;
}

static uint64_t reach_box(enum measure measure, const void *lines, size_t features, const void *box)
{
    uint64_t near = 0;
    for (size_t t = 0; t < TILE_POINTS; t += (size_t)RUN_VECTORS * LANES) {
        const real *run = (const real *)lines + t;
        near |= (measure == SQUARED_DISTANCE ? reach_run(SQUARED_DISTANCE, run, features, box)
                                             : reach_run(MANHATTAN_DISTANCE, run, features, box))
                << t;
    }
    return near;
}

static void weigh(void *const *rows, size_t count, const void *weights, double *dots)
{
    for (size_t s = 0; s < count; s++) {
        vector sums = {0};
        UNROLLED
        for (size_t t = 0; t < TILE_POINTS; t += LANES)
            sums += load((const real *)rows[s] + t) * load((const real *)weights + t);
        dots[s] = lane_sum(sums);
    }
}

const struct tile_loops VARIANT(tile_loops) = {pack,   unpack, tile_dots, apply, combine,
                                               mirror, bound,  reach_box, weigh};
