#include "io/model_file.h"

#include "base/number.h"
#include "io/column_syntax.h"
#include "io/row_syntax.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"
#include "model/arcs.h"
#include "model/probability.h"
#include "model/softmax.h"

static const char COMPLAINT[] = "can't save model to file";

/* Nothing is written for NULL. */
static void add_list(struct text *text, const char *key, const double *values, size_t count,
                     void (*add)(struct text *, double))
{
    if (!values)
        return;
    text_add(text, key);
    for (size_t i = 0; i < count; i++) {
        text_add(text, " ");
        add(text, values[i]);
    }
    text_add(text, "\n");
}

static void add_kernel(struct text *text, const struct kernel_formula *formula)
{
    text_format(text, "kernel_type %s\n", kernel_name((int)formula->kind));
    if (traits_of_kernel(formula)->has_degree)
        text_format(text, "degree %d\n", formula->degree);
    if (traits_of_kernel(formula)->has_gamma)
        add_list(text, "gamma", &formula->gamma, 1, text_add_in_full);
    if (traits_of_kernel(formula)->has_coef0)
        add_list(text, "coef0", &formula->coef0, 1, text_add_in_full);
}

static void add_transform(struct text *text, const struct transform *transform)
{
    text_add(text, "scale_index");
    for (size_t i = 0; i < transform->count; i++)
        text_format(text, " %d", transform->indices[i]);
    text_add(text, "\n");
    add_list(text, "scale_centre", transform->centres, transform->count, text_add_number);
    add_list(text, "scale_spread", transform->spreads, transform->count, text_add_number);
}

static void add_columns(struct text *text, const csvm_model *model)
{
    add_column_line(text, "label_column", &model->columns->label);
    for (size_t c = 0; c < model->columns->count; c++)
        add_column_line(text, "column", &model->columns->features[c]);
    if (is_table(model->columns))
        add_list(text, "gap_value", model->transform->means, model->transform->count,
                 text_add_number);
}

static bool is_turned(const csvm_ring *ring)
{
    return ring->offset != 0 || ring->least_angle != 0;
}

/* 0 for LIBSVM's own. */
static int format_of(const csvm_model *model)
{
    if (traits_of_kernel(&model->members->formula)->is_added ||
        columns_need_format_2(model->columns) || is_turned(&model->ring))
        return 2;
    return type_has(model->decoder.type, CSVM_IS_ADDED) || model->ring.size > 0 ||
           model->transform || model->columns;
}

static void add_header(struct text *text, const csvm_model *model)
{
    const struct model_decoder *decoder = &model->decoder;
    size_t outputs = decoder_outputs(decoder);
    text_format(text, "svm_type %s\n", type_name((int)decoder->type));
    if (format_of(model) > 0)
        text_format(text, "circsvm_format %d\n", format_of(model));
    add_kernel(text, &model->members->formula);
    text_format(text, "nr_class %zu\ntotal_sv %zu\n", decoder->class_count,
                model->members->centres.count);
    add_list(text, "rho", model->members->rho, outputs, text_add_in_full);
    add_list(text, "label", model->labels, decoder->class_count, text_add_number);
    add_list(text, "probA", decoder->sigmoid_a, outputs, text_add_in_full);
    add_list(text, "probB", decoder->sigmoid_b, outputs, text_add_in_full);
    add_list(text, "prob_density_marks", decoder->density_marks, DENSITY_MARKS, text_add_in_full);
    if (model->ring.size > 0 && !type_has(decoder->type, CSVM_IS_CIRCULAR))
        add_list(text, "ring", model->ring.labels, (size_t)model->ring.size, text_add_number);
    if (model->ring.period > 0)
        add_list(text, "period", &model->ring.period, 1, text_add_number);
    if (is_turned(&model->ring)) {
        add_list(text, "ring_offset", &model->ring.offset, 1, text_add_number);
        add_list(text, "least_angle", &model->ring.least_angle, 1, text_add_number);
    }
    add_list(text, "softmax", decoder->softmax, SOFTMAX_PARAMETERS, text_add_in_full);
    add_list(text, "arc_levels", decoder->arc_levels, ARC_LEVELS, text_add_number);
    if (model->columns)
        add_columns(text, model);
    if (model->transform)
        add_transform(text, model->transform);
    if (type_is_by_pairs(decoder->type)) {
        text_add(text, "nr_sv");
        for (size_t c = 0; c < decoder->class_count; c++)
            text_format(text, " %d", model->members->class_support[c]);
        text_add(text, "\n");
    }
    text_add(text, "SV\n");
}

struct writing {
    csvm_context *context;
    const csvm_model *model;
};

static void add_support_vector(const void *job, size_t row, struct text *text)
{
    const struct writing *writing = job;
    const csvm_model *model = writing->model;
    size_t columns = model->members->columns;
    char *at = text_reserve(text, columns * NUMBER_SIZE);
    if (!at)
        return;
    for (size_t column = 0; column < columns; column++) {
        if (column > 0)
            *at++ = ' ';
        at = write_rounded(at, model->members->coefficients[column][row], ALL_DIGITS);
    }
    text_end_at(text, at);
    struct cursor cursor = {writing->context};
    if (traits_of_kernel(&model->members->formula)->is_precomputed)
        text_format(text, " 0:%zu", serial_of(&model->members->centres, row));
    else
        add_pairs(text, view_row(&model->members->centres, row, &cursor));
    cursor_close(&cursor);
    text_add(text, " \n");
}

bool model_write(csvm_context *context, const csvm_model *model, csvm_output *output)
{
    size_t count = model->members->centres.count;
    size_t numbers = count * model->members->columns + view_size(&model->members->centres);
    add_header(&output->buffer, model);
    return output_rows(context, output, count, numbers, add_support_vector,
                       &(struct writing){context, model}) &&
           output_flush(context, output, NULL);
}

bool model_check_path(csvm_context *context, const char *path)
{
    return output_check(context, path, COMPLAINT);
}

bool model_save(csvm_context *context, const csvm_model *model, const char *path)
{
    csvm_output *output = output_open(context, path, COMPLAINT);
    bool ok = output && model_write(context, model, output) && output_commit(context, output);
    output_close(output);
    return ok;
}
