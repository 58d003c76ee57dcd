/* The solver on its own: warm starts, why it ends, and how much work it does. Each budget leaves
 * some room, and is less than is needed without the method that it is about. */
#include "kernel_matrix.h"
#include "plain.h"
#include "suites.h"

#include "learn/aggregation.h"
#include "solver/solver.h"

enum { ROWS = 500, CLASSES_USED = 4 };

/* One variable per point, whose direction is that of its class. */
struct program {
    struct problem problem;
    struct multipliers multipliers;
    double *bounds;
    struct solver *solver;
};

static void release_solver(void *solver)
{
    solver_close(solver);
}

/* A C-SVC in one dimension, and a problem like cSVM's in two. */
static struct program *open_program(const struct sample *sample, struct matrix *matrix,
                                    size_t dimensions)
{
    size_t rows = (size_t)sample->rows;
    bool in_plane = dimensions == 2;
    struct direction *directions = scratch(CLASSES_USED, sizeof *directions);
    for (int c = 0; c < CLASSES_USED; c++)
        directions[c] = in_plane ? (struct direction){cos(1.5 * c), sin(1.5 * c), 1}
                                 : (struct direction){c < CLASSES_USED / 2 ? 1 : -1, 0, 1};
    struct variable *variables = scratch(rows, sizeof *variables);
    for (uint32_t p = 0; p < rows; p++)
        variables[p] = (struct variable){p, (uint32_t)sample->y[p] - 1, 0};

    struct program *program = scratch(1, sizeof *program);
    program->bounds = scratch(rows, sizeof(double));
    program->multipliers = (struct multipliers){rows, variables, CLASSES_USED, directions};
    program->problem = (struct problem){.dimensions = dimensions,
                                        .groups = !in_plane,
                                        .kernel_shift = in_plane,
                                        .point_count = rows,
                                        .points = every_point(rows),
                                        .bounds = program->bounds};
    program->solver =
        until_end(solver_open(test_context, matrix, &program->problem), release_solver);
    return program;
}

static struct solution run(struct program *program, double bound, struct stopping stopping)
{
    for (size_t p = 0; p < program->problem.point_count; p++)
        program->bounds[p] = bound;
    struct solution solution;
    ck_assert(solver_run(program->solver, &program->multipliers, stopping, &solution));
    return solution;
}

static double solve(struct program *program, double bound, double tolerance)
{
    struct solution solution = run(program, bound, (struct stopping){tolerance, .shrinking = true});
    ck_assert_int_eq(solution.ending, CONVERGED);
    return solution.objective;
}

static double plain_objective(const struct program *program, const double *kernel)
{
    const struct variable *first = program->multipliers.variables;
    double objective = 0;
    for (const struct variable *a = first; a < first + ROWS; a++) {
        struct direction u = program->multipliers.directions[a->direction];
        require(a->alpha >= 0 && a->alpha <= program->bounds[a->point], "alpha is %g", a->alpha);
        objective -= a->alpha;
        for (const struct variable *b = first; b < first + ROWS; b++) {
            struct direction v = program->multipliers.directions[b->direction];
            objective += a->alpha * b->alpha * (u.x * v.x + u.y * v.y) *
                         (kernel[a->point * ROWS + b->point] + program->problem.kernel_shift) / 2;
        }
    }
    return objective;
}

START_TEST(a_warm_start_reaches_the_cold_objective)
{
    size_t dimensions = 1 + (size_t)_i % 2;
    bool is_tight = _i >= 2;
    double tolerance = is_tight ? 1e-7 : 1e-3;
    double agreement = is_tight ? 1e-10 : 1e-5;
    struct settings settings = usual_settings(CSVM_C_SVC);
    struct sample sample = sample_draw(
        (struct shape){.seed = _i, .rows = ROWS, .columns = 4, .classes = CLASSES_USED});
    struct matrix *matrix = kernel_matrix_of(&sample, &settings, simd_chosen(test_context));
    const double *kernel = plain_kernel_matrix(&settings, &sample, &sample);
    struct program *warm = open_program(&sample, matrix, dimensions);
    for (int power = -3; power <= 6; power += 3) {
        double cold = solve(open_program(&sample, matrix, dimensions), exp2(power), tolerance);
        double reported = solve(warm, exp2(power), tolerance);
        double recomputed = plain_objective(warm, kernel);
        require_near(reported, cold, agreement * fabs(cold));
        require_near(recomputed, cold, agreement * fabs(cold));
    }
}
END_TEST

struct bill {
    struct solution solution;
    struct work work;
    struct matrix_counts values;
};

static struct bill bill_for(const struct sample *sample, const struct settings *settings,
                            size_t dimensions)
{
    struct matrix *matrix = kernel_matrix_of(sample, settings, simd_chosen(test_context));
    struct solution solution = run(open_program(sample, matrix, dimensions), settings->cost,
                                   (struct stopping){settings->tolerance, settings->shrinking});
    return (struct bill){solution, solution.work, matrix_counts(matrix)};
}

static struct sample draw(int rows, int columns)
{
    return sample_draw((struct shape){.rows = rows, .columns = columns, .classes = CLASSES_USED});
}

#define require_budget(bill, count, most)                                                          \
    require((bill).solution.ending == CONVERGED && (double)(bill).count <= (double)(most),         \
            "ending %d with " #count " = %zu, where %g are allowed", (bill).solution.ending,       \
            (bill).count, (double)(most))

START_TEST(newton_steps_finish_a_nearly_singular_problem)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.cost = 32768;
    settings.gamma = 1.0 / 8;
    struct sample sample = draw(ROWS, 4);
    struct bill bill = bill_for(&sample, &settings, 1 + (size_t)_i);
    require_budget(bill, work.smo_steps, 4000);
    require_budget(bill, work.newton_steps, 1500);
}
END_TEST

START_TEST(the_cache_spares_values_that_are_costly)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.cost = 8;
    struct sample sample = draw(1500, 230);
    struct bill bill = bill_for(&sample, &settings, 1);
    require_budget(bill, values.computed, 650000);
    ck_assert_uint_gt(bill.values.cached, bill.values.computed / 2);
}
END_TEST

START_TEST(sweeps_do_most_of_a_wide_linear_problem)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.kernel = CSVM_LINEAR;
    struct sample sample = sample_draw(
        (struct shape){.rows = 4000, .columns = 3000, .nonzeros = 20, .classes = CLASSES_USED});
    struct bill bill = bill_for(&sample, &settings, 1 + (size_t)_i);
    require_budget(bill, values.computed, 500000);
    require_budget(bill, work.sweep_steps, 150000);
}
END_TEST

START_TEST(shrinking_spares_the_settled_variables)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 3;
    settings.tolerance = 1e-9;
    struct sample sample = draw(6000, 7);
    struct bill bill = bill_for(&sample, &settings, 1);
    settings.shrinking = false;
    struct bill without = bill_for(&sample, &settings, 1);
    require_budget(bill, work.gradients, 0.9 * (double)without.work.gradients);
    require_budget(bill, values.computed, 0.9 * (double)without.values.computed);
}
END_TEST

/* Each C starts from the last one's solution, scaled up with all that was left out of its f. */
START_TEST(a_narrow_kernel_costs_a_fraction_along_a_path)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 2000;
    struct sample sample = draw(6000, 2);
    struct matrix *matrix = kernel_matrix_of(&sample, &settings, simd_chosen(test_context));
    struct program *warm = open_program(&sample, matrix, 1);
    double objective = 0;
    for (int power = -12; power <= 0; power += 3) {
        objective = solve(warm, exp2(power), 1e-3);
        for (size_t v = 0; v < warm->multipliers.count; v++)
            warm->multipliers.variables[v].alpha *= 8;
        solver_scale(warm->solver, 8);
    }
    struct bill cold = bill_for(&sample, &settings, 1);
    require_near(objective, cold.solution.objective, 1e-6 * -objective);
    require_budget(cold, values.computed, 3e7); /* the path included */
}
END_TEST

START_TEST(working_sets_of_neighbours_spare_passes_over_a_narrow_problem)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 5000;
    struct sample sample = draw(40000, 2);
    struct bill bill = bill_for(&sample, &settings, 1);
    require_budget(bill, work.gradients, 6e6);
}
END_TEST

/* The kernel is not narrow here, but more variables are free than a block holds. */
START_TEST(working_sets_of_neighbours_finish_many_free_variables)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 8;
    settings.cost = 16;
    struct sample sample = draw(6000, 7);
    for (int row = 0; row < sample.rows; row += 3)
        sample.y[row] = CLASSES_USED + 1 - sample.y[row];
    struct bill bill = bill_for(&sample, &settings, 1);
    require_budget(bill, work.gradients, 6e5);
    ck_assert_uint_gt(bill.work.tours, 0);
}
END_TEST

/* On a busy machine, one thread may finish a short job before the other wakes. */
START_TEST(a_second_thread_computes_kernel_values)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    struct sample sample = draw(8000, 6);
    csvm_context_set_threads(test_context, 2);
    for (int tries = 1; bill_for(&sample, &settings, 1).values.threads < 2; tries++)
        require(tries < 20, "one thread did all the work");
}
END_TEST

/* The wild row is one of thousands, so it can change the objective only a little. */
START_TEST(one_wild_cell_costs_little_and_spoils_nothing)
{
    static const struct {
        csvm_kernel kernel;
        double cell;
    } CASES[] = {{CSVM_LINEAR, 999999999}, {CSVM_POLYNOMIAL, 9999}, {CSVM_RBF, 9999999}};
    size_t dimensions = 1 + (size_t)_i % 2;
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.kernel = CASES[_i / 2].kernel;
    struct sample sample = draw(2000, 6);
    struct bill clean = bill_for(&sample, &settings, dimensions);
    sample.x[100][2].value = CASES[_i / 2].cell;
    struct bill wild = bill_for(&sample, &settings, dimensions);
    require_near(wild.solution.objective, clean.solution.objective,
                 0.01 * -clean.solution.objective);
    require_budget(wild, solution.steps, 3 * clean.solution.steps);
    require_budget(wild, values.computed, 3 * clean.values.computed);
}
END_TEST

/* The cell must not drag the centre, and equal wild rows must still have a value of 1. */
START_TEST(wild_cells_leave_the_rbf_kernel_in_single_precision)
{
    enum { POINTS = MOST_TILE_POINTS };
    struct settings settings = usual_settings(CSVM_C_SVC);
    struct sample sample = draw(POINTS, 6);
    const struct simd *simd = simd_chosen(test_context);
    double clean_error = matrix_error(kernel_matrix_of(&sample, &settings, simd), SINGLE);
    sample.x[5][2].value = sample.x[50][2].value = 9999999;
    struct matrix *matrix = kernel_matrix_of(&sample, &settings, simd);
    ck_assert_double_le(matrix_error(matrix, SINGLE), 2 * clean_error);
    float *block = scratch(POINTS, TILE_BYTES);
    ck_assert(matrix_block(matrix, SINGLE, every_point(POINTS), POINTS, block, TILE_BYTES));
    const double *plain = plain_kernel_matrix(&settings, &sample, &sample);
    for (int i = 0; i < POINTS * POINTS; i++)
        require_near(block[i], plain[i], 1e-6);
}
END_TEST

START_TEST(a_run_goes_on_while_the_objective_falls)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.cost = 1e6;
    settings.gamma = 0.35;
    struct sample sample = draw(8000, 8);
    struct solution solution = bill_for(&sample, &settings, 1).solution;
    ck_assert_int_eq(solution.ending, CONVERGED);
    ck_assert_uint_gt(solution.steps, 1000000); /* the steps that it is first given */
}
END_TEST

START_TEST(a_run_says_why_it_ended_early)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 30;
    struct sample sample = draw(ROWS, 4);
    struct matrix *matrix = kernel_matrix_of(&sample, &settings, simd_chosen(test_context));
    struct program *program = open_program(&sample, matrix, 1);
    ck_assert_int_eq(run(program, 1, (struct stopping){1e-3, .most_steps = 20}).ending, STEP_LIMIT);
    ck_assert_int_eq(run(program, 1, (struct stopping){1e-300}).ending, PRECISION_LIMIT);

    /* Dot products of 1e18 have no room for the other features. */
    settings.kernel = CSVM_LINEAR;
    for (int row = 0; row < ROWS; row += 25)
        sample.x[row][2].value = 999999999;
    ck_assert_int_eq(bill_for(&sample, &settings, 1).solution.ending, PRECISION_LIMIT);
}
END_TEST

static double beta_sum(const struct multipliers *multipliers)
{
    double sum = 0;
    for (const struct variable *v = multipliers->variables;
         v < multipliers->variables + multipliers->count; v++) {
        struct direction u = multipliers->directions[v->direction];
        sum += (1 + v->point) * v->alpha * (u.x + 3 * u.y + u.gain);
    }
    return sum;
}

/* Each variable goes to the bound that its gradient asks for, as a solver would nearly have it. */
START_TEST(aggregates_keep_beta_with_few_variables_however_many_lines)
{
    enum { POINTS = 50 };
    size_t lines = _i == 0 ? 180 : 720;
    struct direction *normals = scratch(lines, sizeof *normals);
    for (size_t line = 0; line < lines; line++)
        normals[line] = (struct direction){cos(M_PI * (double)line / (double)lines),
                                           sin(M_PI * (double)line / (double)lines), 1};
    uint64_t seed = 0;
    double f[2][POINTS];
    double bounds[POINTS];
    for (size_t p = 0; p < POINTS; p++) {
        f[0][p] = draw_between(&seed, -3, 3);
        f[1][p] = draw_between(&seed, -1, 5);
        bounds[p] = 1;
    }
    const double *fs[] = {f[0], f[1]};
    struct aggregation aggregation = {test_context, lines, normals, POINTS,
                                      scratch(POINTS, sizeof(uint32_t))};
    struct multipliers *multipliers = &aggregation.multipliers;
    for (size_t width = 243; width > 0; width /= 3) {
        double before = beta_sum(multipliers);
        ck_assert(aggregation_refine(&aggregation, fs, width, 1));
        require_near(beta_sum(multipliers), before, 1e-7);
        ck_assert_uint_le(multipliers->count, (width > 3 ? 27 : 11) * POINTS);
        if (width == 81)
            ck_assert_double_gt(aggregation_hidden_violation(&aggregation, fs, bounds), 0.1);
        for (struct variable *v = multipliers->variables;
             v < multipliers->variables + multipliers->count; v++) {
            struct direction u = multipliers->directions[v->direction];
            v->alpha = u.x * f[0][v->point] + u.y * f[1][v->point] < u.gain;
        }
    }
    ck_assert_double_eq(aggregation_hidden_violation(&aggregation, fs, bounds), 0);
    pool_free(&aggregation.storage);
}
END_TEST

SUITE(solver)
{
    tcase_add_loop_test(tests, aggregates_keep_beta_with_few_variables_however_many_lines, 0, 2);
    tcase_add_loop_test(tests, newton_steps_finish_a_nearly_singular_problem, 0, 2);
    tcase_add_test(tests, the_cache_spares_values_that_are_costly);
    tcase_add_loop_test(tests, sweeps_do_most_of_a_wide_linear_problem, 0, 2);
    tcase_add_test(tests, shrinking_spares_the_settled_variables);
    tcase_add_test(tests, a_narrow_kernel_costs_a_fraction_along_a_path);
    tcase_add_test(tests, working_sets_of_neighbours_spare_passes_over_a_narrow_problem);
    tcase_add_test(tests, working_sets_of_neighbours_finish_many_free_variables);
    tcase_add_test(tests, a_second_thread_computes_kernel_values);
    tcase_add_loop_test(tests, one_wild_cell_costs_little_and_spoils_nothing, 0, 6);
    tcase_add_test(tests, wild_cells_leave_the_rbf_kernel_in_single_precision);
    tcase_add_test(tests, a_run_goes_on_while_the_objective_falls);
    tcase_add_test(tests, a_run_says_why_it_ended_early);
    tcase_add_loop_test(tests, a_warm_start_reaches_the_cold_objective, 0, 4);
}
