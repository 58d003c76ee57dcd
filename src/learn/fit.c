#include "learn/fit.h"

#include <stdlib.h>

#include "base/parallel.h"

/* Free multipliers for each one at a bound, past which a solution counts as a hard margin. */
enum { HARD_MARGIN_RATIO = 10 };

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
    if (type_has(type, CSVM_IS_CIRCULAR)) {
        for (uint32_t id = 0; id < training->class_count; id++)
            order[id] = id;
        return training->class_count;
    }
    size_t classes = training_class_order(training, rows, count, order);
    if (type == CSVM_ONE_VS_ALL && training->ring.size > 0)
        qsort(order, classes, sizeof *order, by_value);
    return classes;
}

static bool arrange(struct fit *fit, const uint32_t *rows)
{
    struct pool *pool = &fit->storage;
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
    fit->rungs = pool_take(context, pool, fit->ladder.count, sizeof *fit->rungs);
    size_t columns = coefficient_count(type, fit->class_count);
    size_t outputs = output_count(type, fit->class_count);
    for (size_t i = 0; fit->rungs && i < fit->ladder.count; i++)
        fit->rungs[i] =
            (struct rung){pool_take_zeroed(context, pool, columns * fit->count, sizeof(double)),
                          pool_take(context, pool, outputs, sizeof(struct report)),
                          pool_take_zeroed(context, pool, outputs, sizeof(double))};
    if (!context_ok(context))
        return false;
    sort_points(fit, rows, chosen, runs);
    for (size_t c = 0; c < fit->class_count; c++)
        fit->classes[c] = runs[order[c]];
    return true;
}

double fit_nanoseconds(const struct fit *fit)
{
    double values = 4 * (double)fit->ladder.count * (double)fit->count * (double)fit->count;
    return matrix_nanoseconds(&fit->training->matrix, values);
}

static void run_circular(void *fit, size_t item)
{
    (void)item;
    train_circular(fit);
}

static bool run_trainer(struct fit *fit)
{
    csvm_type type = fit->training->options->type;
    if (!type_has(type, CSVM_HAS_CLASSES) || type == CSVM_CIRCULAR_SVR)
        return train_on_all_rows(fit);
    if (outputs_of(type) != PLANE)
        return train_binary_problems(fit);
    return parallel_for(fit->training->context, 1, fit_nanoseconds(fit), run_circular, fit);
}

bool fit_run(struct fit *fit, struct training *training, const uint32_t *rows, size_t count,
             struct ladder ladder, double share)
{
    *fit = (struct fit){.training = training, .ladder = ladder, .share = share, .count = count};
    return arrange(fit, rows) && run_trainer(fit);
}

void fit_close(struct fit *fit)
{
    pool_free(&fit->storage);
}

csvm_model *fit_model(struct training *training, const uint32_t *rows, size_t count, double share,
                      struct text *log)
{
    struct fit fit;
    csvm_model *model = NULL;
    if (fit_run(&fit, training, rows, count, (struct ladder){&training->options->cost, 1}, share))
        model = fit_take_model(&fit, 0, log);
    fit_close(&fit);
    return model;
}

/* Most multipliers that are at a bound stay there as C rises, so all are scaled up with it. If few
 * are, the solution is near the hard margin's, and they are left alone; but nu-SVR fixes their sum.
 */
void fit_climb(const struct fit *fit, size_t rung, const struct problem *problem, double *bounds,
               double bound_factor, struct multipliers *multipliers, struct solver *solver)
{
    const struct training *training = fit->training;
    if (!type_has(training->options->type, CSVM_USES_COST))
        return;
    size_t at_bound = 0;
    size_t inside = 0;
    for (size_t v = 0; v < multipliers->count; v++) {
        struct variable variable = multipliers->variables[v];
        at_bound += variable.alpha >= bounds[variable.point];
        inside += variable.alpha > 0 && variable.alpha < bounds[variable.point];
    }
    double cost = bound_factor * fit->ladder.costs[rung];
    double ratio = fit->ladder.costs[rung] / fit->ladder.costs[rung - 1];
    if (at_bound * HARD_MARGIN_RATIO >= inside || training->options->type == CSVM_NU_SVR) {
        for (size_t v = 0; v < multipliers->count; v++) {
            struct variable *variable = &multipliers->variables[v];
            double bound = training_bound(training, problem->points[variable->point], cost);
            double alpha = ratio * variable->alpha;
            variable->alpha =
                variable->alpha >= bounds[variable->point] || alpha > bound ? bound : alpha;
        }
        solver_scale(solver, ratio);
    }
    for (size_t p = 0; p < problem->point_count; p++)
        bounds[p] = training_bound(training, problem->points[p], cost);
}
