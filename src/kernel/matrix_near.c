/* The matrix of a narrow kernel, which skips the values that are negligible. See boxes.h. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/boxes.h"
#include "kernel/matrix_state.h"

enum { SOURCES_PER_BATCH = 4096, CLEARED_ROWS = 128, LOCALITY_PROBES = MOST_TILE_POINTS };
static const double BEARABLE_COST = 1.4;  /* of boxes, for the sake of the order */
static const double USUAL_IN_REACH = 0.1; /* of the values, for a guess at the time */

struct locality {
    uint32_t *order;
    /* The last targets of matrix_add, which are nearly always the next ones too. */
    uint32_t *targets;
    struct boxes boxes;
};

struct near_job {
    struct matrix *matrix;
    struct typed_matrix *typed;
    const struct boxes *boxes;
    struct sources sources;
    meeting_visitor *visit;
    struct terms terms; /* of a sum, */
    double *const *f;
    char *block; /* or else a block */
    size_t stride;
};

bool matrix_can_localise(const struct matrix *matrix, size_t count)
{
    return matrix->store->layout.kernel->reach &&
           can_be_boxed(&matrix->formula, &matrix->store->typed[SINGLE].points, count) &&
           isfinite(matrix_error(matrix, SINGLE));
}

const uint32_t *matrix_localise(struct matrix *matrix, const uint32_t *points, size_t count,
                                bool wants_order)
{
    const struct store *store = matrix->store;
    csvm_context *context = store->context;
    const struct points *table = &store->typed[SINGLE].points;
    if (!matrix_can_localise(matrix, count) ||
        !(wants_order || may_be_narrow(&matrix->formula, table, points, count)))
        return NULL;
    struct locality *locality = matrix->locality = allocate(context, 1, sizeof *locality);
    if (!locality)
        return NULL;
    locality->order = allocate(context, 2 * count, sizeof(uint32_t));
    locality->targets = locality->order ? locality->order + count : NULL;
    for (uint32_t i = 0; locality->order && i < count; i++) {
        locality->order[i] = i;
        locality->targets[i] = points[i];
    }
    if (locality->order && kd_order(context, table, locality->targets, locality->order, count) &&
        boxes_build(context, &locality->boxes, store->simd, table, locality->targets, count) &&
        boxes_cost(context, &locality->boxes, &matrix->formula, USUAL_LEAST_VALUE, 1) <
            (wants_order ? BEARABLE_COST : PAYING_COST))
        return locality->order;
    matrix_drop_locality(matrix);
    return NULL;
}

void matrix_drop_locality(struct matrix *matrix)
{
    if (!matrix->locality)
        return;
    boxes_free(&matrix->locality->boxes);
    free(matrix->locality->order);
    free(matrix->locality);
    matrix->locality = NULL;
}

static void visit_region(void *argument, size_t region)
{
    struct near_job *job = argument;
    struct worker *worker = matrix_worker(job->matrix, job->typed);
    if (worker)
        worker->workspace.computed +=
            boxes_visit(job->matrix->store->context, job->boxes, region, &job->matrix->formula,
                        &job->sources, job->visit, job);
}

static bool visit_regions(struct near_job *job)
{
    double values = USUAL_IN_REACH * (double)job->sources.count * (double)job->boxes->count;
    return parallel_for(job->matrix->store->context, job->boxes->region_count,
                        matrix_nanoseconds(job->matrix, values), visit_region, job);
}

static void add_meeting(void *argument, const struct meeting *meeting)
{
    const struct near_job *job = argument;
    const struct terms *terms = &job->terms;
    double weights[2][MOST_TILE_POINTS];
    double sums[2][MOST_TILE_POINTS];
    for (size_t k = 0; k < terms->outputs; k++) {
        memset(sums[k], 0, sizeof sums[k]);
        for (size_t s = 0; s < meeting->count; s++)
            weights[k][s] = terms->weights[k][terms->first + meeting->sources[s]];
    }
    job->boxes->loops->combine(meeting->rows, meeting->count, terms->outputs,
                               (const double *[]){weights[0], weights[1]},
                               (double *[]){sums[0], sums[1]});
    for (size_t k = 0; k < terms->outputs; k++)
        for (size_t t = 0; t < meeting->targets; t++)
            job->f[k][meeting->first_target + t] += sums[k][t];
}

/* A term may be left out where it is below `least_term`, so a small weight does not reach far. */
static bool add_batch(struct near_job *job, double least_term)
{
    const struct terms *terms = &job->terms;
    struct pool pool = {0};
    bool ok =
        sources_open(job->matrix->store->context, &pool, job->boxes, terms->count, &job->sources);
    for (size_t s = 0; ok && s < terms->count; s++) {
        double weight = fmax(fabs(terms->weights[0][terms->first + s]),
                             fabs(terms->weights[terms->outputs - 1][terms->first + s]));
        sources_add(&job->sources, &job->typed->points, terms->which[s],
                    kernel_reach(&job->matrix->formula, least_term / weight));
    }
    ok = ok && visit_regions(job);
    pool_free(&pool);
    return ok;
}

static bool box_targets(struct matrix *matrix, const struct points *points, const uint32_t *targets,
                        size_t count)
{
    struct locality *locality = matrix->locality;
    if (locality->boxes.points == points && locality->boxes.count == count &&
        memcmp(locality->targets, targets, count * sizeof *targets) == 0)
        return true;
    boxes_free(&locality->boxes);
    memcpy(locality->targets, targets, count * sizeof *targets);
    return boxes_build(matrix->store->context, &locality->boxes, matrix->store->simd, points,
                       locality->targets, count);
}

bool add_near(struct matrix *matrix, enum precision precision, const struct terms *terms,
              const uint32_t *targets, size_t count, double *const *f)
{
    struct near_job job = {matrix,
                           &matrix->store->typed[precision],
                           &matrix->locality->boxes,
                           .visit = add_meeting,
                           .terms = *terms,
                           .f = f};
    bool ok = box_targets(matrix, &job.typed->points, targets, count);
    for (size_t first = 0; ok && first < terms->count; first += SOURCES_PER_BATCH) {
        job.terms.which = terms->which + first;
        job.terms.first = terms->first + first;
        job.terms.count = smaller(SOURCES_PER_BATCH, terms->count - first);
        ok = add_batch(&job, matrix->negligible / (double)terms->count);
    }
    return ok;
}

static void copy_meeting(void *argument, const struct meeting *meeting)
{
    const struct near_job *job = argument;
    char *column = job->block + meeting->first_target * real_size(job->typed->points.precision);
    for (size_t s = 0; s < meeting->count; s++)
        memcpy(column + meeting->sources[s] * job->stride, meeting->rows[s], TILE_BYTES);
}

static void clear_rows(void *argument, size_t item)
{
    const struct near_job *job = argument;
    size_t first = item * CLEARED_ROWS;
    memset(job->block + first * job->stride, 0,
           smaller(CLEARED_ROWS, job->boxes->count - first) * job->stride);
}

/* What is left out is well below the rounding of the diagonal. */
bool block_near(struct matrix *matrix, enum precision precision, const uint32_t *points,
                size_t count, void *block, size_t stride)
{
    csvm_context *context = matrix->store->context;
    struct boxes boxes;
    struct pool pool = {0};
    struct near_job job = {matrix,         &matrix->store->typed[precision],
                           &boxes,         .visit = copy_meeting,
                           .block = block, .stride = stride};
    double reach =
        kernel_reach(&matrix->formula, (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON) / 16);
    bool ok =
        boxes_build(context, &boxes, matrix->store->simd, &job.typed->points, points, count) &&
        sources_open(context, &pool, &boxes, count, &job.sources);
    for (size_t s = 0; ok && s < count; s++)
        sources_add(&job.sources, &job.typed->points, points[s], reach);
    ok = ok &&
         parallel_for(context, pieces_of(count, CLEARED_ROWS), (double)(count * stride) / 32,
                      clear_rows, &job) &&
         visit_regions(&job);
    pool_free(&pool);
    boxes_free(&boxes);
    return ok;
}

/* Each narrow kernel's square is the same kernel with twice the gamma. */
double matrix_local_fraction(const struct matrix *matrix, const struct terms *squares)
{
    struct matrix squared = {matrix->store, matrix->formula};
    squared.formula.gamma *= 2;
    uint32_t probes[LOCALITY_PROBES];
    double sums[LOCALITY_PROBES] = {0};
    for (size_t i = 0; i < LOCALITY_PROBES; i++)
        probes[i] = squares->which[i * squares->count / LOCALITY_PROBES];
    matrix_add(&squared, SINGLE, squares, probes, LOCALITY_PROBES, (double *[]){sums});
    double largest = 0;
    double total = 0;
    for (size_t i = 0; i < LOCALITY_PROBES; i++)
        largest = fmax(largest, sums[i]);
    for (size_t s = 0; s < squares->count; s++) {
        largest = fmax(largest, squares->weights[0][squares->first + s]);
        total += squares->weights[0][squares->first + s];
    }
    return fmin(largest / total, 1);
}
