#include "model/predict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"
#include "model/arcs.h"
#include "model/probability.h"
#include "model/sums.h"

enum { ITEMS_PER_THREAD = 8 };
enum { LINEAR_ROW_COST = 50 }; /* in kernel values */

struct job {
    csvm_context *context;
    const csvm_model *model;
    const struct prepared_support **supports; /* by member */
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
    size_t member;  /* whose sums are coming */
    double *totals; /* [row][output], over the members so far; NULL if there is only one */
    double *values; /* one row's outputs */
    double *terms, *probabilities;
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
                               arc_level(&job->model->decoder, job->predictions.coverage));
    job->predictions.arcs[2 * at] = ring->labels[arc.first];
    job->predictions.arcs[2 * at + 1] = ring->labels[arc.last];
}

/* With its probabilities and its arc, if they are wanted. */
static double label_of(const struct job *job, const struct scratch *scratch, const double *values,
                       size_t at)
{
    const struct model_decoder *decoder = &job->model->decoder;
    double *probabilities = job->predictions.probabilities
                                ? job->predictions.probabilities + at * decoder->class_count
                                : scratch->probabilities;
    double found = decoder_predict(decoder, values, scratch->terms, probabilities);
    double label = job->model->labels ? job->model->labels[(size_t)found] : found;
    if (job->predictions.arcs)
        keep_arc(job, probabilities, label, at);
    return label;
}

static void keep_direction(const struct job *job, const double *values, double label, size_t at)
{
    const csvm_model *model = job->model;
    const struct output_kind *kind = outputs_of(model->decoder.type);
    csvm_predictions to = job->predictions;
    struct plane_point point =
        kind->point ? kind->point(&model->decoder, values) : (struct plane_point){0};
    if (to.points)
        memcpy(to.points + 2 * at, &point, sizeof point);
    if (to.angles)
        to.angles[at] =
            ring_angle(&model->ring, kind->point ? place_of_direction(model->ring.size, point)
                                                 : ring_place(&model->ring, label));
}

static void decode_row(const struct scratch *scratch, const double *values, size_t at)
{
    const struct job *job = scratch->job;
    const struct model_decoder *decoder = &job->model->decoder;
    csvm_predictions to = job->predictions;
    if (to.class_scores) {
        outputs_of(decoder->type)->class_scores(decoder, values, scratch->terms);
        memcpy(to.class_scores + at * decoder->class_count, scratch->terms,
               decoder->class_count * sizeof(double));
    }
    bool needs_label = to.labels || to.angles || to.probabilities || to.arcs;
    double label = needs_label ? label_of(job, scratch, values, at) : NAN;
    if (to.labels)
        to.labels[at] = label;
    if (to.points || to.angles)
        keep_direction(job, values, label, at);
}

/* The last member's sums complete the row's mean, which is then decoded. */
static void take_sums(void *user, size_t row, const double *sums, size_t stride)
{
    const struct scratch *scratch = user;
    struct job *job = scratch->job;
    size_t at = scratch->start + row;
    size_t members = job->model->member_count;
    const double *rho = job->model->members[scratch->member].rho;
    double *values =
        job->predictions.values ? job->predictions.values + at * job->outputs : scratch->values;
    for (size_t k = 0; k < job->outputs; k++)
        values[k] = sums[k * stride] - rho[k];
    for (size_t k = 0; members > 1 && k < job->outputs; k++)
        values[k] = (scratch->totals[row * job->outputs + k] += values[k]) / (double)members;
    if (scratch->member + 1 < members)
        return;
    if (are_finite(values, job->outputs))
        decode_row(scratch, values, at);
    else
        note_overflow(job, row_at(job, at));
}

static bool open_scratch(const struct job *job, struct scratch *scratch, struct pool *pool)
{
    csvm_context *context = job->context;
    const struct model_decoder *decoder = &job->model->decoder;
    csvm_predictions to = job->predictions;
    scratch->values = pool_take(context, pool, job->outputs, sizeof(double));
    if (job->model->member_count > 1)
        scratch->totals =
            pool_take_zeroed(context, pool, job->item_rows * job->outputs, sizeof(double));
    if (to.class_scores || to.probabilities || to.arcs)
        scratch->terms = pool_take(
            context, pool, decoder_scratch(decoder, to.probabilities || to.arcs), sizeof(double));
    if (to.arcs)
        scratch->probabilities = pool_take(context, pool, decoder->class_count, sizeof(double));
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
    for (bool ok = open_scratch(job, &scratch, &pool);
         ok && scratch.member < job->model->member_count; scratch.member++) {
        const struct member *member = &job->model->members[scratch.member];
        rows.widths = member->widths;
        rows.width_count = member->width_count;
        ok = sum_rows(job->context, member, job->supports[scratch.member], &rows, take_sums,
                      &scratch);
    }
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
    if (job->predictions.points && !type_has(model->decoder.type, CSVM_IS_CIRCULAR))
        return fail(job->context, CSVM_BAD_OPTION, "only a circular type has a plane");
    if (job->predictions.probabilities && !decoder_has_probabilities(&model->decoder))
        return fail(job->context, CSVM_BAD_OPTION, "the model has no probabilities");
    if (job->predictions.arcs && !model->decoder.arc_levels)
        return fail(
            job->context, CSVM_BAD_OPTION,
            "arcs need a circular type, or one against all with a ring, trained with {b 1}");
    if (job->predictions.arcs && !(job->predictions.coverage > 0 && job->predictions.coverage < 1))
        return fail(job->context, CSVM_BAD_OPTION, "an arc's coverage must be between 0 and 1");
    if (!traits_of_kernel(&model->members->formula)->is_precomputed)
        return true;
    size_t serial = largest_serial(&model->members->centres);
    for (size_t at = 0; at < job->count; at++)
        if (!check_kernel_row(job->context, job->data, row_at(job, at), serial))
            return false;
    return true;
}

/* Prepares each member, and returns a rough time for the whole job. */
static double prepare_members(struct job *job)
{
    double nanoseconds = 0;
    for (size_t m = 0; m < job->model->member_count && context_ok(job->context); m++) {
        const struct member *member = &job->model->members[m];
        const struct prepared_support *support = job->supports[m] =
            support_for(job->context, member, job->data);
        if (!support)
            break;
        size_t values = (support->weights ? LINEAR_ROW_COST : member->centres.count) + job->outputs;
        nanoseconds +=
            layout_nanoseconds(&support->layout, 2 * (double)job->count * (double)values);
    }
    return nanoseconds;
}

static bool run_job(struct job *job)
{
    double nanoseconds = prepare_members(job);
    if (!context_ok(job->context))
        return false;
    size_t width = tile_points(job->supports[0]->points.precision);
    size_t tiles = pieces_of(job->count, width * ITEMS_PER_THREAD * parallel_threads(job->context));
    job->item_rows = smaller(width * larger(tiles, 1), MOST_SUMMED_ROWS);
    return parallel_for(job->context, pieces_of(job->count, job->item_rows), nanoseconds,
                        predict_item, job);
}

bool model_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                   const uint32_t *which, size_t count, csvm_predictions predictions)
{
    struct job job = {.context = context,
                      .model = model,
                      .supports =
                          allocate(context, model->member_count, sizeof(struct prepared_support *)),
                      .data = data,
                      .which = which,
                      .count = count,
                      .outputs = decoder_outputs(&model->decoder),
                      .predictions = predictions,
                      .first_overflow = SIZE_MAX};
    bool ok = job.supports && check_request(&job) && run_job(&job);
    free(job.supports);
    return ok &&
           (job.first_overflow == SIZE_MAX ||
            fail_at_row(context, data, job.first_overflow,
                        "the kernel overflows on this row; scale it as the training data was"));
}
