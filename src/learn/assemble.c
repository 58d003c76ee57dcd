/* From a step of a fit to its model and its log. */
#include <math.h>
#include <string.h>

#include "kernel/precomputed.h"
#include "learn/fit.h"

/* Lists, class by class, the positions that have a coefficient. */
static size_t find_support(const struct fit *fit, const struct path_step *step, csvm_model *model,
                           uint32_t *positions)
{
    size_t columns = coefficient_count(model->decision.type, fit->class_count);
    size_t count = 0;
    for (size_t c = 0; c < fit->class_count; c++) {
        struct class_run run = fit->classes[c];
        for (size_t at = run.first; at < run.first + run.count; at++) {
            size_t column = 0;
            while (column < columns && step->coefficients[column * fit->count + at] == 0)
                column++;
            if (column < columns) {
                positions[count++] = (uint32_t)at;
                model->decision.class_support[c]++;
            }
        }
    }
    return count;
}

static bool assemble(const struct fit *fit, const struct path_step *step, csvm_model *model,
                     struct pool *pool)
{
    const struct training *training = fit->training;
    csvm_context *context = fit->context;
    uint32_t *positions = pool_take(context, pool, fit->count, sizeof *positions);
    if (!positions)
        return false;
    size_t count = find_support(fit, step, model, positions);
    model->support_rows = pool_take(context, &model->storage, count, sizeof(uint32_t));
    model->steps = pool_take(context, &model->storage, fit->report_count, sizeof *model->steps);
    if (!model->support_rows || !model->steps || !model_reserve_support(context, model, count))
        return false;
    for (; model->sub_problems < fit->report_count; model->sub_problems++)
        model->steps[model->sub_problems] = step->reports[model->sub_problems].steps;
    memcpy(model->decision.rho, step->rho,
           output_count(model->decision.type, fit->class_count) * sizeof(double));
    for (size_t s = 0; s < count; s++)
        model->support_rows[s] = training->row_of_point[fit->points[positions[s]]];
    model->support = view_select(data_view(training->data), model->support_rows, count);
    model->support.transform = model->transform;
    if (traits_of_kernel(&model->formula)->is_precomputed &&
        !keep_serials(context, &model->storage, &model->support))
        return false;
    for (size_t k = 0; k < coefficient_count(model->decision.type, fit->class_count); k++)
        for (size_t s = 0; s < count; s++)
            model->decision.coefficients[k][s] = step->coefficients[k * fit->count + positions[s]];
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

static bool write_log(const struct fit *fit, const struct path_step *step, const csvm_model *model)
{
    struct text *log = fit->learner->log;
    csvm_context *context = fit->context;
    if (!log || !context_root(context)->log.write)
        return true;
    for (size_t i = 0; i < fit->report_count; i++)
        log_report(log, &step->reports[i]);
    if (model->labels)
        text_format(log, "Total nSV = %zu\n", model->decision.support_count);
    return text_check(context, log);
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
    return zero == 0 || fail_about(fit->context, CSVM_BAD_INPUT, CSVM_OVERFLOW, NULL,
                                   "the solution overflows: scale the data, or lower {c}");
}

csvm_model *fit_take_model(const struct fit *fit, size_t step)
{
    struct trouble *trouble = fit->learner->trouble;
    const struct path_step *result = &fit->steps[step];
    for (size_t i = 0; i < fit->report_count; i++) {
        trouble->at_step_limit += result->reports[i].ending == STEP_LIMIT;
        trouble->at_precision_limit += result->reports[i].ending == PRECISION_LIMIT;
        trouble->marginless += result->reports[i].is_marginless;
    }
    csvm_model *model = learner_new_model(fit->learner, fit->class_ids, fit->class_count);
    struct pool pool = {0};
    if (model && !(assemble(fit, result, model, &pool) && check_finite(fit, model) &&
                   write_log(fit, result, model))) {
        model_free(model);
        model = NULL;
    }
    pool_free(&pool);
    return model;
}
