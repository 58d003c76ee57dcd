/* The system is factorised in single precision if that can work. Residuals in double then refine
 * the solution for as long as it is too rough. */
#include "squares/ridge.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/workspace.h"

enum { MOST_REFINEMENTS = 12, TILES_PER_ITEM = 2 };

/* Rounding disturbs the matrix by about this many times the error of a value times the root of its
 * rows, and the ridge must outweigh that. */
static const double DISTURBANCE = 8;

struct system {
    struct ridge *ridge;
    const struct points *points;
    double cost;
};

struct summing {
    struct ridge *ridge;
    const struct points *sources, *targets;
    const char *strips; /* of the coefficients, one after another */
    double *sums;       /* [target][column] */
};

const struct points *ridge_points(struct ridge *ridge, struct ridge_rows *rows,
                                  enum precision precision)
{
    struct points *points = &rows->points[precision];
    if (!points->layout)
        points_build(ridge->context, points, &ridge->layout, precision, &rows->view);
    return context_ok(ridge->context) ? points : NULL;
}

static void find_means(struct ridge *ridge)
{
    const struct view *rows = &ridge->rows.view;
    double total = 0;
    for (size_t i = 0; i < rows->count; i++) {
        double weight = target_weight(ridge->targets, rows, i);
        total += weight;
        for (size_t k = 0; k < ridge->targets.columns; k++)
            ridge->means[k] += weight * targets_of(ridge->targets, rows, i)[k];
    }
    for (size_t k = 0; total > 0 && k < ridge->targets.columns; k++)
        ridge->means[k] /= total;
}

bool ridge_open(csvm_context *context, struct ridge *ridge, csvm_kernel kind, struct view rows,
                struct view probes, struct targets targets)
{
    *ridge =
        (struct ridge){context, simd_chosen(context), targets, .rows = {rows}, .probes = {probes}};
    struct pool *pool = &ridge->storage;
    ridge->every_row = pool_take(context, pool, rows.count, sizeof *ridge->every_row);
    ridge->coefficients = pool_take(context, pool, rows.count * targets.columns, sizeof(double));
    ridge->means = pool_take_zeroed(context, pool, targets.columns, sizeof(double));
    if (!context_ok(context))
        return false;
    for (uint32_t i = 0; i < rows.count; i++)
        ridge->every_row[i] = i;
    find_means(ridge);
    return layout_fit(context, &ridge->layout, kind, &rows);
}

void ridge_close(struct ridge *ridge)
{
    for (size_t precision = 0; precision < PRECISIONS; precision++) {
        points_free(&ridge->rows.points[precision]);
        points_free(&ridge->probes.points[precision]);
    }
    layout_free(&ridge->layout);
    pool_free(&ridge->factor_storage);
    pool_free(&ridge->storage);
}

static double ridge_of(const struct system *system, size_t row)
{
    return 1 /
           (system->cost * target_weight(system->ridge->targets, &system->ridge->rows.view, row));
}

/* Past the last row, the matrix goes on as the identity. */
static void finish_panel(const struct system *system, size_t panel)
{
    const struct cholesky *factor = &system->ridge->factor;
    size_t first = panel * factor->width;
    size_t used = smaller(factor->width, system->points->count - first);
    size_t size = real_size(factor->precision);
    for (size_t row = 0; used < factor->width && row < first + factor->width; row++) {
        size_t kept = row < first + used ? used * size : 0;
        memset((char *)cholesky_line(factor, panel, row) + kept, 0, TILE_BYTES - kept);
    }
    for (size_t t = 0; t < factor->width; t++) {
        void *line = cholesky_line(factor, panel, first + t);
        double value = real_at(factor->precision, line, t);
        double least = DISTURBANCE * DBL_EPSILON * (double)system->points->count * value;
        set_real(factor->precision, line, t,
                 t < used ? value + fmax(ridge_of(system, first + t), least) : 1);
    }
}

static void fill_panel(void *job, size_t item)
{
    const struct system *system = job;
    const struct ridge *ridge = system->ridge;
    size_t panel = ridge->factor.panels - 1 - item;
    size_t first = panel * ridge->factor.width;
    size_t end = smaller(first + ridge->factor.width, system->points->count);
    struct workspace workspace;
    if (workspace_open(ridge->context, &workspace, ridge->simd, system->points)) {
        workspace.formula = ridge->formula;
        workspace_load_run(&workspace, first, end - first);
        for (size_t row = 0; row < end; row += CHUNK_SOURCES) {
            void *lines[CHUNK_SOURCES];
            size_t count = smaller(CHUNK_SOURCES, end - row);
            for (size_t s = 0; s < count; s++)
                lines[s] = cholesky_line(&ridge->factor, panel, row + s);
            workspace_values(&workspace, system->points, ridge->every_row + row, count, lines);
        }
        finish_panel(system, panel);
    }
    workspace_close(&workspace);
}

static bool factorise(struct system *system, enum precision precision, double share)
{
    struct ridge *ridge = system->ridge;
    double count = (double)ridge->rows.view.count;
    if (!ridge->factor.lines || ridge->factor.precision != precision) {
        pool_free(&ridge->factor_storage);
        cholesky_open(ridge->context, &ridge->factor_storage, &ridge->factor, ridge->simd,
                      precision, ridge->rows.view.count);
    }
    return (system->points = ridge_points(ridge, &ridge->rows, precision)) &&
           parallel_for(ridge->context, ridge->factor.panels,
                        layout_nanoseconds(&ridge->layout, count * count / 2), fill_panel,
                        system) &&
           cholesky_factor(ridge->context, &ridge->factor, share);
}

/* Columns `first` on of a matrix by rows, filled up with zeros to `lines` lines. */
static void fill_strip(const struct ridge *ridge, const double *values, size_t first,
                       enum precision precision, size_t lines, void *strip)
{
    size_t columns = ridge->targets.columns;
    memset(strip, 0, lines * STRIP_COLUMNS * real_size(precision));
    for (size_t i = 0; i < ridge->rows.view.count; i++)
        for (size_t k = first; k < smaller(first + STRIP_COLUMNS, columns); k++)
            set_real(precision, strip, i * STRIP_COLUMNS + k - first, values[i * columns + k]);
}

/* Adds the factor's solution for the residuals to the coefficients. */
static void correct(struct ridge *ridge, const double *residuals, void *strip)
{
    const struct cholesky *factor = &ridge->factor;
    size_t columns = ridge->targets.columns;
    for (size_t first = 0; first < columns; first += STRIP_COLUMNS) {
        fill_strip(ridge, residuals, first, factor->precision, factor->panels * factor->width,
                   strip);
        cholesky_solve(factor, strip);
        for (size_t i = 0; i < ridge->rows.view.count; i++)
            for (size_t k = first; k < smaller(first + STRIP_COLUMNS, columns); k++)
                ridge->coefficients[i * columns + k] +=
                    real_at(factor->precision, strip, i * STRIP_COLUMNS + k - first);
    }
}

/* `negated` has room for a square's worth of lines of each strip. */
static void sum_tile(const struct summing *summing, struct workspace *workspace, size_t first,
                     char *negated)
{
    const struct ridge *ridge = summing->ridge;
    enum precision precision = summing->sources->precision;
    size_t columns = ridge->targets.columns;
    size_t width = tile_points(precision);
    size_t line_bytes = STRIP_COLUMNS * real_size(precision);
    size_t sources = summing->sources->count;
    size_t count = smaller(width, summing->targets->count - first);
    workspace_load_run(workspace, first, count);
    memset(negated, 0, pieces_of(columns, STRIP_COLUMNS) * width * line_bytes);
    for (size_t row = 0; row < sources; row += CHUNK_SOURCES) {
        size_t some = smaller(CHUNK_SOURCES, sources - row);
        workspace_values(workspace, summing->sources, ridge->every_row + row, some,
                         workspace->chunk);
        for (size_t strip = 0; strip * STRIP_COLUMNS < columns; strip++)
            ridge->simd->panel[precision]->subtract_forward(
                workspace->chunk[0], summing->strips + (strip * sources + row) * line_bytes, some,
                negated + strip * width * line_bytes);
    }
    for (size_t t = 0; t < count; t++)
        for (size_t k = 0; k < columns; k++)
            summing->sums[(first + t) * columns + k] =
                ridge->means[k] -
                real_at(precision, negated,
                        (k / STRIP_COLUMNS * width + t) * STRIP_COLUMNS + k % STRIP_COLUMNS);
}

static void sum_item(void *job, size_t item)
{
    const struct summing *summing = job;
    const struct ridge *ridge = summing->ridge;
    size_t width = tile_points(summing->sources->precision);
    size_t end = smaller((item + 1) * TILES_PER_ITEM * width, summing->targets->count);
    struct workspace workspace;
    workspace_open(ridge->context, &workspace, ridge->simd, summing->targets);
    workspace.formula = ridge->formula;
    char *negated = pool_take(ridge->context, &workspace.storage,
                              ridge->targets.columns + STRIP_COLUMNS, TILE_BYTES);
    for (size_t first = item * TILES_PER_ITEM * width; first < end && context_ok(ridge->context);
         first += width)
        sum_tile(summing, &workspace, first, negated);
    workspace_close(&workspace);
}

/* The fitted function at some rows. */
static bool evaluate(struct ridge *ridge, struct ridge_rows *at, double *sums)
{
    enum precision precision = ridge->precision;
    size_t count = ridge->rows.view.count;
    size_t strip_bytes = count * STRIP_COLUMNS * real_size(precision);
    struct pool pool = {0};
    char *strips = pool_take(ridge->context, &pool,
                             pieces_of(ridge->targets.columns, STRIP_COLUMNS), strip_bytes);
    struct summing summing = {ridge, ridge_points(ridge, &ridge->rows, precision),
                              ridge_points(ridge, at, precision), strips, sums};
    for (size_t first = 0; strips && first < ridge->targets.columns; first += STRIP_COLUMNS)
        fill_strip(ridge, ridge->coefficients, first, precision, count,
                   strips + first / STRIP_COLUMNS * strip_bytes);
    bool ok =
        context_ok(ridge->context) &&
        parallel_for(ridge->context,
                     pieces_of(at->view.count, TILES_PER_ITEM * tile_points(precision)),
                     layout_nanoseconds(&ridge->layout, 2 * (double)count * (double)at->view.count),
                     sum_item, &summing);
    pool_free(&pool);
    return ok;
}

bool ridge_predict(struct ridge *ridge, double *outputs)
{
    return evaluate(ridge, &ridge->probes, outputs);
}

/* Turns the fitted values into residuals of the system, and returns the largest. */
static double find_residuals(const struct system *system, double *fitted)
{
    const struct ridge *ridge = system->ridge;
    size_t columns = ridge->targets.columns;
    double largest = 0;
    for (size_t i = 0; i < ridge->rows.view.count; i++) {
        const double *targets = targets_of(ridge->targets, &ridge->rows.view, i);
        for (size_t k = 0, at = i * columns; k < columns; k++, at++) {
            fitted[at] = targets[k] - fitted[at] - ridge_of(system, i) * ridge->coefficients[at];
            largest = fabs(fitted[at]) <= largest ? largest : fabs(fitted[at]);
        }
    }
    return largest;
}

static double single_error(const struct ridge *ridge)
{
    return kernel_error(&ridge->formula, SINGLE, ridge->rows.points[SINGLE].largest_norm,
                        ridge->layout.cost);
}

/* The errors of different kernel values add in squares. */
static double likely_residual(const struct ridge *ridge)
{
    size_t count = ridge->rows.view.count * ridge->targets.columns;
    double squares = 0;
    for (size_t at = 0; at < count; at++)
        squares += ridge->coefficients[at] * ridge->coefficients[at];
    return single_error(ridge) * sqrt(squares / (double)ridge->targets.columns);
}

/* False unless the residuals come down to `accuracy`. */
static bool refine(const struct system *system, double accuracy, double *residuals, void *strip)
{
    struct ridge *ridge = system->ridge;
    ridge->precision = DOUBLE;
    double last = 1;
    for (size_t round = 0; round < MOST_REFINEMENTS && evaluate(ridge, &ridge->rows, residuals);
         round++) {
        double largest = find_residuals(system, residuals);
        if (!(largest < last / 2))
            return false;
        correct(ridge, residuals, strip);
        if (largest * (largest / last) < accuracy) /* each round gains about the same factor */
            return true;
        last = largest;
    }
    return false;
}

static bool solve_in(struct system *system, enum precision precision, double accuracy, double share)
{
    struct ridge *ridge = system->ridge;
    size_t count = ridge->rows.view.count * ridge->targets.columns;
    struct pool pool = {0};
    double *residuals = pool_take(ridge->context, &pool, count, sizeof *residuals);
    void *strip = pool_take(ridge->context, &pool, ridge->rows.view.count + MOST_TILE_POINTS,
                            STRIP_COLUMNS * sizeof(double));
    bool is_solved = residuals && strip && factorise(system, precision, share);
    if (is_solved) {
        for (size_t at = 0; at < count; at++) {
            ridge->coefficients[at] = 0;
            residuals[at] = ridge->means[at % ridge->targets.columns];
        }
        find_residuals(system, residuals);
        correct(ridge, residuals, strip);
        ridge->precision = precision;
        is_solved = precision == DOUBLE || likely_residual(ridge) < accuracy ||
                    refine(system, accuracy, residuals, strip);
    }
    pool_free(&pool);
    return is_solved;
}

static bool may_work_in_single(struct system *system)
{
    struct ridge *ridge = system->ridge;
    size_t count = ridge->rows.view.count;
    double least_ridge = INFINITY;
    for (size_t i = 0; i < count; i++)
        least_ridge = fmin(least_ridge, ridge_of(system, i));
    return !ridge->layout.kernel->is_linear && ridge_points(ridge, &ridge->rows, SINGLE) &&
           DISTURBANCE * single_error(ridge) * sqrt((double)count) < least_ridge;
}

bool ridge_solve(struct ridge *ridge, struct kernel_formula formula, double cost, double accuracy,
                 double share)
{
    struct system system = {ridge, NULL, cost};
    ridge->formula = formula;
    bool tries_single = may_work_in_single(&system);
    return (tries_single && solve_in(&system, SINGLE, accuracy, share)) ||
           (context_ok(ridge->context) &&
            solve_in(&system, DOUBLE, accuracy, tries_single ? 0 : share));
}
