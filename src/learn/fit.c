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
    for (uint32_t id = 1; id < training->class_count; id++)
        runs[id].first = runs[id - 1].first + runs[id - 1].count;
}

/* A circular type has every place of the ring. The others have the classes that have rows. */
static size_t order_classes(const struct fit *fit, struct row_list rows, uint32_t *order)
{
    const struct training *training = fit->training;
    csvm_type type = fit->options->type;
    if (type_has(type, CSVM_IS_CIRCULAR)) {
        for (uint32_t id = 0; id < training->class_count; id++)
            order[id] = id;
        return training->class_count;
    }
    if (type_is_by_pairs(type))
        return training_class_order(
            training, fit->learner->keeps_absent_classes ? training->labelled : rows, order);
    size_t classes = training_class_order(training, rows, order);
    if (training->ring.size > 0)
        qsort(order, classes, sizeof *order, by_value);
    return classes;
}

static bool arrange(struct fit *fit, struct row_list rows)
{
    struct pool *pool = &fit->storage;
    const struct training *training = fit->training;
    csvm_context *context = fit->context;
    fit->class_ids = pool_take(context, pool, training->class_count, sizeof *fit->class_ids);
    if (!fit->class_ids)
        return false;
    fit->class_count = order_classes(fit, rows, fit->class_ids);

    bool *chosen = pool_take_zeroed(context, pool, training->present.count, sizeof *chosen);
    struct class_run *runs = pool_take_zeroed(context, pool, training->class_count, sizeof *runs);
    fit->points = pool_take(context, pool, fit->count, sizeof *fit->points);
    fit->classes = pool_take(context, pool, fit->class_count, sizeof *fit->classes);
    fit->steps = pool_take(context, pool, fit->path.count, sizeof *fit->steps);
    size_t columns = coefficient_count(fit->options->type, fit->class_count);
    size_t outputs = output_count(fit->options->type, fit->class_count);
    for (size_t i = 0; fit->steps && i < fit->path.count; i++)
        fit->steps[i] = (struct path_step){
            pool_take_zeroed(context, pool, columns * fit->count, sizeof(double)),
            pool_take(context, pool, outputs, sizeof(struct report)),
            pool_take_zeroed(context, pool, outputs, sizeof(double))};
    if (!context_ok(context))
        return false;
    sort_points(fit, rows.rows, chosen, runs);
    for (size_t c = 0; c < fit->class_count; c++)
        fit->classes[c] = runs[fit->class_ids[c]];
    return true;
}

double fit_bound(const struct fit *fit, uint32_t point, double cost)
{
    const struct training *training = fit->training;
    uint32_t row = training->row_of_point[point];
    double weight = data_weight(training->data, row);
    if (!type_has(fit->options->type, CSVM_USES_COST))
        return weight;
    weight *= training->class_weights[training->class_of_row[row]];
    return weight == 0 ? 0 : cost * weight; /* the product may underflow, and C be infinite */
}

double fit_nanoseconds(const struct fit *fit)
{
    double values = 4 * (double)fit->path.count * (double)fit->count * (double)fit->count;
    return matrix_nanoseconds(&fit->matrix, values);
}

static void run_circular(void *fit, size_t item)
{
    (void)item;
    train_circular(fit);
}

static bool solve(struct fit *fit)
{
    enum trainer trainer = trainer_of(fit->options->type);
    if (trainer == PROBLEMS_ON_ALL_ROWS)
        return train_on_all_rows(fit);
    if (trainer == BINARY_PROBLEMS)
        return train_binary_problems(fit);
    /* A loop of one item starts the threads once, for all the loops within it. */
    return parallel_for(fit->context, 1, fit_nanoseconds(fit), run_circular, fit);
}

bool train_by_solver(const struct learner *learner, struct row_list rows, struct c_path path,
                     model_receiver *receive, void *user)
{
    struct fit fit = {.learner = learner,
                      .context = learner->context,
                      .options = learner->options,
                      .training = learner->training,
                      .matrix = *learner->space->matrix,
                      .path = path,
                      .count = rows.count};
    fit.matrix.formula = learner->options->formula;
    bool ok = arrange(&fit, rows) && solve(&fit);
    for (size_t step = 0; ok && step < path.count; step++) {
        csvm_model *model = fit_take_model(&fit, step);
        if (step + 1 == path.count)
            pool_free(&fit.storage); /* the receiver may go on to train more */
        ok = model && receive(user, step, model);
    }
    pool_free(&fit.storage);
    return ok;
}

/* Most multipliers that are at a bound stay there as C rises, so all are scaled up with it. If few
 * are, the solution is near the hard margin's, and they are left alone; but nu-SVR fixes their sum.
 */
void fit_warm_start(const struct fit *fit, size_t step, const struct problem *problem,
                    double *bounds, double bound_factor, struct multipliers *multipliers,
                    struct solver *solver)
{
    if (!type_has(fit->options->type, CSVM_USES_COST))
        return;
    size_t at_bound = 0;
    size_t inside = 0;
    for (size_t v = 0; v < multipliers->count; v++) {
        struct variable variable = multipliers->variables[v];
        at_bound += variable.alpha >= bounds[variable.point];
        inside += variable.alpha > 0 && variable.alpha < bounds[variable.point];
    }
    double cost = bound_factor * fit->path.costs[step];
    double ratio = fit->path.costs[step] / fit->path.costs[step - 1];
    if (at_bound * HARD_MARGIN_RATIO >= inside || type_has(fit->options->type, CSVM_USES_NU)) {
        for (size_t v = 0; v < multipliers->count; v++) {
            struct variable *variable = &multipliers->variables[v];
            double bound = fit_bound(fit, problem->points[variable->point], cost);
            double alpha = ratio * variable->alpha;
            variable->alpha =
                variable->alpha >= bounds[variable->point] || alpha > bound ? bound : alpha;
        }
        solver_scale(solver, ratio);
    }
    for (size_t p = 0; p < problem->point_count; p++)
        bounds[p] = fit_bound(fit, problem->points[p], cost);
}
