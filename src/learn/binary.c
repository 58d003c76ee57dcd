/* The types that are made of two-class problems: one against one, one against all, and binary
 * relevance. They differ only in which classes take which side of each output. */
#include <stdlib.h>

#include "base/parallel.h"
#include "learn/signed_problem.h"
#include "model/codes.h"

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

static size_t part_count(const struct fit *fit)
{
    return type_is_by_pairs(fit->options->type) ? 2 : fit->class_count;
}

static struct part part_of(const struct fit *fit, const struct task *task, size_t i)
{
    if (type_is_by_pairs(fit->options->type))
        return i == 0 ? (struct part){fit->classes[task->first], 1, task->second - 1}
                      : (struct part){fit->classes[task->second], -1, task->first};
    int sign = i == task->output ? 1 : -1;
    if (type_has(fit->options->type, CSVM_IS_CIRCULAR))
        sign = code((int)fit->class_count, (int)i, (int)task->output);
    return (struct part){fit->classes[i], sign, task->output};
}

static int by_position(const void *a, const void *b)
{
    size_t first = ((const struct part *)a)->run.first;
    size_t second = ((const struct part *)b)->run.first;
    return (first > second) - (first < second);
}

static bool pose(const struct fit *fit, const struct task *task, struct signed_problem *problem)
{
    if (!signed_problem_open(fit, task->size, problem))
        return false;
    size_t count = part_count(fit);
    struct part *parts = pool_take(fit->context, &problem->storage, count, sizeof *parts);
    if (!parts)
        return false;
    for (size_t i = 0; i < count; i++)
        parts[i] = part_of(fit, task, i);
    qsort(parts, count, sizeof *parts, by_position);
    for (const struct part *part = parts; part < parts + count; part++)
        for (size_t i = 0; part->sign != 0 && i < part->run.count; i++)
            signed_problem_add(fit, part->run.first + i, part->sign, part->column, problem);
    return true;
}

static double work_of(const struct task *task)
{
    return (double)task->size * (double)task->size;
}

static void run_task(void *argument, size_t item)
{
    const struct job *job = argument;
    const struct task *task = &job->tasks[item];
    struct signed_problem problem;
    if (pose(job->fit, task, &problem))
        signed_problem_solve(job->fit, &problem, task->output, work_of(task) / job->total_work);
    pool_free(&problem.storage);
}

static void list_tasks(const struct fit *fit, struct task *tasks)
{
    for (size_t output = 0, first = 0, second = 1; output < fit->report_count; output++) {
        tasks[output] = (struct task){output, first, second, fit->count};
        if (!type_is_by_pairs(fit->options->type))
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
    fit->report_count = output_count(fit->options->type, fit->class_count);
    struct job job = {fit, allocate(fit->context, fit->report_count, sizeof *job.tasks), 0};
    if (!job.tasks)
        return false;
    list_tasks(fit, job.tasks);
    qsort(job.tasks, fit->report_count, sizeof *job.tasks, largest_first);
    for (size_t i = 0; i < fit->report_count; i++)
        job.total_work += work_of(&job.tasks[i]);
    bool ok = parallel_for(
        fit->context, fit->report_count,
        matrix_nanoseconds(&fit->matrix, job.total_work * (double)fit->path.count), run_task, &job);
    free(job.tasks);
    return ok;
}
