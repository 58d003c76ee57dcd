/* csvm_frame.h, but for its reader, which is with the others in data.c. */
#include "api/export.h"

#include <stdlib.h>

#include "frame/prediction.h"
#include "frame/training.h"
#include "model/model.h"
#include "select/baselines.h"
#include "table/files.h"
#include "table/options.h"

csvm_status csvm_frame_new(csvm_context *context, size_t rows, csvm_frame **frame)
{
    context_begin(context);
    if (rows > MOST_ROWS)
        context_record(context, CSVM_BAD_INPUT, "a frame has at most %d rows", MOST_ROWS);
    *frame = context_ok(context) ? allocate(context, 1, sizeof **frame) : NULL;
    if (*frame)
        (*frame)->rows = rows;
    return context->status;
}

static csvm_status add_cells(csvm_context *context, csvm_frame *frame, const char *name,
                             const double *cells, bool is_time)
{
    static const double NO_CELLS[1];
    context_begin(context);
    struct frame_column *column = frame_add_column(context, frame, name);
    if (column) {
        column->cells = frame->rows > 0 ? cells : NO_CELLS;
        column->is_time = is_time;
    }
    return context->status;
}

csvm_status csvm_frame_add_numbers(csvm_context *context, csvm_frame *frame, const char *name,
                                   const double *numbers)
{
    return add_cells(context, frame, name, numbers, false);
}

csvm_status csvm_frame_add_times(csvm_context *context, csvm_frame *frame, const char *name,
                                 const double *seconds)
{
    return add_cells(context, frame, name, seconds, true);
}

csvm_status csvm_frame_add_words(csvm_context *context, csvm_frame *frame, const char *name,
                                 const int32_t *codes, const char *const *words, size_t count)
{
    context_begin(context);
    double *cells = pool_take(context, &frame->texts, frame->rows, sizeof *cells);
    for (size_t row = 0; cells && row < frame->rows && context_ok(context); row++) {
        cells[row] = codes[row] < 0 ? NAN : word_cell((size_t)codes[row]);
        if (codes[row] >= 0 && (size_t)codes[row] >= count)
            context_record(context, CSVM_BAD_INPUT, "row %zu: '%s' has no word %d", row + 1, name,
                           codes[row]);
    }
    if (context_ok(context) && add_cells(context, frame, name, cells, false) == CSVM_OK)
        for (size_t i = 0; i < count && frame_add_word(context, frame,
                                                       &frame->columns[frame->count - 1], words[i]);
             i++)
            continue;
    return context->status;
}

void csvm_frame_free(csvm_frame *frame)
{
    if (frame)
        frame_clear(frame);
    free(frame);
}

csvm_encoding *csvm_encoding_new(void)
{
    return calloc(1, sizeof(csvm_encoding));
}

void csvm_encoding_free(csvm_encoding *encoding)
{
    if (encoding)
        pool_free(&encoding->storage);
    free(encoding);
}

csvm_status csvm_encoding_add(csvm_context *context, csvm_encoding *encoding, csvm_setting setting,
                              const char *column, const char *value)
{
    context_begin(context);
    settings_add(context, encoding, setting, column, value);
    return context->status;
}

csvm_status csvm_encoding_parse(csvm_context *context, csvm_encoding *encoding,
                                csvm_setting setting, const char *text, csvm_splitter *split)
{
    context_begin(context);
    parse_setting(context, encoding, setting, text, split);
    return context->status;
}

const char *csvm_encoding_column(const csvm_encoding *encoding, csvm_setting setting, size_t which)
{
    const struct setting *found = first_setting(encoding, setting);
    for (; found && which > 0; which--)
        found = next_setting(found);
    return found ? found->column : NULL;
}

static csvm_status fit_frame(csvm_context *context, const csvm_frame *frame,
                             const csvm_encoding *encoding, csvm_options *options,
                             csvm_data *(*encode)(csvm_context *, const struct plan *),
                             csvm_data **data)
{
    context_begin(context);
    struct plan plan;
    *data = plan_columns(context, &plan, frame, encoding, options) ? encode(context, &plan) : NULL;
    pool_free(&plan.storage);
    return context->status;
}

csvm_status csvm_frame_encode(csvm_context *context, const csvm_frame *frame,
                              const csvm_encoding *encoding, csvm_options *options,
                              csvm_data **data)
{
    return fit_frame(context, frame, encoding, options, encode_to_train, data);
}

csvm_status csvm_frame_encode_labels(csvm_context *context, const csvm_frame *frame,
                                     const csvm_encoding *encoding, csvm_options *options,
                                     csvm_data **data)
{
    return fit_frame(context, frame, encoding, options, encode_labels, data);
}

csvm_status csvm_file_encode(csvm_context *context, const char *path, csvm_splitter *split,
                             const csvm_encoding *encoding, csvm_options *options, csvm_data **data)
{
    context_begin(context);
    *data = read_training_table(context, path, split, encoding, options);
    return context->status;
}

csvm_status csvm_data_read_table(csvm_context *context, const char *path, const csvm_table *table,
                                 csvm_options *options, csvm_data **data)
{
    const char *const texts[] = {
        [CSVM_SET_LABEL] = table->label,   [CSVM_SET_FEATURES] = table->features,
        [CSVM_SET_IGNORE] = table->ignore, [CSVM_SET_WEIGHTS] = table->weights,
        [CSVM_SET_GROUPS] = table->groups, [CSVM_SET_MISSING] = table->missing,
        [CSVM_SET_ANGLES] = table->angles, [CSVM_SET_RING] = table->ring};
    csvm_encoding encoding = {0};
    context_begin(context);
    bool ok = table->split || fail(context, CSVM_BAD_OPTION, "a table needs a splitter");
    for (csvm_setting setting = 0; ok && setting <= CSVM_SET_RING; setting++)
        ok = parse_setting(context, &encoding, setting, texts[setting], table->split);
    options->wraps |= table->wraps != 0;
    *data = ok ? read_training_table(context, path, table->split, &encoding, options) : NULL;
    pool_free(&encoding.storage);
    return context->status;
}

csvm_status csvm_frame_encode_for(csvm_context *context, const csvm_frame *frame,
                                  const csvm_encoding *encoding, const csvm_model *model,
                                  csvm_data **data)
{
    context_begin(context);
    struct predictor predictor;
    bool ok = predictor_open(context, &predictor, frame, encoding, model) &&
              predictor_place(context, &predictor) && predictor_take(context, &predictor) &&
              predictor_finish(context, &predictor);
    *data = ok ? predictor_next(context, &predictor, SIZE_MAX) : NULL;
    if (!*data)
        context_record(context, CSVM_BAD_INPUT, "the frame has no rows");
    else if (!((*data)->columns = columns_copy(context, &(*data)->storage, model->columns))) {
        data_free(*data);
        *data = NULL;
    }
    predictor_close(&predictor);
    return context->status;
}

const size_t *csvm_data_lines(const csvm_data *data)
{
    return data->lines;
}

const double *csvm_data_gaps(const csvm_data *data)
{
    return data->gaps;
}

const char *csvm_data_kept(const csvm_data *data, size_t row, size_t which)
{
    return data->texts[row * data->texts_per_row + which];
}

const double *csvm_data_times(const csvm_data *data)
{
    return data->times;
}

const double *csvm_data_present(const csvm_data *data)
{
    return data->present;
}

const char *csvm_data_valid_time(const csvm_data *data, size_t row, size_t horizon)
{
    return data->texts
               ? csvm_data_kept(data, row, data->texts_per_row - data->labels_per_row + horizon)
               : NULL;
}

int csvm_data_is_repeat(const csvm_data *data)
{
    return data->is_repeat;
}

const char *csvm_model_ahead(const csvm_model *model, size_t horizon)
{
    return horizon < columns_horizons(model->columns)
               ? model->columns->label.timing.ahead.items[horizon]
               : NULL;
}

double csvm_model_ahead_seconds(const csvm_model *model, size_t horizon)
{
    return horizon < columns_horizons(model->columns) ? columns_horizon(model->columns, horizon)
                                                      : NAN;
}

const char *csvm_model_key_column(const csvm_model *model, size_t which)
{
    if (columns_horizons(model->columns) == 0)
        return NULL;
    const struct timing *timing = &model->columns->label.timing;
    return which < timing->columns.count    ? timing->columns.items[which]
           : which == timing->columns.count ? timing->by
                                            : NULL;
}

const char *csvm_model_series_column(const csvm_model *model)
{
    return columns_horizons(model->columns) > 0 ? model->columns->label.timing.by : NULL;
}

csvm_status csvm_baselines_new(csvm_context *context, const csvm_model *model,
                               csvm_baselines **baselines)
{
    context_begin(context);
    *baselines = baselines_new(context, csvm_model_type(model), &model->ring);
    return context->status;
}

csvm_score csvm_baselines_metric(const csvm_baselines *baselines)
{
    return baselines_metric(baselines);
}

double csvm_baselines_score_row(const csvm_baselines *baselines, double truth, double answer)
{
    return baselines_score_row(baselines, truth, answer);
}

void csvm_baselines_add(csvm_baselines *baselines, size_t rows, const double *truth,
                        const double *present)
{
    for (size_t row = 0; row < rows; row++)
        baselines_add(baselines, truth[row], present ? present[row] : NAN, 1);
}

double csvm_baselines_no_change(const csvm_baselines *baselines)
{
    return baselines_no_change(baselines);
}

double csvm_baselines_best_constant(const csvm_baselines *baselines)
{
    return baselines_best_constant(baselines);
}

void csvm_baselines_free(csvm_baselines *baselines)
{
    free(baselines);
}
