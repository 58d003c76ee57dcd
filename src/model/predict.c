#include "model/predict.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/precomputed.h"
#include "model/decoding.h"
#include "model/moments.h"
#include "model/sums.h"

enum { ITEMS_PER_THREAD = 8, ROUTED_ROWS_PER_ITEM = 1024 };
enum { LINEAR_ROW_COST = 50 }; /* in kernel values */

/* Some rows of one region, by their slots. */
struct run {
    size_t region, first, count;
};

struct job {
    csvm_context *context;
    const csvm_model *model;
    const csvm_data *data;
    struct view rows;
    const csvm_model *const *heads; /* the horizons that the model's members serve */
    const csvm_predictions *predictions;
    size_t head_count;
    /* With regions, rows get slots in the order of their regions. Without, these are NULL. */
    uint32_t *regions, *position_of_slot, *row_of_slot;
    struct run *runs;
    size_t run_count;
    atomic_size_t first_overflow; /* a row of the data, or SIZE_MAX */
};

/* What one run works in. */
struct scratch {
    struct job *job;
    struct run run;
    size_t part;    /* the member of the region whose sums are coming */
    double *totals; /* [row][output], over the members so far; NULL if there is only one */
    double *values; /* one row's outputs */
    struct decoding *decodings; /* by head */
};

static void note_overflow(struct job *job, size_t row)
{
    size_t first = job->first_overflow;
    while (row < first && !atomic_compare_exchange_weak(&job->first_overflow, &first, row))
        continue;
}

/* A forecast by least squares has two sets of moments: of the later label, and of its turn from the
 * present one. Where that is known, the first set becomes the mean of both forecasts. */
static void join_turn(const csvm_model *model, double present, double *values)
{
    if (ring_place(&model->ring, present) < 0)
        return;
    moments_turn(values + MOMENT_COUNT, ring_direction(&model->ring, present));
    for (size_t m = 0; m < MOMENT_COUNT; m++)
        values[m] = (values[m] + values[MOMENT_COUNT + m]) / 2;
}

static void decode_heads(const struct scratch *scratch, size_t slot)
{
    struct job *job = scratch->job;
    size_t at = job->position_of_slot ? job->position_of_slot[slot] : slot;
    size_t row = view_stored_row(&job->rows, at);
    if (!are_finite(scratch->values, job->model->members->outputs)) {
        note_overflow(job, row);
        return;
    }
    for (size_t h = 0; h < job->head_count; h++) {
        double *values = scratch->values + job->heads[h]->first_output;
        if (job->model->fits_turns && job->data->present)
            join_turn(job->model, job->data->present[row], values);
        decode_row(&scratch->decodings[h], job->data, row, values, at);
    }
}

/* The last member's sums complete the row's mean, which is then decoded. */
static void take_sums(void *user, size_t row, const double *sums, size_t stride)
{
    const struct scratch *scratch = user;
    const csvm_model *model = scratch->job->model;
    size_t parts = model_parts(model);
    const struct member *member = &model->members[scratch->run.region * parts + scratch->part];
    double *values = scratch->values;
    for (size_t k = 0; k < member->outputs; k++)
        values[k] = sums[k * stride] - member->rho[k];
    for (size_t k = 0; parts > 1 && k < member->outputs; k++)
        values[k] = (scratch->totals[row * member->outputs + k] += values[k]) / (double)parts;
    if (scratch->part + 1 == parts)
        decode_heads(scratch, scratch->run.first + row);
}

static bool open_scratch(const struct job *job, struct scratch *scratch, struct pool *pool)
{
    csvm_context *context = job->context;
    size_t outputs = job->model->members->outputs;
    scratch->values = pool_take(context, pool, outputs, sizeof(double));
    scratch->decodings = pool_take(context, pool, job->head_count, sizeof *scratch->decodings);
    if (model_parts(job->model) > 1)
        scratch->totals =
            pool_take_zeroed(context, pool, scratch->run.count * outputs, sizeof(double));
    for (size_t h = 0; h < job->head_count && context_ok(context); h++)
        decoding_open(context, pool, &scratch->decodings[h], job->heads[h], job->predictions[h]);
    return context_ok(context);
}

static void predict_run(void *argument, size_t item)
{
    struct job *job = argument;
    struct scratch scratch = {job, job->runs[item]};
    struct view rows =
        job->row_of_slot ? view_select(job->rows, job->row_of_slot, job->rows.count) : job->rows;
    size_t parts = model_parts(job->model);
    struct pool pool = {0};
    rows = view_slice(rows, scratch.run.first, scratch.run.count);
    for (bool ok = open_scratch(job, &scratch, &pool); ok && scratch.part < parts; scratch.part++) {
        const struct member *member =
            &job->model->members[scratch.run.region * parts + scratch.part];
        const struct prepared_support *support = support_for(job->context, member, job->data);
        rows.widths = member->widths;
        rows.width_count = member->width_count;
        ok = support && sum_rows(job->context, member, support, &rows, take_sums, &scratch);
    }
    pool_free(&pool);
}

static void route_item(void *argument, size_t item)
{
    const struct job *job = argument;
    struct cursor cursor = {job->context};
    for (size_t at = item * ROUTED_ROWS_PER_ITEM;
         at < smaller((item + 1) * ROUTED_ROWS_PER_ITEM, job->rows.count); at++)
        job->regions[at] =
            (uint32_t)partition_region(&job->model->partition, view_row(&job->rows, at, &cursor));
    cursor_close(&cursor);
}

/* Sorts the rows by region. `ends` starts as zeros, and becomes the end of each region's slots. */
static bool route_rows(struct job *job, struct pool *pool, size_t *ends)
{
    size_t count = job->rows.count;
    job->regions = pool_take(job->context, pool, count, sizeof(uint32_t));
    job->position_of_slot = pool_take(job->context, pool, count, sizeof(uint32_t));
    job->row_of_slot = pool_take(job->context, pool, count, sizeof(uint32_t));
    if (!context_ok(job->context) ||
        !parallel_for(job->context, pieces_of(count, ROUTED_ROWS_PER_ITEM), 200 * (double)count,
                      route_item, job))
        return false;
    for (size_t at = 0; at < count; at++)
        ends[job->regions[at] + 1]++;
    for (size_t region = 1; region < job->model->partition.regions; region++)
        ends[region] += ends[region - 1];
    for (uint32_t at = 0; at < count; at++) {
        size_t slot = ends[job->regions[at]]++;
        job->position_of_slot[slot] = at;
        job->row_of_slot[slot] = (uint32_t)view_stored_row(&job->rows, at);
    }
    return true;
}

/* Each has whole tiles of `width` rows, but for the last of a region. */
static bool plan_runs(struct job *job, struct pool *pool, size_t width)
{
    size_t count = job->rows.count;
    size_t regions = job->model->partition.regions;
    size_t tiles = pieces_of(count, width * ITEMS_PER_THREAD * parallel_threads(job->context));
    size_t length = smaller(width * larger(tiles, 1), MOST_SUMMED_ROWS);
    size_t *ends = pool_take_zeroed(job->context, pool, regions + 1, sizeof *ends);
    job->runs = pool_take(job->context, pool, count / length + regions, sizeof *job->runs);
    if (!context_ok(job->context) || (regions > 1 && !route_rows(job, pool, ends)))
        return false;
    ends[regions - 1] = count;
    for (size_t region = 0, slot = 0; region < regions; slot = ends[region++])
        for (; slot < ends[region]; slot += length)
            job->runs[job->run_count++] =
                (struct run){region, slot, smaller(length, ends[region] - slot)};
    return true;
}

static bool check_request(const struct job *job)
{
    const struct member *member = job->model->members;
    for (size_t h = 0; h < job->head_count; h++)
        if (!check_predictions(job->context, job->heads[h], job->predictions[h]))
            return false;
    if (!traits_of_kernel(&member->formula)->is_precomputed)
        return true;
    size_t serial = largest_serial(&member->centres);
    for (size_t at = 0; at < job->rows.count; at++)
        if (!check_kernel_row(job->context, job->data, view_stored_row(&job->rows, at), serial))
            return false;
    return true;
}

static bool run_job(struct job *job, struct pool *pool)
{
    const struct member *member = job->model->members;
    const struct prepared_support *support = support_for(job->context, member, job->data);
    if (!support || !plan_runs(job, pool, tile_points(support->points.precision)))
        return false;
    size_t values = (support->weights ? LINEAR_ROW_COST : member->centres.count) + member->outputs;
    double nanoseconds = layout_nanoseconds(
        &support->layout, 2 * (double)job->rows.count * (double)(values * model_parts(job->model)));
    return parallel_for(job->context, job->run_count, nanoseconds, predict_run, job);
}

static bool predict_heads(csvm_context *context, const csvm_model *const *heads, size_t head_count,
                          const csvm_data *data, struct row_list list,
                          const csvm_predictions *predictions)
{
    struct job job = {
        context, heads[0],    data,       view_select(data_view(data), list.rows, list.count),
        heads,   predictions, head_count, .first_overflow = SIZE_MAX};
    struct pool pool = {0};
    job.rows.transform = job.model->transform;
    bool ok = check_request(&job) && run_job(&job, &pool);
    pool_free(&pool);
    return ok &&
           (job.first_overflow == SIZE_MAX ||
            fail_at_row(context, data, job.first_overflow,
                        "the kernel overflows on this row; scale it as the training data was"));
}

bool model_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                   const uint32_t *which, size_t count, csvm_predictions predictions)
{
    return predict_heads(context, &model, 1, data, (struct row_list){which, count}, &predictions);
}

bool model_predict_ahead(csvm_context *context, const csvm_model *model, const csvm_data *data,
                         struct row_list rows, const csvm_predictions *predictions)
{
    const csvm_model *const *heads =
        model->horizons ? (const csvm_model *const *)model->horizons : &model;
    size_t together = model->fits_turns ? model->horizon_count : 1;
    for (size_t h = 0; h < model->horizon_count && context_ok(context); h += together)
        predict_heads(context, heads + h, together, data, rows, predictions + h);
    return context_ok(context);
}
