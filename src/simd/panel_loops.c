/* Products and triangular solves on panels. See panel.h for the contracts. */
#include "simd/panel.h"

#include <math.h>

#include "base/memory.h"
#include "simd/vector.h"

enum {
    LINE = TILE_BYTES / sizeof(real),
    STRIP_VECTORS = STRIP_COLUMNS / LANES,
    /* A patch of sums stays in registers. */
    PATCH_ROWS = 6,
    PATCH_VECTORS = VECTOR_BYTES == 64 ? 4 : 2,
    STRIP_ROWS = 8 / STRIP_VECTORS,
    MOST_ROWS_OR_VECTORS = 8,
    DEPTH_IN_CACHE = 128 /* lines that stay in the first-level cache */
};

/* The steps, in values, between the entries of a matrix along its two sides. */
struct steps {
    size_t row, depth;
};

/* to[r] -= the sum over k of a(r, k) from[k], where lines of `from` and `to` are `width` long. */
INLINE void subtract_patch(const real *a, struct steps steps, const real *from, size_t depth,
                           real *to, size_t width, size_t rows, size_t vectors)
{
    vector sums[MOST_ROWS_OR_VECTORS][MOST_ROWS_OR_VECTORS];
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            sums[r][v] = splat(0);
            __builtin_prefetch(to + r * width + v * LANES, 1);
        }
    }
    for (size_t k = 0; k < depth; k++) {
        UNROLLED
        for (size_t r = 0; r < rows; r++) {
            UNROLLED
            for (size_t v = 0; v < vectors; v++)
                sums[r][v] +=
                    a[r * steps.row + k * steps.depth] * load(from + k * width + v * LANES);
        }
    }
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            store(to + r * width + v * LANES, load(to + r * width + v * LANES) - sums[r][v]);
    }
}

static void subtract_product(const void *a, const void *b, size_t depth, void *square)
{
    const struct steps down = {1, LINE};
    for (size_t k = 0; k < depth; k += DEPTH_IN_CACHE) {
        size_t some = smaller(DEPTH_IN_CACHE, depth - k);
        const real *left = (const real *)a + k * LINE;
        for (size_t lane = 0; lane < LINE; lane += (size_t)PATCH_VECTORS * LANES) {
            const real *right = (const real *)b + k * LINE + lane;
            real *to = (real *)square + lane;
            size_t row = 0;
            for (; row + PATCH_ROWS <= LINE; row += PATCH_ROWS)
                subtract_patch(left + row, down, right, some, to + row * LINE, LINE, PATCH_ROWS,
                               PATCH_VECTORS);
            subtract_patch(left + row, down, right, some, to + row * LINE, LINE, LINE % PATCH_ROWS,
                           PATCH_VECTORS);
        }
    }
}

INLINE void scale_line(real *line, size_t width, real factor)
{
    for (size_t j = 0; j < width; j += LANES)
        store(line + j, load(line + j) * factor);
}

/* Takes the lines above out of one line, by that line's column of U. */
INLINE void eliminate(const real *u, size_t row, real *lines, size_t width)
{
    size_t vectors = smaller(width / LANES, MOST_ROWS_OR_VECTORS);
    for (size_t lane = 0; lane < width; lane += vectors * LANES)
        subtract_patch(u + row, (struct steps){1, LINE}, lines + lane, row,
                       lines + row * width + lane, width, 1, vectors);
}

static bool factor(void *square)
{
    real *u = square;
    for (size_t row = 0; row < LINE; row++) {
        real *line = u + row * LINE;
        eliminate(u, row, u, LINE);
        if (!(line[row] > 0 && line[row] < INFINITY))
            return false;
        memset(line, 0, row * sizeof *line);
        scale_line(line, LINE, (real)(1 / sqrt((double)line[row])));
    }
    return true;
}

INLINE void substitute(const real *u, real *lines, size_t width)
{
    for (size_t row = 0; row < LINE; row++) {
        eliminate(u, row, lines, width);
        scale_line(lines + row * width, width, 1 / u[row * LINE + row]);
    }
}

static void divide(const void *u, void *square)
{
    substitute(u, square, LINE);
}

static void solve_forward(const void *u, void *strip)
{
    substitute(u, strip, STRIP_COLUMNS);
}

static void solve_backward(const void *u, void *strip)
{
    for (size_t row = LINE; row-- > 0;) {
        const real *diagonal = (const real *)u + row * LINE + row;
        real *line = (real *)strip + row * STRIP_COLUMNS;
        subtract_patch(diagonal + 1, (struct steps){LINE, 1}, line + STRIP_COLUMNS, LINE - 1 - row,
                       line, STRIP_COLUMNS, 1, STRIP_VECTORS);
        scale_line(line, STRIP_COLUMNS, 1 / *diagonal);
    }
}

static void subtract_forward(const void *a, const void *from, size_t depth, void *to)
{
    for (size_t k = 0; k < depth; k += DEPTH_IN_CACHE)
        for (size_t row = 0; row < LINE; row += STRIP_ROWS)
            subtract_patch((const real *)a + k * LINE + row, (struct steps){1, LINE},
                           (const real *)from + k * STRIP_COLUMNS,
                           smaller(DEPTH_IN_CACHE, depth - k), (real *)to + row * STRIP_COLUMNS,
                           STRIP_COLUMNS, STRIP_ROWS, STRIP_VECTORS);
}

static void subtract_backward(const void *a, const void *from, size_t depth, void *to)
{
    for (size_t row = 0; row < depth; row += STRIP_ROWS)
        subtract_patch((const real *)a + row * LINE, (struct steps){LINE, 1}, from, LINE,
                       (real *)to + row * STRIP_COLUMNS, STRIP_COLUMNS, STRIP_ROWS, STRIP_VECTORS);
}

static void divide_by_distances(void *values, const void *squares, size_t depth)
{
    for (size_t at = 0; at < depth * LINE; at += LANES) {
        vector square = load((const real *)squares + at);
        vector ratio = load((real *)values + at) / square_root(square);
        store((real *)values + at, (vector)((vector_bits)ratio & (vector_bits)(square > 0)));
    }
}

const struct panel_loops VARIANT(panel_loops) = {
    subtract_product,  factor,        divide,         subtract_forward,
    subtract_backward, solve_forward, solve_backward, divide_by_distances};
