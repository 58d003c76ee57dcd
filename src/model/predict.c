#include "model/predict.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"
#include "model/arcs.h"
#include "model/probability.h"
#include "model/softmax.h"
#include "model/sums.h"

enum { ITEMS_PER_THREAD = 8 };
enum { LINEAR_ROW_COST = 50 }; /* in kernel values */

struct job {
    csvm_context *context;
    const csvm_model *model;
    const struct prepared_support *support;
    const csvm_data *data;
    const uint32_t *which;
    size_t count, item_rows;
    size_t outputs;
    csvm_predictions predictions;
    atomic_size_t first_overflow; /* a row of the data, or SIZE_MAX */
};

/* What one item of the job works in. */
struct scratch {
    struct job *job;
    size_t start;   /* the position of its first row */
    double *values; /* one row's outputs */
    double *coupling, *probabilities, *terms;
};

static size_t row_at(const struct job *job, size_t position)
{
    return job->which ? job->which[position] : position;
}

static void note_overflow(struct job *job, size_t row)
{
    size_t first = job->first_overflow;
    while (row < first && !atomic_compare_exchange_weak(&job->first_overflow, &first, row))
        continue;
}

static void keep_arc(const struct job *job, const double *probabilities, double label, size_t at)
{
    const csvm_ring *ring = &job->model->ring;
    struct arc arc = arc_up_to(job->model, probabilities, ring_place(ring, label),
                               arc_level(&job->model->decision, job->predictions.coverage));
    job->predictions.arcs[2 * at] = ring->labels[arc.first];
    job->predictions.arcs[2 * at + 1] = ring->labels[arc.last];
}

/* With its probabilities and its arc, if they are wanted. */
static double label_of(const struct job *job, const struct scratch *scratch, const double *values,
                       size_t at)
{
    const struct decision *decision = &job->model->decision;
    double *probabilities = job->predictions.probabilities
                                ? job->predictions.probabilities + at * decision->class_count
                                : scratch->probabilities;
    size_t predicted =
        probabilities ? decision_probabilities(decision, values, scratch->coupling, probabilities)
                      : decision_class(decision, values);
    double label =
        job->model->labels ? job->model->labels[predicted] : decision_classless(decision, values);
    if (job->predictions.arcs)
        keep_arc(job, probabilities, label, at);
    return label;
}

static void keep_class_scores(const struct job *job, const struct scratch *scratch,
                              const double *values, size_t at)
{
    const struct decision *decision = &job->model->decision;
    double *scores = job->predictions.class_scores + at * decision->class_count;
    if (outputs_of(decision->type) == PAIRS) {
        decision_vote_scores(decision, values, scratch->terms, scores);
    } else {
        softmax_terms(decision, values, scratch->terms);
        memcpy(scores, scratch->terms, decision->class_count * sizeof *scores);
    }
}

static void decode_row(void *user, size_t row, const double *sums, size_t stride)
{
    const struct scratch *scratch = user;
    struct job *job = scratch->job;
    size_t at = scratch->start + row;
    const csvm_model *model = job->model;
    csvm_predictions to = job->predictions;
    double *values = to.values ? to.values + at * job->outputs : scratch->values;
    bool finite = true;
    for (size_t k = 0; k < job->outputs; k++) {
        values[k] = sums[k * stride] - model->decision.rho[k];
        finite &= fabs(values[k]) < INFINITY;
    }
    if (!finite) {
        note_overflow(job, row_at(job, at));
        return;
    }
    if (to.class_scores)
        keep_class_scores(job, scratch, values, at);
    bool needs_label = to.labels || to.angles || to.probabilities || to.arcs;
    double label = needs_label ? label_of(job, scratch, values, at) : NAN;
    if (to.labels)
        to.labels[at] = label;
    if (to.points)
        memcpy(to.points + 2 * at, (struct plane_point[]){decision_point(&model->decision, values)},
               sizeof(struct plane_point));
    if (to.angles)
        to.angles[at] = ring_angle(&model->ring, type_has(model->decision.type, CSVM_IS_CIRCULAR)
                                                     ? decision_place(&model->decision, values)
                                                     : ring_place(&model->ring, label));
}

static bool open_scratch(const struct job *job, struct scratch *scratch, struct pool *pool)
{
    csvm_context *context = job->context;
    scratch->values = pool_take(context, pool, job->outputs, sizeof(double));
    if (job->predictions.class_scores)
        scratch->terms = pool_take(
            context, pool, SOFTMAX_PARAMETERS * job->model->decision.class_count, sizeof(double));
    if (job->predictions.arcs)
        scratch->probabilities =
            pool_take(context, pool, job->model->decision.class_count, sizeof(double));
    if (job->predictions.probabilities || job->predictions.arcs)
        scratch->coupling =
            pool_take(context, pool, probability_scratch(&job->model->decision), sizeof(double));
    return context_ok(context);
}

static void predict_item(void *argument, size_t item)
{
    struct job *job = argument;
    size_t start = item * job->item_rows;
    size_t count = smaller(job->item_rows, job->count - start);
    struct view rows =
        view_slice(view_select(data_view(job->data), job->which, job->count), start, count);
    rows.transform = job->model->transform;
    struct scratch scratch = {job, start};
    struct pool pool = {0};
    if (open_scratch(job, &scratch, &pool))
        sum_rows(job->context, job->model, job->support, &rows, decode_row, &scratch);
    pool_free(&pool);
}

static bool check_request(const struct job *job)
{
    const csvm_model *model = job->model;
    if (job->predictions.angles && model->ring.size == 0)
        return fail(job->context, CSVM_BAD_OPTION,
                    "the model has no ring, so it predicts no angles");
    if (job->predictions.class_scores && !model->labels)
        return fail(job->context, CSVM_BAD_OPTION, "the model has no classes to score");
    if (job->predictions.points && !type_has(model->decision.type, CSVM_IS_CIRCULAR))
        return fail(job->context, CSVM_BAD_OPTION, "only a circular type has a plane");
    if (job->predictions.probabilities && !decision_has_probabilities(&model->decision))
        return fail(job->context, CSVM_BAD_OPTION, "the model has no probabilities");
    if (job->predictions.arcs && !model->decision.arc_levels)
        return fail(job->context, CSVM_BAD_OPTION,
                    "arcs need a model of types 5 to 9, with a ring, that was trained with -b 1");
    if (job->predictions.arcs && !(job->predictions.coverage > 0 && job->predictions.coverage < 1))
        return fail(job->context, CSVM_BAD_OPTION, "an arc's coverage must be between 0 and 1");
    if (!traits_of_kernel(&model->formula)->is_precomputed)
        return true;
    size_t serial = largest_serial(&model->support);
    for (size_t at = 0; at < job->count; at++)
        if (!check_kernel_row(job->context, job->data, row_at(job, at), serial))
            return false;
    return true;
}

bool model_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                   const uint32_t *which, size_t count, csvm_predictions predictions)
{
    const struct decision *decision = &model->decision;
    struct job job = {.context = context,
                      .model = model,
                      .support = support_for(context, model, data),
                      .data = data,
                      .which = which,
                      .count = count,
                      .outputs = output_count(decision->type, decision->class_count),
                      .predictions = predictions,
                      .first_overflow = SIZE_MAX};
    if (!job.support || !check_request(&job))
        return false;
    size_t width = tile_points(job.support->points.precision);
    size_t tiles = pieces_of(count, width * ITEMS_PER_THREAD * parallel_threads(context));
    job.item_rows = smaller(width * larger(tiles, 1), MOST_SUMMED_ROWS);
    double values =
        (double)count *
        (double)((job.support->weights ? LINEAR_ROW_COST : decision->support_count) + job.outputs);
    if (!parallel_for(context, pieces_of(count, job.item_rows),
                      layout_nanoseconds(&job.support->layout, 2 * values), predict_item, &job))
        return false;
    return job.first_overflow == SIZE_MAX ||
           fail_at_row(context, data, job.first_overflow,
                       "the kernel overflows on this row; scale it as the training data was");
}
