/* csvm.h: training, models and prediction. */
#include "api/export.h"

#include <stdlib.h>

#include "data/columns.h"
#include "io/model_file.h"
#include "learn/advice.h"
#include "model/predict.h"
#include "model/probability.h"
#include "select/jobs.h"

csvm_status csvm_train(csvm_context *context, const csvm_data *data, const csvm_options *options,
                       csvm_model **model)
{
    context_begin(context);
    csvm_options settled = settle_options(context, options, data);
    struct random random = random_seeded(options->seed);
    *model = train_model(context, data, &settled, &random);
    if (*model && !model_own_centres(context, *model)) {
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

void csvm_text_free(char *text)
{
    free(text);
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
    return model->decoder.type;
}

size_t csvm_model_classes(const csvm_model *model)
{
    return model->decoder.class_count;
}

const double *csvm_model_labels(const csvm_model *model)
{
    return model->labels;
}

size_t csvm_model_support_vectors(const csvm_model *model)
{
    size_t count = 0;
    for (size_t m = 0; m < model->member_count; m++)
        count += model->members[m].centres.count;
    return model->shared_centres.count > 0 ? model->shared_centres.count : count;
}

size_t csvm_model_outputs(const csvm_model *model)
{
    return decoder_outputs(&model->decoder);
}

int csvm_model_is_calibrated(const csvm_model *model)
{
    return decoder_is_calibrated(&model->decoder);
}

double csvm_model_laplace_scale(const csvm_model *model)
{
    return decoder_laplace_scale(&model->decoder);
}

const csvm_ring *csvm_model_ring(const csvm_model *model)
{
    return model->ring.size > 0 ? &model->ring : NULL;
}

const char *csvm_model_word(const csvm_model *model, double label)
{
    return model->columns ? column_word(&model->columns->label, label) : NULL;
}

const char *csvm_model_column(const csvm_model *model, size_t column)
{
    if (!is_table(model->columns) || column > model->columns->count)
        return NULL;
    return column == 0 ? model->columns->label.name : model->columns->features[column - 1].name;
}

void csvm_model_view(const csvm_model *model, csvm_model_parts *parts)
{
    const struct model_decoder *decoder = &model->decoder;
    const struct member *member = model->members;
    *parts = (csvm_model_parts){.kernel = member->formula.kind,
                                .degree = member->formula.degree,
                                .gamma = member->formula.gamma,
                                .coef0 = member->formula.coef0,
                                .columns = member->columns,
                                .coefficients = (const double *const *)member->coefficients,
                                .rho = member->rho,
                                .sigmoid_a = decoder->sigmoid_a,
                                .sigmoid_b = decoder->sigmoid_b,
                                .class_support = member->class_support,
                                .support_rows = member->rows,
                                .steps = model->steps,
                                .sub_problems = model->sub_problems};
}

size_t csvm_model_copy_support(const csvm_model *model, size_t *starts, int *columns,
                               double *values)
{
    csvm_context context = {0};
    struct cursor cursor = {&context};
    size_t at = 0;
    for (size_t s = 0; s < model->members->centres.count; s++) {
        struct row row = view_row(&model->members->centres, s, &cursor);
        for (size_t i = 0; starts && i < row.count; i++) {
            columns[at + i] = row.entries[i].index - 1;
            values[at + i] = row.entries[i].value;
        }
        at += row.count;
        if (starts)
            starts[s + 1] = at;
    }
    if (starts)
        starts[0] = 0;
    cursor_close(&cursor);
    return at;
}

csvm_status csvm_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                         const csvm_predictions *predictions)
{
    context_begin(context);
    model_predict(context, model, data, NULL, data->count, *predictions);
    return context->status;
}
