#include "io/model_file.h"

#include "base/number.h"
#include "io/column_syntax.h"
#include "io/row_syntax.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"
#include "model/arcs.h"
#include "model/moments.h"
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
        columns_need_format_2(model->columns) || is_turned(&model->ring) || model->decoder.basis ||
        model->members->widths || model->class_shares)
        return 2;
    return type_has(model->decoder.type, CSVM_IS_ADDED) || model->ring.size > 0 ||
           model->transform || model->columns;
}

/* The keys that each horizon has for itself. */
static void add_calibration(struct text *text, const csvm_model *model)
{
    const struct model_decoder *decoder = &model->decoder;
    add_list(text, "softmax", decoder->softmax, SOFTMAX_PARAMETERS, text_add_in_full);
    add_list(text, "density", decoder->density, DENSITY_PARAMETERS, text_add_number);
    add_list(text, "arc_levels", decoder->arc_levels, ARC_LEVELS, text_add_number);
    add_list(text, "class_shares", model->class_shares, decoder->class_count, text_add_number);
    add_list(text, "usual_gaps", model->class_shares ? &model->usual_gaps : NULL, 1,
             text_add_number);
    if (decoder->takes_median)
        text_add(text, "takes_median 1\n");
}

static void add_ring(struct text *text, const csvm_model *model)
{
    const csvm_ring *ring = &model->ring;
    if (ring->size > 0 && !type_has(model->decoder.type, CSVM_IS_CIRCULAR))
        add_list(text, "ring", ring->labels, (size_t)ring->size, text_add_number);
    if (ring->period > 0)
        add_list(text, "period", &ring->period, 1, text_add_number);
    if (is_turned(ring)) {
        add_list(text, "ring_offset", &ring->offset, 1, text_add_number);
        add_list(text, "least_angle", &ring->least_angle, 1, text_add_number);
    }
    if (ring->is_continuous)
        text_add(text, "predicts_angles 1\n");
}

static void add_partition(struct text *text, const csvm_model *model)
{
    const struct partition *partition = &model->partition;
    text_format(text, "members %zu %zu\ncut_features", partition->regions, model_parts(model));
    for (size_t j = 0; j < partition->feature_count; j++)
        text_format(text, " %d", partition->features[j]);
    text_add(text, "\n");
    add_list(text, "cut_planes", partition->planes,
             (partition->regions - 1) * (partition->feature_count + 1), text_add_number);
}

static void add_header(struct text *text, const csvm_model *model)
{
    const struct model_decoder *decoder = &model->decoder;
    const struct member *member = model->members;
    size_t outputs = decoder_outputs(decoder);
    bool is_alone = model->member_count == 1;
    text_format(text, "svm_type %s\n", type_name((int)decoder->type));
    if (format_of(model) > 0)
        text_format(text, "circsvm_format %d\n", format_of(model));
    if (is_alone)
        add_kernel(text, &member->formula);
    text_format(text, "nr_class %zu\ntotal_sv %zu\n", decoder->class_count,
                is_alone ? member->centres.count : model->shared_centres.count);
    add_list(text, "rho", is_alone ? member->rho : NULL, member->outputs, text_add_in_full);
    add_list(text, "label", model->labels, decoder->class_count, text_add_number);
    add_list(text, "probA", decoder->sigmoid_a, outputs, text_add_in_full);
    add_list(text, "probB", decoder->sigmoid_b, outputs, text_add_in_full);
    add_list(text, "prob_density_marks", decoder->density_marks, DENSITY_MARKS, text_add_in_full);
    add_ring(text, model);
    add_calibration(text, model);
    if (model->columns)
        add_columns(text, model);
    if (model->transform)
        add_transform(text, model->transform);
    add_list(text, "widths", member->widths, member->width_count, text_add_number);
    if (format_of(model) == 2) /* they are not worth a format that fewer programs read */
        add_list(text, "importances", model->importances, model->importance_count, text_add_number);
    if (!is_alone)
        add_partition(text, model);
    if (type_is_by_pairs(decoder->type)) {
        text_add(text, "nr_sv");
        for (size_t c = 0; c < decoder->class_count; c++)
            text_format(text, " %d", member->class_support[c]);
        text_add(text, "\n");
    }
    text_add(text, "SV\n");
}

struct writing {
    csvm_context *context;
    const struct member *member; /* whose coefficients are written, or NULL */
    const struct view *centres;
};

static void add_coefficients(struct text *text, const struct member *member, size_t row,
                             bool in_full)
{
    char *at = text_reserve(text, member->columns * NUMBER_SIZE);
    for (size_t column = 0; at && column < member->columns; column++) {
        double coefficient = member->coefficients[column][row];
        if (column > 0)
            *at++ = ' ';
        at = in_full ? write_rounded(at, coefficient, ALL_DIGITS) : write_exact(at, coefficient);
    }
    if (at)
        text_end_at(text, at);
}

/* A centre that members share has its number in place of coefficients. */
static void add_support_vector(const void *job, size_t row, struct text *text)
{
    const struct writing *writing = job;
    struct cursor cursor = {writing->context};
    if (writing->member)
        add_coefficients(text, writing->member, row, true);
    else
        text_add_number(text, (double)row + 1);
    if (writing->member && traits_of_kernel(&writing->member->formula)->is_precomputed)
        text_format(text, " 0:%zu", serial_of(writing->centres, row));
    else
        add_pairs(text, view_row(writing->centres, row, &cursor));
    cursor_close(&cursor);
    text_add(text, " \n");
}

static void add_member_row(const void *member, size_t row, struct text *text)
{
    text_add_number(text,
                    (double)view_stored_row(&((const struct member *)member)->centres, row) + 1);
    text_add(text, " ");
    add_coefficients(text, member, row, false);
    text_add(text, " \n");
}

static bool write_member(csvm_context *context, const struct member *member, csvm_output *output)
{
    size_t count = member->centres.count;
    add_kernel(&output->buffer, &member->formula);
    text_format(&output->buffer, "total_sv %zu\n", count);
    add_list(&output->buffer, "rho", member->rho, member->outputs, text_add_in_full);
    text_add(&output->buffer, "SV\n");
    return output_rows(context, output, count, count * member->columns, add_member_row, member);
}

static bool write_horizon(csvm_context *context, const csvm_model *model, csvm_output *output)
{
    if (model->first_output > 0) {
        text_format(&output->buffer, "circsvm_format %d\n", format_of(model));
        add_calibration(&output->buffer, model);
        text_add(&output->buffer, "SV\n");
        return true;
    }
    bool is_alone = model->member_count == 1;
    struct writing writing = {context, is_alone ? model->members : NULL,
                              is_alone ? &model->members->centres : &model->shared_centres};
    size_t count = writing.centres->count;
    add_header(&output->buffer, model);
    bool ok =
        output_rows(context, output, count,
                    count * (is_alone ? model->members->columns : 1) + view_size(writing.centres),
                    add_support_vector, &writing);
    for (size_t m = 0; ok && !is_alone && m < model->member_count; m++)
        ok = write_member(context, &model->members[m], output);
    return ok;
}

bool model_write(csvm_context *context, const csvm_model *model, csvm_output *output)
{
    if (model->horizon_count < columns_horizons(model->columns))
        return fail(context, CSVM_BAD_OPTION, "one horizon of a forecast cannot be saved alone");
    for (size_t h = 0; h < model->horizon_count && context_ok(context); h++)
        write_horizon(context, model_at_horizon(model, h), output);
    return context_ok(context) && output_flush(context, output, NULL);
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
