/* The vector loops. Each source is compiled once per instruction set and precision, and reached
 * through these tables. A `void *` array holds floats or doubles, as its table does. Every lane
 * does the same arithmetic, so a result has the same bits wherever it falls in an array. */
#ifndef SIMD_SIMD_H
#define SIMD_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/context.h"

enum precision { SINGLE, DOUBLE, PRECISIONS };

enum {
    WIDEST_VECTOR = 64, /* bytes */
    TILE_BYTES = 256,   /* one feature of all the points in a tile */
    MOST_TILE_POINTS = TILE_BYTES / sizeof(float),
    LARGEST_BLOCK = 2048 /* variables in the block loops */
};

struct kernel_formula {
    csvm_kernel kind;
    int degree;
    double gamma, coef0;
};

/* Points whose features are numbered 0, 1, ... with no gaps. */
struct point_table {
    size_t features;
    void *values;    /* dense: `features` for each point, then WIDEST_VECTOR bytes of zeros */
    size_t *starts;  /* sparse: where each point begins in `values` and `slots`; NULL if dense */
    uint32_t *slots; /* sparse: the feature of each value, rising within a point */
    double *norms;   /* squared */
};

/* Some of a table's points. */
struct point_list {
    const struct point_table *table;
    const uint32_t *which;
    size_t count;
};

/* Up to a line's worth of points, transposed: a line holds one feature of them all. */
struct tile {
    void *lines;
    void *norms;
    /* For sparse points of many features: each feature's line, or 0, a line of zeros, if no point
     * in the tile has it. NULL if every feature has the line of its own number. */
    uint32_t *line_of;
};

/* In these, `rows` holds one line for each source. */
struct tile_loops {
    void (*pack)(struct tile *tile, struct point_list points);
    /* Must undo pack() before the next one. */
    void (*unpack)(struct tile *tile, struct point_list points);
    /* rows[s][t] = (source s) . (tile point t) */
    void (*dots)(const struct tile *tile, struct point_list sources, void *const *rows);
    /* Turns those dot products into kernel values. */
    void (*apply)(const struct kernel_formula *formula, const struct tile *tile,
                  struct point_list sources, void *const *rows);
    /* sums[k][t] += weights[k][s] * rows[s][t] for s = 0 ... count - 1 in turn, for 1 or 2 k. */
    void (*combine)(void *const *rows, size_t count, size_t outputs, const double *const *weights,
                    double *const *sums);
    /* Transposes a square of whole lines. Rows are `stride` bytes apart on both sides. */
    void (*mirror)(const void *from, void *to, size_t stride);
};

/* A small quadratic program. Its arrays are aligned, and `length` fills whole widest vectors. */
struct block_lanes {
    size_t length;
    void *slope; /* how fast the objective falls as each variable rises */
    void *diagonal;
    void *rise_bar, *fall_bar; /* 0 where the variable may move that way, else barred_score() */
};

struct steepest {
    size_t rise, fall;
};

struct block_loops {
    /* row[j] = (row[j] + shift) * (x * xs[j] + y * ys[j]) */
    void (*orient)(void *row, size_t length, double shift, double x, double y, const void *xs,
                   const void *ys);
    /* slope -= step_a * row_a + step_b * row_b; then finds the best variable to raise and to lower,
     * to within 2^-12 of its slope. If all are barred, so is the result. */
    struct steepest (*step)(const struct block_lanes *lanes, const void *row_a, double step_a,
                            const void *row_b, double step_b);
    /* The variable that gains most, to second order, by falling as much as `first` rises. */
    size_t (*opposite_partner)(const struct block_lanes *lanes, size_t first, const void *row);
    /* The same when the two may move independently. `first` itself must be barred. */
    size_t (*free_partner)(const struct block_lanes *lanes, size_t first, const void *row);
};

struct simd {
    const char *name;
    const struct tile_loops *tile[PRECISIONS];
    const struct block_loops *block[PRECISIONS];
};

/* The widest set that the processor has, or the one that CIRCSVM_SIMD names; chosen once. */
const struct simd *simd_chosen(csvm_context *context);
/* NULL if the name is unknown or the processor lacks that set. */
const struct simd *simd_named(const char *name);

static inline size_t real_size(enum precision precision)
{
    return precision == SINGLE ? sizeof(float) : sizeof(double);
}

static inline size_t tile_points(enum precision precision)
{
    return TILE_BYTES / real_size(precision);
}

static inline double real_at(enum precision precision, const void *array, size_t i)
{
    return precision == SINGLE ? ((const float *)array)[i] : ((const double *)array)[i];
}

static inline void set_real(enum precision precision, void *array, size_t i, double value)
{
    if (precision == SINGLE)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

/* Finite, since the block loops keep an index in the low bits of a score. */
static inline double barred_score(enum precision precision)
{
    return precision == SINGLE ? -1e37 : -1e307;
}

#endif
