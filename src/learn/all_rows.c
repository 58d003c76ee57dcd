/* The types whose every output is one problem over all the rows: one-class, the regressions, and
 * circular regression, which fits the cosine and the sine of the label's direction. */
#include <math.h>

#include "base/parallel.h"
#include "base/trigonometry.h"
#include "learn/signed_problem.h"

static double target_of(const struct fit *fit, size_t position, size_t output)
{
    const struct training *training = fit->training;
    uint32_t row = training->row_of_point[fit->points[position]];

    double label = training->data->labels[row];
    if (!type_has(fit->options->type, CSVM_IS_CIRCULAR))
        return type_has(fit->options->type, CSVM_IS_REGRESSION) ? label : 1;
    double direction = ring_direction(&training->ring, label);
    return output == 0 ? cos_sin(direction).cos : cos_sin(direction).sin;
}

static void solve_output(void *job, size_t output)
{
    struct fit *fit = job;
    struct signed_problem problem;
    if (signed_problem_open(fit, fit->count, &problem)) {
        for (size_t at = 0; at < fit->count; at++)
            signed_problem_add(fit, at, target_of(fit, at, output), output, &problem);
        signed_problem_solve(fit, &problem, output, 1 / (double)fit->report_count);
    }
    pool_free(&problem.storage);
}

bool train_on_all_rows(struct fit *fit)
{
    fit->report_count = output_count(fit->options->type, fit->class_count);
    return parallel_for(fit->context, fit->report_count, fit_nanoseconds(fit), solve_output, fit);
}
