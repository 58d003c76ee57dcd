/* The types that are made of two-class problems: one against one, one against all, and binary
 * relevance. They differ only in which classes take which side of each output. */
#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "learn/fit.h"
#include "model/codes.h"

enum { POSITIVE, NEGATIVE };

/* One output's problem. */
struct task {
    size_t output;
    size_t first, second; /* the classes of a pair */
    size_t size;          /* in rows */
};

/* A class's part in a task. */
struct part {
    struct class_run run;
    int sign;
    size_t column; /* of the coefficients */
};

struct job {
    struct fit *fit;
    struct task *tasks;
    double total_work;
};

/* A task as the solver sees it, with one variable for each point. */
struct binary_problem {
    size_t count;
    size_t side_counts[2];
    uint32_t *points;
    double *bounds;
    struct variable *variables;
    double **coefficients; /* where each result goes */
};

static enum outputs outputs_of(const struct fit *fit)
{
    return type_traits((int)fit->training->options->type)->outputs;
}

static size_t part_count(const struct fit *fit)
{
    return outputs_of(fit) == PAIRS ? 2 : fit->class_count;
}

static struct part part_of(const struct fit *fit, const struct task *task, size_t i)
{
    if (outputs_of(fit) == PAIRS)
        return i == 0 ? (struct part){fit->classes[task->first], 1, task->second - 1}
                      : (struct part){fit->classes[task->second], -1, task->first};
    int sign = i == task->output ? 1 : -1;
    if (outputs_of(fit) == CODE_COLUMNS)
        sign = code((int)fit->class_count, (int)i, (int)task->output);
    return (struct part){fit->classes[i], sign, task->output};
}

static int by_position(const void *a, const void *b)
{
    size_t first = ((const struct part *)a)->run.first;
    size_t second = ((const struct part *)b)->run.first;
    return (first > second) - (first < second);
}

static void add_part(const struct fit *fit, struct part part, struct binary_problem *problem)
{
    uint32_t side = part.sign > 0 ? POSITIVE : NEGATIVE;
    for (size_t at = part.run.first; at < part.run.first + part.run.count; at++) {
        double bound = fit->training->cost_of_point[fit->points[at]];
        if (part.sign == 0 || bound == 0)
            continue;
        size_t i = problem->count++;
        problem->points[i] = fit->points[at];
        problem->bounds[i] = bound;
        problem->variables[i] = (struct variable){(uint32_t)i, side, 0};
        problem->coefficients[i] = fit->coefficients + part.column * fit->count + at;
        problem->side_counts[side]++;
    }
}

static bool pose(const struct fit *fit, const struct task *task, struct binary_problem *problem,
                 struct pool *pool)
{
    csvm_context *context = fit->training->context;
    struct part *parts = pool_take(context, pool, part_count(fit), sizeof *parts);
    *problem = (struct binary_problem){
        .points = pool_take(context, pool, task->size, sizeof(uint32_t)),
        .bounds = pool_take(context, pool, task->size, sizeof(double)),
        .variables = pool_take(context, pool, task->size, sizeof(struct variable)),
        .coefficients = pool_take(context, pool, task->size, sizeof(double *))};
    if (!context_ok(context))
        return false;
    for (size_t i = 0; i < part_count(fit); i++)
        parts[i] = part_of(fit, task, i);
    qsort(parts, part_count(fit), sizeof *parts, by_position);
    for (size_t i = 0; i < part_count(fit); i++)
        add_part(fit, parts[i], problem);
    return true;
}

static struct report keep_solution(const struct binary_problem *problem,
                                   const struct solution *solution)
{
    struct report report = {
        .steps = solution->steps, .objective = solution->objective, .rho = solution->rho[0]};
    bool one_bound = true;
    for (size_t i = 0; i < problem->count; i++) {
        struct variable variable = problem->variables[i];
        if (variable.alpha > 0)
            *problem->coefficients[i] =
                variable.direction == POSITIVE ? variable.alpha : -variable.alpha;
        report.support += variable.alpha > 0;
        report.bounded += variable.alpha >= problem->bounds[i];
        report.nu += variable.alpha / problem->bounds[i];
        one_bound &= problem->bounds[i] == problem->bounds[0];
    }
    report.nu = one_bound ? report.nu / (double)problem->count : NAN;
    return report;
}

static bool solve(const struct fit *fit, const struct binary_problem *posed, double share,
                  struct report *report)
{
    struct training *training = fit->training;
    if (posed->side_counts[POSITIVE] == 0 || posed->side_counts[NEGATIVE] == 0) {
        /* The constant +1 or -1, or 0 with no rows at all. */
        int rho = (posed->side_counts[NEGATIVE] > 0) - (posed->side_counts[POSITIVE] > 0);
        *report = (struct report){.rho = rho, .nu = NAN};
        return true;
    }
    struct direction sides[2] = {[POSITIVE] = {.x = 1, .gain = 1}, [NEGATIVE] = {.x = -1, .gain = 1}};
    struct multipliers multipliers = {posed->count, posed->variables, 2, sides};
    struct problem problem = {.dimensions = 1,
                              .groups = 1,
                              .point_count = posed->count,
                              .points = posed->points,
                              .bounds = posed->bounds};
    struct solution solution;
    struct solver *solver = solver_open(training->context, training->matrix, &problem);
    bool ok = solver && solver_run(solver, &multipliers, fit_stopping(fit, share), &solution);
    if (ok) {
        *report = keep_solution(posed, &solution);
        training->unconverged += !solution.converged;
    }
    solver_close(solver);
    return ok;
}

static double work_of(const struct task *task)
{
    return (double)task->size * (double)task->size;
}

static void run_task(void *argument, size_t item)
{
    const struct job *job = argument;
    struct fit *fit = job->fit;
    const struct task *task = &job->tasks[item];
    struct report *report = &fit->reports[task->output];
    struct pool pool = {0};
    struct binary_problem problem;
    if (pose(fit, task, &problem, &pool) &&
        solve(fit, &problem, work_of(task) / job->total_work, report))
        fit->rho[task->output] = report->rho;
    pool_free(&pool);
}

static void list_tasks(const struct fit *fit, struct task *tasks)
{
    for (size_t output = 0, first = 0, second = 1; output < fit->report_count; output++) {
        tasks[output] = (struct task){output, first, second, fit->count};
        if (outputs_of(fit) != PAIRS)
            continue;
        tasks[output].size = fit->classes[first].count + fit->classes[second].count;
        if (++second == fit->class_count)
            second = ++first + 1;
    }
}

/* So that no thread is left with a long task at the end. */
static int largest_first(const void *a, const void *b)
{
    const struct task *first = a;
    const struct task *second = b;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    return (first->output > second->output) - (first->output < second->output);
}

bool train_binary_problems(struct fit *fit)
{
    struct training *training = fit->training;
    fit->report_count = output_count(training->options->type, fit->class_count);
    struct job job = {fit, allocate(training->context, fit->report_count, sizeof *job.tasks), 0};
    if (!job.tasks)
        return false;
    list_tasks(fit, job.tasks);
    qsort(job.tasks, fit->report_count, sizeof *job.tasks, largest_first);
    for (size_t i = 0; i < fit->report_count; i++)
        job.total_work += work_of(&job.tasks[i]);
    bool ok = parallel_for(training->context, fit->report_count,
                           matrix_nanoseconds(training->matrix, job.total_work), run_task, &job);
    free(job.tasks);
    return ok;
}
