/* From a step of a fit to its model and its log. */
#include <math.h>
#include <string.h>

#include "kernel/precomputed.h"
#include "learn/fit.h"

/* Lists, class by class, the positions that have a coefficient. */
static size_t find_support(const struct fit *fit, const struct path_step *step,
                           struct member *member, uint32_t *positions)
{
    size_t count = 0;
    for (size_t c = 0; c < fit->class_count; c++) {
        struct class_run run = fit->classes[c];
        size_t before = count;
        for (size_t at = run.first; at < run.first + run.count; at++) {
            size_t column = 0;
            while (column < member->columns && step->coefficients[column * fit->count + at] == 0)
                column++;
            if (column < member->columns)
                positions[count++] = (uint32_t)at;
        }
        if (member->class_support)
            member->class_support[c] = (int)(count - before);
    }
    return count;
}

static bool assemble(const struct fit *fit, const struct path_step *step, csvm_model *model,
                     struct pool *pool)
{
    csvm_context *context = fit->context;
    struct member *member = model->members;
    uint32_t *positions = pool_take(context, pool, fit->count, sizeof *positions);
    if (!positions)
        return false;
    size_t count = find_support(fit, step, member, positions);
    member->rows = pool_take(context, &model->storage, count, sizeof(uint32_t));
    model->steps = pool_take(context, &model->storage, fit->report_count, sizeof *model->steps);
    if (!member_reserve(context, &model->storage, member, count))
        return false;
    for (; model->sub_problems < fit->report_count; model->sub_problems++)
        model->steps[model->sub_problems] = step->reports[model->sub_problems].steps;
    memcpy(member->rho, step->rho, member->outputs * sizeof(double));
    for (size_t k = 0; k < member->columns; k++)
        for (size_t s = 0; s < count; s++)
            member->coefficients[k][s] = step->coefficients[k * fit->count + positions[s]];
    for (size_t s = 0; s < count; s++)
        member->rows[s] = fit->training->row_of_point[fit->points[positions[s]]];
    member->centres =
        space_rows(fit->learner->space, fit->training, (struct row_list){member->rows, count});
    return !traits_of_kernel(&member->formula)->is_precomputed ||
           keep_serials(context, &model->storage, &member->centres);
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
        text_format(log, "Total nSV = %zu\n", model->members->centres.count);
    return text_check(context, log);
}

/* No model holds a number that could not be read back. */
static bool check_finite(const struct fit *fit, const csvm_model *model)
{
    const struct member *member = model->members;
    bool finite = are_finite(member->rho, member->outputs);
    for (size_t k = 0; k < member->columns; k++)
        finite &= are_finite(member->coefficients[k], member->centres.count);
    return finite || fail_about(fit->context, CSVM_BAD_INPUT, CSVM_OVERFLOW, NULL,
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
