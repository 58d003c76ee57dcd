#include "learn/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"

static int by_value(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Fills fit->points, and `runs` by class id. */
static void sort_points(struct fit *fit, const uint32_t *rows, bool *chosen, struct class_run *runs)
{
    const struct training *training = fit->training;
    for (size_t i = 0; i < fit->count; i++) {
        chosen[training->point_of_row[rows[i]]] = true;
        runs[training->class_of_row[rows[i]]].count++;
    }
    for (uint32_t point = 0, at = 0; at < fit->count; point++)
        if (chosen[point])
            fit->points[at++] = point;
    for (uint32_t id = 0; id < training->class_count; id++) {
        runs[id].id = id;
        runs[id].first = id == 0 ? 0 : runs[id - 1].first + runs[id - 1].count;
    }
}

/* A circular type has every place of the ring. The others have the classes that have rows. */
static size_t order_classes(const struct training *training, const uint32_t *rows, size_t count,
                            uint32_t *order)
{
    csvm_type type = training->options->type;
    if (type_is_circular(type)) {
        for (uint32_t id = 0; id < training->class_count; id++)
            order[id] = id;
        return training->class_count;
    }
    size_t classes = training_class_order(training, rows, count, order);
    if (type == CSVM_ONE_VS_ALL && training->ring.size > 0)
        qsort(order, classes, sizeof *order, by_value);
    return classes;
}

static bool arrange(struct fit *fit, const uint32_t *rows, struct pool *pool)
{
    const struct training *training = fit->training;
    csvm_context *context = training->context;
    csvm_type type = training->options->type;
    uint32_t *order = pool_take(context, pool, training->class_count, sizeof *order);
    if (!order)
        return false;
    fit->class_count = order_classes(training, rows, fit->count, order);

    bool *chosen = pool_take_zeroed(context, pool, training->data->count, sizeof *chosen);
    struct class_run *runs = pool_take_zeroed(context, pool, training->class_count, sizeof *runs);
    fit->points = pool_take(context, pool, fit->count, sizeof *fit->points);
    fit->classes = pool_take(context, pool, fit->class_count, sizeof *fit->classes);
    fit->coefficients = pool_take_zeroed(
        context, pool, coefficient_count(type, fit->class_count) * fit->count, sizeof(double));
    fit->reports =
        pool_take(context, pool, output_count(type, fit->class_count), sizeof *fit->reports);
    if (!context_ok(context))
        return false;
    sort_points(fit, rows, chosen, runs);
    for (size_t c = 0; c < fit->class_count; c++)
        fit->classes[c] = runs[order[c]];
    return true;
}

/* Lists, class by class, the positions that have a coefficient. */
static size_t find_support(const struct fit *fit, csvm_model *model, uint32_t *positions)
{
    size_t columns = coefficient_count(model->decision.type, fit->class_count);
    size_t count = 0;
    for (size_t c = 0; c < fit->class_count; c++) {
        struct class_run run = fit->classes[c];
        for (size_t at = run.first; at < run.first + run.count; at++) {
            size_t column = 0;
            while (column < columns && fit->coefficients[column * fit->count + at] == 0)
                column++;
            if (column < columns) {
                positions[count++] = (uint32_t)at;
                model->decision.class_support[c]++;
            }
        }
    }
    return count;
}

static bool assemble(const struct fit *fit, csvm_model *model, struct pool *pool)
{
    const struct training *training = fit->training;
    csvm_context *context = training->context;
    uint32_t *positions = pool_take(context, pool, fit->count, sizeof *positions);
    if (!positions)
        return false;
    size_t count = find_support(fit, model, positions);
    model->support_rows = pool_take(context, &model->storage, count, sizeof(uint32_t));
    if (!model->support_rows || !model_reserve_support(context, model, count))
        return false;
    model->formula = training->options->formula;
    model->ring = training->ring;
    for (size_t c = 0; model->labels && c < fit->class_count; c++)
        model->labels[c] = training->class_labels[fit->classes[c].id];
    for (size_t s = 0; s < count; s++) {
        model->support_rows[s] = training->row_of_point[fit->points[positions[s]]];
        model->support[s] = training->data->rows[model->support_rows[s]];
        if (model->formula.kind == CSVM_PRECOMPUTED)
            model->support[s].count = 1; /* its serial number */
    }
    for (size_t k = 0; k < coefficient_count(model->decision.type, fit->class_count); k++)
        for (size_t s = 0; s < count; s++)
            model->decision.coefficients[k][s] = fit->coefficients[k * fit->count + positions[s]];
    return true;
}

static void log_report(struct text *log, const struct report *report)
{
    text_format(log, "*\noptimization finished, #iter = %zu\n", report->steps);
    if (report->implied.name)
        text_format(log, "%s = %f\n", report->implied.name, report->implied.value);
    text_format(log, "obj = %f", report->objective);
    if (!isnan(report->rho))
        text_format(log, ", rho = %f", report->rho);
    text_format(log, "\nnSV = %zu, nBSV = %zu\n", report->support, report->bounded);
}

static bool write_log(const struct fit *fit, const csvm_model *model, struct text *log)
{
    csvm_context *context = fit->training->context;
    if (!context->log.write)
        return true;
    for (size_t i = 0; i < fit->report_count; i++)
        log_report(log, &fit->reports[i]);
    if (model->labels)
        text_format(log, "Total nSV = %zu\n", model->decision.support_count);
    return text_check(context, log);
}

static void run_single_problem(void *job, size_t item)
{
    (void)item;
    struct fit *fit = job;
    if (outputs_of(fit->training->options->type) == PLANE)
        train_circular(fit);
    else
        train_classless(fit);
}

/* No model holds a number that could not be read back. */
static bool check_finite(const struct fit *fit, const csvm_model *model)
{
    const struct decision *decision = &model->decision;
    double zero = 0;
    for (size_t k = 0; k < output_count(decision->type, decision->class_count); k++)
        zero += 0 * decision->rho[k];
    for (size_t k = 0; k < coefficient_count(decision->type, decision->class_count); k++)
        for (size_t s = 0; s < decision->support_count; s++)
            zero += 0 * decision->coefficients[k][s];
    return zero == 0 || fail(fit->training->context, CSVM_BAD_INPUT,
                             "the solution overflows: scale the data, or lower -c");
}

static bool run_trainer(struct fit *fit)
{
    const struct training *training = fit->training;
    csvm_type type = training->options->type;
    if (type_has_classes(type) && outputs_of(type) != PLANE)
        return train_binary_problems(fit);
    double values = 4 * (double)fit->count * (double)fit->count;
    return parallel_for(training->context, 1, matrix_nanoseconds(training->matrix, values),
                        run_single_problem, fit);
}

csvm_model *fit_model(struct training *training, const uint32_t *rows, size_t count, double share,
                      struct text *log)
{
    struct pool pool = {0};
    struct fit fit = {.training = training, .share = share, .count = count};
    csvm_model *model = NULL;
    csvm_type type = training->options->type;
    if (arrange(&fit, rows, &pool))
        model = model_new(training->context, type, type_has_classes(type) ? fit.class_count : 2);
    if (model) {
        fit.rho = model->decision.rho;
        if (!run_trainer(&fit) || !assemble(&fit, model, &pool) || !check_finite(&fit, model) ||
            !write_log(&fit, model, log)) {
            model_free(model);
            model = NULL;
        }
    }
    pool_free(&pool);
    return model;
}
