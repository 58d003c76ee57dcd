/* csvm.h over the layers in src/. */
#pragma GCC visibility push(default)
#include "csvm.h"
#pragma GCC visibility pop

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/parallel.h"
#include "data/arrays.h"
#include "io/model_file.h"
#include "io/reader.h"
#include "io/row_syntax.h"
#include "io/scaling_files.h"
#include "io/side_files.h"
#include "learn/advice.h"
#include "learn/ring_choice.h"
#include "model/codes.h"
#include "model/predict.h"
#include "model/probability.h"
#include "select/grid.h"
#include "select/jobs.h"
#include "select/scores.h"

static const char OUTPUT_COMPLAINT[] = "can't open output file";

struct csvm_reader {
    struct source source;
    size_t labels_per_row;
    bool has_rows;
    char path[];
};

csvm_context *csvm_context_new(void)
{
    return calloc(1, sizeof(csvm_context));
}

void csvm_context_free(csvm_context *context)
{
    free(context);
}

const char *csvm_context_message(const csvm_context *context)
{
    return context->message;
}

void csvm_context_set_threads(csvm_context *context, int threads)
{
    context->threads = threads;
}

int csvm_context_threads(csvm_context *context)
{
    return (int)parallel_threads(context);
}

void csvm_context_set_log(csvm_context *context, csvm_text_callback *log, void *user)
{
    context->log = (struct text_sink){log, user};
}

void csvm_context_set_warnings(csvm_context *context, csvm_text_callback *warn, void *user)
{
    context->warnings = (struct text_sink){warn, user};
}

void csvm_context_set_progress(csvm_context *context, csvm_progress_callback *progress, void *user)
{
    context->progress = progress;
    context->progress_user = user;
}

csvm_status csvm_data_from_dense(csvm_context *context, size_t rows, size_t columns,
                                 const double *values, const double *labels, csvm_data **data)
{
    context_begin(context);
    *data = data_from_arrays(context, &(struct arrays){rows, columns, NULL, NULL, values, labels});
    return context->status;
}

csvm_status csvm_data_from_sparse(csvm_context *context, size_t rows, const size_t *starts,
                                  const int *columns, const double *values, const double *labels,
                                  csvm_data **data)
{
    context_begin(context);
    *data = data_from_arrays(context, &(struct arrays){rows, 0, starts, columns, values, labels});
    return context->status;
}

csvm_status csvm_data_read(csvm_context *context, const char *path, csvm_data **data)
{
    context_begin(context);
    *data = read_data_file(context, path);
    return context->status;
}

csvm_status csvm_data_set_weights(csvm_context *context, csvm_data *data, const double *weights)
{
    context_begin(context);
    data_set_weights(context, data, weights);
    return context->status;
}

csvm_status csvm_data_set_groups(csvm_context *context, csvm_data *data, const double *groups)
{
    context_begin(context);
    data_set_numbered_groups(context, data, groups);
    return context->status;
}

csvm_status csvm_data_read_weights(csvm_context *context, csvm_data *data, const char *path)
{
    context_begin(context);
    read_weights(context, data, path);
    return context->status;
}

csvm_status csvm_data_read_groups(csvm_context *context, csvm_data *data, const char *path)
{
    context_begin(context);
    read_groups(context, data, path);
    return context->status;
}

size_t csvm_data_rows(const csvm_data *data)
{
    return data->count;
}

const double *csvm_data_labels(const csvm_data *data)
{
    return data->labels;
}

size_t csvm_data_line(const csvm_data *data, size_t row)
{
    return data->lines[row];
}

void csvm_data_free(csvm_data *data)
{
    data_free(data);
}

csvm_status csvm_reader_open(csvm_context *context, const char *path, size_t labels_per_row,
                             csvm_reader **reader)
{
    context_begin(context);
    size_t path_size = strlen(path) + 1;
    *reader = allocate(context, 1, sizeof **reader + path_size);
    if (!*reader)
        return context->status;
    (*reader)->labels_per_row = labels_per_row;
    if (!source_open(context, &(*reader)->source, memcpy((*reader)->path, path, path_size),
                     "input")) {
        csvm_reader_close(*reader);
        *reader = NULL;
    }
    return context->status;
}

csvm_status csvm_reader_next(csvm_context *context, csvm_reader *reader, size_t most_rows,
                             csvm_data **batch)
{
    context_begin(context);
    *batch = data_new(context, reader->source.name, reader->labels_per_row);
    if (*batch && (!read_batch(context, &reader->source, larger(most_rows, 1), *batch) ||
                   (*batch)->count == 0)) {
        data_free(*batch);
        *batch = NULL;
    }
    reader->has_rows |= *batch != NULL;
    if (!reader->has_rows)
        context_record(context, CSVM_BAD_INPUT, "%s: no rows", reader->source.name);
    return context->status;
}

void csvm_reader_close(csvm_reader *reader)
{
    if (reader)
        source_close(&reader->source);
    free(reader);
}

csvm_status csvm_output_check(csvm_context *context, const char *path)
{
    context_begin(context);
    output_check(context, path, OUTPUT_COMPLAINT);
    return context->status;
}

csvm_status csvm_output_open(csvm_context *context, const char *path, csvm_output **output)
{
    context_begin(context);
    *output = output_open(context, path, OUTPUT_COMPLAINT);
    return context->status;
}

void csvm_output_text(csvm_output *output, const char *text)
{
    text_add(&output->buffer, text);
}

void csvm_output_number(csvm_output *output, double value)
{
    text_add_number(&output->buffer, value);
}

void csvm_output_rounded(csvm_output *output, double value, int digits)
{
    text_add_rounded(&output->buffer, value,
                     digits >= 1 && digits < ALL_DIGITS ? digits : ALL_DIGITS);
}

void csvm_output_features(csvm_output *output, const csvm_data *data, size_t row)
{
    add_pairs(&output->buffer, data->rows[row]);
}

csvm_status csvm_output_flush(csvm_context *context, csvm_output *output)
{
    context_begin(context);
    output_flush(context, output, NULL);
    return context->status;
}

csvm_status csvm_output_commit(csvm_context *context, csvm_output *output)
{
    context_begin(context);
    output_commit(context, output);
    return context->status;
}

void csvm_output_close(csvm_output *output)
{
    output_close(output);
}

csvm_options *csvm_options_new(void)
{
    csvm_options *options = malloc(sizeof *options);
    if (options)
        options_set_defaults(options);
    return options;
}

void csvm_options_free(csvm_options *options)
{
    if (options)
        free(options->weights);
    free(options);
}

csvm_status csvm_options_set(csvm_context *context, csvm_options *options, csvm_option option,
                             double value)
{
    context_begin(context);
    options_set(context, options, option, value);
    return context->status;
}

csvm_status csvm_options_set_ring(csvm_context *context, csvm_options *options, const char *labels)
{
    context_begin(context);
    csvm_ring ring;
    if (ring_parse(context, labels, &ring))
        options->ring = ring;
    return context->status;
}

void csvm_options_copy_ring(csvm_options *options, const csvm_ring *ring)
{
    options->ring = *ring;
    options->period = 0;
    options->sectors = 0;
}

csvm_status csvm_options_weigh_class(csvm_context *context, csvm_options *options, double label,
                                     double weight)
{
    context_begin(context);
    options_weigh_class(context, options, label, weight);
    return context->status;
}

csvm_status csvm_ring_new(csvm_context *context, const csvm_options *options, const csvm_data *data,
                          csvm_ring **ring)
{
    context_begin(context);
    *ring = allocate(context, 1, sizeof **ring);
    if (*ring && !ring_choose(context, options, data, *ring)) {
        free(*ring);
        *ring = NULL;
    }
    return context->status;
}

void csvm_ring_free(csvm_ring *ring)
{
    free(ring);
}

int csvm_ring_size(const csvm_ring *ring)
{
    return ring->size;
}

double csvm_ring_period(const csvm_ring *ring)
{
    return ring->period;
}

int csvm_ring_place(const csvm_ring *ring, double label)
{
    return ring_place(ring, label);
}

double csvm_ring_label(const csvm_ring *ring, int place)
{
    return ring->labels[place];
}

int csvm_ring_distance(int size, int place, int other)
{
    return ring_distance(size, place, other);
}

int csvm_code_columns(int size)
{
    return code_columns(size);
}

int csvm_code(int size, int place, int column)
{
    return code(size, place, column);
}

int csvm_code_decode(int size, const double *values)
{
    return code_decode(size, values);
}

/* What LIBSVM leaves to its program, and so svm.h does not do: the default gamma, and advice. */
static csvm_options settle_options(const csvm_context *context, const csvm_options *options,
                                   const csvm_data *data)
{
    csvm_options settled = *options;
    int largest_index = data_largest_index(data);
    if (settled.formula.gamma == 0 && largest_index > 0)
        settled.formula.gamma = 1.0 / largest_index;
    if (!options->scale)
        warn_if_unscaled(context, data, settled.formula);
    return settled;
}

csvm_status csvm_train(csvm_context *context, const csvm_data *data, const csvm_options *options,
                       csvm_model **model)
{
    context_begin(context);
    csvm_options settled = settle_options(context, options, data);
    struct random random = random_seeded(options->seed);
    *model = train_model(context, data, &settled, &random);
    if (*model && !options->scale &&
        !rows_own(context, &(*model)->storage, (*model)->support,
                  (*model)->decision.support_count)) {
        model_free(*model);
        *model = NULL;
    }
    return context->status;
}

csvm_status csvm_model_save(csvm_context *context, const csvm_model *model, const char *path)
{
    context_begin(context);
    model_save(context, model, path);
    return context->status;
}

csvm_status csvm_model_check_path(csvm_context *context, const char *path)
{
    context_begin(context);
    model_check_path(context, path);
    return context->status;
}

csvm_status csvm_model_load(csvm_context *context, const char *path, csvm_model **model)
{
    context_begin(context);
    *model = model_load(context, path);
    return context->status;
}

csvm_status csvm_model_to_text(csvm_context *context, const csvm_model *model, char **text)
{
    context_begin(context);
    *text = NULL;
    csvm_output *output = output_in_memory(context);
    if (output && model_write(context, model, output)) {
        *text = output->buffer.bytes;
        output->buffer = (struct text){0};
    }
    output_close(output);
    return context->status;
}

csvm_status csvm_model_from_text(csvm_context *context, const char *text, csvm_model **model)
{
    context_begin(context);
    struct source source;
    *model = source_open_string(context, &source, "the model's text", text)
                 ? model_read(context, &source)
                 : NULL;
    source_close(&source);
    return context->status;
}

void csvm_model_free(csvm_model *model)
{
    model_free(model);
}

csvm_type csvm_model_type(const csvm_model *model)
{
    return model->decision.type;
}

size_t csvm_model_classes(const csvm_model *model)
{
    return model->decision.class_count;
}

const double *csvm_model_labels(const csvm_model *model)
{
    return model->labels;
}

size_t csvm_model_support_vectors(const csvm_model *model)
{
    return model->decision.support_count;
}

size_t csvm_model_outputs(const csvm_model *model)
{
    return output_count(model->decision.type, model->decision.class_count);
}

int csvm_model_is_calibrated(const csvm_model *model)
{
    return decision_is_calibrated(&model->decision);
}

double csvm_model_laplace_scale(const csvm_model *model)
{
    return decision_laplace_scale(&model->decision);
}

const csvm_ring *csvm_model_ring(const csvm_model *model)
{
    return model->ring.size > 0 ? &model->ring : NULL;
}

csvm_status csvm_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                         double *labels, double *values, double *angles)
{
    context_begin(context);
    model_predict(context, model, data, NULL, data->count,
                  (struct predictions){labels, values, angles, NULL});
    return context->status;
}

csvm_status csvm_predict_probabilities(csvm_context *context, const csvm_model *model,
                                       const csvm_data *data, double *labels, double *probabilities)
{
    context_begin(context);
    model_predict(context, model, data, NULL, data->count,
                  (struct predictions){labels, NULL, NULL, probabilities});
    return context->status;
}

csvm_status csvm_scores_new(csvm_context *context, const csvm_model *model, csvm_scores **scores)
{
    context_begin(context);
    *scores = scores_new(context, model->decision.type, &model->ring);
    return context->status;
}

void csvm_scores_add(csvm_scores *scores, size_t rows, const double *truth, const double *labels,
                     const double *angles)
{
    for (size_t i = 0; i < rows; i++)
        scores_add(scores, truth[i], labels[i], angles ? angles[i] : labels[i]);
}

double csvm_scores_get(const csvm_scores *scores, csvm_score score)
{
    return scores_get(scores, score);
}

void csvm_scores_free(csvm_scores *scores)
{
    free(scores);
}

csvm_status csvm_cross_validate(csvm_context *context, const csvm_data *data,
                                const csvm_options *options, size_t folds, double *labels,
                                csvm_scores **scores)
{
    context_begin(context);
    if (scores)
        *scores = NULL;
    csvm_options settled = settle_options(context, options, data);
    struct random random = random_seeded(options->seed);
    cross_validate(context, data, &settled, folds, &random, labels, scores);
    return context->status;
}

csvm_status csvm_grid_new(csvm_context *context, const csvm_data *data, const csvm_options *options,
                          size_t folds, const csvm_axis_values axes[CSVM_AXES], csvm_grid **grid)
{
    context_begin(context);
    csvm_options settled = settle_options(context, options, data);
    *grid = grid_new(context, data, &settled, folds, axes);
    return context->status;
}

void csvm_grid_free(csvm_grid *grid)
{
    grid_free(grid);
}

const csvm_ring *csvm_grid_ring(const csvm_grid *grid)
{
    return grid->trunk.ring.size > 0 ? &grid->trunk.ring : NULL;
}

csvm_score csvm_grid_metric(const csvm_grid *grid)
{
    return grid->metric;
}

csvm_status csvm_grid_set_metric(csvm_context *context, csvm_grid *grid, csvm_score metric)
{
    context_begin(context);
    grid_set_metric(context, grid, metric);
    return context->status;
}

size_t csvm_grid_chains(const csvm_grid *grid)
{
    return grid_chain_count(grid);
}

size_t csvm_grid_folds(const csvm_grid *grid)
{
    return grid->folds.count;
}

size_t csvm_grid_first_chain(const csvm_grid *grid, const size_t point[CSVM_AXES])
{
    return grid_first_chain(grid, point);
}

csvm_status csvm_grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains,
                          size_t count)
{
    context_begin(context);
    grid_run(context, grid, chains, count);
    return context->status;
}

size_t csvm_grid_chains_done(const csvm_grid *grid)
{
    return grid->done_count;
}

csvm_point_state csvm_grid_score(const csvm_grid *grid, const size_t point[CSVM_AXES],
                                 double *score)
{
    return grid_score(grid, point, score);
}

size_t csvm_grid_result_size(const csvm_grid *grid)
{
    return grid->rung_count * RESULT_SIZE;
}

void csvm_grid_export(const csvm_grid *grid, size_t chain, double *result)
{
    memcpy(result, grid_results(grid, chain), csvm_grid_result_size(grid) * sizeof *result);
}

void csvm_grid_import(csvm_grid *grid, size_t chain, const double *result)
{
    memcpy(grid_results(grid, chain), result, csvm_grid_result_size(grid) * sizeof *result);
    grid_mark_done(grid, chain);
}

csvm_status csvm_scaling_new(csvm_context *context, double lower, double upper,
                             csvm_scaling **scaling)
{
    context_begin(context);
    *scaling = scaling_new(context, (struct interval){lower, upper});
    return context->status;
}

csvm_status csvm_scaling_set_label_limits(csvm_context *context, csvm_scaling *scaling,
                                          double lower, double upper)
{
    context_begin(context);
    scaling_set_label_limits(context, scaling, (struct interval){lower, upper});
    return context->status;
}

csvm_status csvm_scaling_load(csvm_context *context, csvm_scaling *scaling, const char *path)
{
    context_begin(context);
    ranges_load(context, scaling, path);
    return context->status;
}

csvm_status csvm_scaling_observe(csvm_context *context, csvm_scaling *scaling,
                                 const csvm_data *batch)
{
    context_begin(context);
    scaling_observe(context, scaling, batch);
    return context->status;
}

csvm_status csvm_scaling_settle(csvm_context *context, csvm_scaling *scaling)
{
    context_begin(context);
    scaling_settle(context, scaling);
    return context->status;
}

csvm_status csvm_scaling_write_ranges(csvm_context *context, const csvm_scaling *scaling,
                                      csvm_output *output)
{
    context_begin(context);
    ranges_write(context, scaling, output);
    return context->status;
}

csvm_status csvm_scaling_write_rows(csvm_context *context, csvm_scaling *scaling,
                                    const csvm_data *batch, csvm_output *output)
{
    context_begin(context);
    scaled_rows_write(context, scaling, batch, output);
    return context->status;
}

void csvm_scaling_free(csvm_scaling *scaling)
{
    scaling_free(scaling);
}
