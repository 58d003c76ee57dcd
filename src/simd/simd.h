/* The vector loops. Each source is compiled once per instruction set and precision, and reached
 * through these tables. A `void *` array holds floats or doubles, as its table does. Every lane
 * does the same arithmetic, so a result has the same bits wherever it falls in an array. */
#ifndef SIMD_SIMD_H
#define SIMD_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/context.h"
#include "data/view.h"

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

/* What is summed over the features of two points, before a kernel's formula is applied. */
enum measure {
    DOT_PRODUCT,
    SQUARED_DISTANCE, /* from the differences themselves, so that near points lose no digits */
    MANHATTAN_DISTANCE
};

/* Points whose features are numbered 0, 1, ... with no gaps. */
struct point_table {
    size_t features;
    void *values;    /* dense: `features` for each point, then WIDEST_VECTOR bytes of zeros */
    size_t *starts;  /* sparse: where each point begins in `values` and `slots`; NULL if dense */
    uint32_t *slots; /* sparse: the feature of each value, rising within a point */
    double *norms;   /* squared */
    /* For the linear loops, if `values` is a caller's array, which has no zeros after it: */
    const uint32_t *row_of; /* where each point is, or NULL if they are in order */
    const void *end;
    enum measure measure;
    double *unseen; /* for a distance: each point's part of it from features that the table lacks */
};

/* Some of a table's points. */
struct point_list {
    const struct point_table *table;
    const uint32_t *which;
    size_t count;
};

/* Some points, transposed. A line is TILE_BYTES of numbers, one for each point of a tile, and here
 * it holds one feature of them all. */
struct tile {
    void *lines;
    void *norms;
    void *offsets;            /* where each distance starts */
    struct point_list points; /* as pack() got them; none if the lines are stored ones */
    /* For sparse points of many features: each feature's line, or 0, a line of zeros, if no point
     * in the tile has it. NULL if every feature has the line of its own number. */
    uint32_t *line_of;
};

/* In these, `rows` holds one line for each source. */
struct tile_loops {
    /* Fills the tile's lines. */
    void (*pack)(struct tile *tile, struct point_list points);
    /* Must undo pack() before the next one. */
    void (*unpack)(struct tile *tile, struct point_list points);
    /* rows[s][t] = the table's measure of source s and tile point t */
    void (*dots)(const struct tile *tile, struct point_list sources, void *const *rows);
    /* Turns those into kernel values, in place or not. Reads only the tile's norms. */
    void (*apply)(const struct kernel_formula *formula, const struct tile *tile,
                  struct point_list sources, void *const *dots, void *const *rows);
    /* sums[k][t] += weights[k][s] * rows[s][t] for s = 0 ... count - 1 in turn, for 1 or 2 k. */
    void (*combine)(void *const *rows, size_t count, size_t outputs, const double *const *weights,
                    double *const *sums);
    /* Transposes a square of whole lines. Rows are `stride` bytes apart on both sides. */
    void (*mirror)(const void *from, void *to, size_t stride);
    /* The box of a tile's lines: the least and the greatest value of each in turn. */
    void (*bound)(const void *lines, size_t count, void *box);
    /* A bit for each point of a tile: whether its distance from the box is less than its reach,
     * which is in the line after its features. */
    uint64_t (*reach_box)(enum measure measure, const void *lines, size_t features,
                          const void *box);
    /* dots[s] = rows[s] . a line of weights */
    void (*weigh)(void *const *rows, size_t count, const void *weights, double *dots);
};

/* A small quadratic program. Its arrays are aligned, and `length` fills whole widest vectors. */
struct block_lanes {
    size_t length;
    void *gradient; /* how fast the objective rises with each variable */
    void *diagonal;
    void *rise_mask, *fall_mask; /* 0 where the variable may move that way, else masked_score() */
};

struct steepest {
    size_t rise, fall;
};

struct block_loops {
    /* row[j] = (row[j] + shift) * (x * xs[j] + y * ys[j]) */
    void (*orient)(void *row, size_t length, double shift, double x, double y, const void *xs,
                   const void *ys);
    /* gradient += step_a * row_a + step_b * row_b; then finds the best variable to raise and to
     * lower, to within 2^-12 of its gradient. If all are masked, so is the result. */
    struct steepest (*step)(const struct block_lanes *lanes, const void *row_a, double step_a,
                            const void *row_b, double step_b);
    /* The variable that gains most, to second order, by falling as much as `first` rises. */
    size_t (*opposite_partner)(const struct block_lanes *lanes, size_t first, const void *row);
    /* The same when the two may move independently. `first` itself must be masked. */
    size_t (*free_partner)(const struct block_lanes *lanes, size_t first, const void *row);
    /* gradient += the sum of steps[s] * rows[s] */
    void (*add_rows)(const struct block_lanes *lanes, const void *const *rows, const double *steps,
                     size_t count);
};

/* An upper triangular matrix R, always in double. Vectors that go with it are `stride` long. */
struct triangle {
    size_t size, stride;
    double *rows;
};

/* Many right-hand sides at once: each line holds one entry of them all. */
enum { BATCH_COLUMNS = TILE_BYTES / sizeof(double) };
typedef double batch_line[BATCH_COLUMNS];

struct factor_loops {
    /* x becomes the solution of R' y = x, or of R y = x. */
    void (*solve_transposed)(const struct triangle *factor, double *x);
    void (*solve)(const struct triangle *factor, double *x);
    /* Makes R the factor of R' R without that row and column. Each solution of R' y = b
     * becomes the solution for b without that entry. */
    void (*remove)(struct triangle *factor, size_t column, double *const *solutions,
                   size_t solution_count);
    /* solve_transposed for each column of x. It reads R once, and so is several times as fast. */
    void (*solve_batch)(const struct triangle *factor, batch_line *x);
    /* The first `count` lines of square -= x' x, for `depth` lines of x. */
    void (*subtract_gram)(batch_line *x, size_t depth, batch_line *square, size_t count);
};

/* Rows have two widest vectors to spare. */
static inline size_t triangle_stride(size_t capacity)
{
    size_t lanes = WIDEST_VECTOR / sizeof(double);
    return (capacity / lanes + 3) * lanes;
}

/* Sets the last column, once `size` counts it, and the zeros that the loops rely on. */
static inline void triangle_append(const struct triangle *factor, const double *column)
{
    size_t lanes = WIDEST_VECTOR / sizeof(double);
    size_t last = factor->size - 1;
    double *row = factor->rows + last * factor->stride;
    for (size_t j = last < lanes ? 0 : last - lanes; j <= last + lanes; j++)
        row[j] = 0;
    for (size_t i = 0; i <= last; i++) {
        factor->rows[i * factor->stride + last] = column[i];
        factor->rows[i * factor->stride + last + lanes + 1] = 0;
    }
}

/* The arithmetic is in double, whatever the table holds. `w` has a weight for each feature, and
 * then a widest vector of zeros. */
struct linear_loops {
    double (*dot)(const struct point_table *table, size_t point, const double *w);
    /* w += scale * the point */
    void (*add)(const struct point_table *table, size_t point, double scale, double *w);
    /* Asks for a point that will soon be needed. */
    void (*prefetch)(const struct point_table *table, size_t point);
    /* Writes dense points less a centre, one after the other. */
    void (*copy)(struct point_list points, const double *centre, enum precision precision,
                 void *to);
    /* dots[i] = x . y, or that less |y|^2 / 2, for each row y of entries that end at index -1.
     * x has a value at each index below `length`, and then a 0. */
    void (*dot_entries)(const double *x, uint32_t length, const struct entry *const *rows,
                        size_t count, bool less_half_square, double *dots);
};

static inline size_t weights_length(const struct point_table *table)
{
    return table->features + WIDEST_VECTOR / sizeof(double);
}

struct simd {
    const char *name;
    const struct tile_loops *tile[PRECISIONS];
    const struct block_loops *block[PRECISIONS];
    const struct panel_loops *panel[PRECISIONS];
    const struct factor_loops *factor;
    const struct linear_loops *linear[PRECISIONS];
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
static inline double masked_score(enum precision precision)
{
    return precision == SINGLE ? -1e37 : -1e307;
}

#endif
