/* The right-looking method, a band of rows at a time: finish the band in every panel, and then take
 * its product with itself out of all that lies below. */
#include "squares/cholesky.h"

#include <math.h>

#include "base/parallel.h"

enum { BAND_LINES = 256, PANELS_PER_ITEM = 2 };

struct band {
    const struct cholesky *matrix;
    size_t first, end; /* its squares */
};

bool cholesky_open(csvm_context *context, struct pool *pool, struct cholesky *matrix,
                   const struct simd *simd, enum precision precision, size_t rows)
{
    size_t width = tile_points(precision);
    size_t panels = pieces_of(rows, width);
    *matrix =
        (struct cholesky){simd->panel[precision], precision, width, panels,
                          pool_take(context, pool, panels * (panels + 1) / 2 * width, TILE_BYTES)};
    return matrix->lines != NULL;
}

static void *square_at(const struct cholesky *matrix, size_t row, size_t panel)
{
    return cholesky_line(matrix, panel, row * matrix->width);
}

/* Takes the band's squares above `end` out of one square. */
static void update_square(const struct band *band, size_t end, size_t row, size_t panel)
{
    const struct cholesky *matrix = band->matrix;
    matrix->loops->subtract_product(
        square_at(matrix, band->first, row), square_at(matrix, band->first, panel),
        (end - band->first) * matrix->width, square_at(matrix, row, panel));
}

static void finish_above_diagonal(const struct band *band, size_t panel)
{
    const struct cholesky *matrix = band->matrix;
    for (size_t row = band->first; row < smaller(band->end, panel); row++) {
        update_square(band, row, row, panel);
        matrix->loops->divide(square_at(matrix, row, row), square_at(matrix, row, panel));
    }
}

static bool finish_corner(const struct band *band)
{
    for (size_t panel = band->first; panel < band->end; panel++) {
        finish_above_diagonal(band, panel);
        update_square(band, panel, panel, panel);
        if (!band->matrix->loops->factor(square_at(band->matrix, panel, panel)))
            return false;
    }
    return true;
}

static void finish_item(void *job, size_t item)
{
    const struct band *band = job;
    finish_above_diagonal(band, band->end + item);
}

/* The tallest panels come first. Those of one item share each square of the band as it is read. */
static void update_item(void *job, size_t item)
{
    const struct band *band = job;
    size_t end = band->matrix->panels - item * PANELS_PER_ITEM;
    size_t first = end - smaller(PANELS_PER_ITEM, end - band->end);
    for (size_t row = band->end; row < end; row++)
        for (size_t panel = larger(first, row); panel < end; panel++)
            update_square(band, band->end, row, panel);
}

bool cholesky_factor(csvm_context *context, struct cholesky *matrix, double share)
{
    size_t panels = matrix->panels;
    size_t step = BAND_LINES / matrix->width;
    for (size_t first = 0; first < panels; first += step) {
        struct band band = {matrix, first, smaller(first + step, panels)};
        size_t left = panels - band.end;
        double rows = (double)(left * matrix->width);
        double gained =
            (pow((double)(panels - first), 3) - pow((double)left, 3)) / pow((double)panels, 3);
        if (!finish_corner(&band) || !parallel_for(context, left, 500 * rows, finish_item, &band) ||
            !parallel_for(context, pieces_of(left, PANELS_PER_ITEM), 2 * rows * rows, update_item,
                          &band) ||
            !context_advance(context, share * gained))
            return false;
    }
    return true;
}

void cholesky_solve(const struct cholesky *matrix, void *strip)
{
    size_t bytes = matrix->width * STRIP_COLUMNS * real_size(matrix->precision);
    for (size_t panel = 0; panel < matrix->panels; panel++) {
        char *part = (char *)strip + panel * bytes;
        matrix->loops->subtract_forward(square_at(matrix, 0, panel), strip, panel * matrix->width,
                                        part);
        matrix->loops->solve_forward(square_at(matrix, panel, panel), part);
    }
    for (size_t panel = matrix->panels; panel-- > 0;) {
        char *part = (char *)strip + panel * bytes;
        matrix->loops->solve_backward(square_at(matrix, panel, panel), part);
        matrix->loops->subtract_backward(square_at(matrix, 0, panel), part, panel * matrix->width,
                                         strip);
    }
}
