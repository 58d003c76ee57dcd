#include "io/model_file.h"

#include "base/number.h"
#include "io/row_syntax.h"
#include "kernel/formula.h"

enum { ALL_DIGITS = 17 };

const char *kernel_name(int kind)
{
    static const char *const NAMES[] = {"linear", "polynomial", "rbf", "sigmoid"};
    return kind >= 0 && (size_t)kind < sizeof NAMES / sizeof *NAMES ? NAMES[kind] : NULL;
}

static void add_in_full(struct text *text, double value)
{
    char *at = text_reserve(text, NUMBER_SIZE);
    if (at)
        text_end_at(text, write_rounded(at, value, ALL_DIGITS));
}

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
    if (formula->kind == CSVM_POLYNOMIAL)
        text_format(text, "degree %d\n", formula->degree);
    if (kernel_has_gamma(formula->kind))
        add_list(text, "gamma", &formula->gamma, 1, add_in_full);
    if (kernel_has_coef0(formula->kind))
        add_list(text, "coef0", &formula->coef0, 1, add_in_full);
}

static void add_header(struct text *text, const csvm_model *model)
{
    const struct decision *decision = &model->decision;
    const struct type_traits *traits = type_traits((int)decision->type);
    size_t outputs = output_count(decision->type, decision->class_count);
    text_format(text, "svm_type %s\n", traits->name);
    if (decision->type >= CSVM_CIRCULAR || model->ring.size > 0)
        text_format(text, "circsvm_format %d\n", FORMAT_VERSION);
    add_kernel(text, &model->formula);
    text_format(text, "nr_class %zu\ntotal_sv %zu\n", decision->class_count,
                decision->support_count);
    add_list(text, "rho", decision->rho, outputs, add_in_full);
    add_list(text, "label", model->labels, decision->class_count, text_add_number);
    add_list(text, "probA", model->sigmoid_a, outputs, add_in_full);
    add_list(text, "probB", model->sigmoid_b, outputs, add_in_full);
    if (model->ring.size > 0 && !type_is_circular(decision->type))
        add_list(text, "ring", model->ring.labels, (size_t)model->ring.size, text_add_number);
    if (model->ring.period > 0)
        add_list(text, "period", &model->ring.period, 1, text_add_number);
    if (traits->outputs == PAIRS) {
        text_add(text, "nr_sv");
        for (size_t c = 0; c < decision->class_count; c++)
            text_format(text, " %d", decision->class_support[c]);
        text_add(text, "\n");
    }
    text_add(text, "SV\n");
}

static void add_support_vector(const void *job, size_t row, struct text *text)
{
    const csvm_model *model = job;
    const struct decision *decision = &model->decision;
    size_t columns = coefficient_count(decision->type, decision->class_count);
    char *at = text_reserve(text, columns * NUMBER_SIZE);
    if (!at)
        return;
    for (size_t column = 0; column < columns; column++) {
        if (column > 0)
            *at++ = ' ';
        at = write_rounded(at, decision->coefficients[column][row], ALL_DIGITS);
    }
    text_end_at(text, at);
    add_pairs(text, model->support[row]);
    text_add(text, " \n");
}

bool model_write(csvm_context *context, const csvm_model *model, csvm_output *output)
{
    const struct decision *decision = &model->decision;
    size_t count = decision->support_count;
    size_t numbers = count * coefficient_count(decision->type, decision->class_count) +
                     rows_entry_count(model->support, count);
    add_header(&output->buffer, model);
    return output_rows(context, output, count, numbers, add_support_vector, model) &&
           output_flush(context, output, NULL);
}

bool model_save(csvm_context *context, const csvm_model *model, const char *path)
{
    csvm_output *output = output_open(context, path, "can't save model to file");
    bool ok = output && model_write(context, model, output) && output_commit(context, output);
    output_close(output);
    return ok;
}
