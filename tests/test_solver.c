/* The solver on its own: starting from an earlier solution. */
#include "kernel_matrix.h"
#include "plain.h"
#include "suites.h"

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
    bool in_plane = dimensions == 2;
    struct direction *directions = scratch(CLASSES_USED, sizeof *directions);
    for (int c = 0; c < CLASSES_USED; c++)
        directions[c] = in_plane ? (struct direction){cos(1.5 * c), sin(1.5 * c), 1}
                                 : (struct direction){c < CLASSES_USED / 2 ? 1 : -1, 0, 1};
    struct variable *variables = scratch(ROWS, sizeof *variables);
    for (uint32_t p = 0; p < ROWS; p++)
        variables[p] = (struct variable){p, (uint32_t)sample->y[p] - 1, 0};

    struct program *program = scratch(1, sizeof *program);
    program->bounds = scratch(ROWS, sizeof(double));
    program->multipliers = (struct multipliers){ROWS, variables, CLASSES_USED, directions};
    program->problem = (struct problem){.dimensions = dimensions,
                                        .groups = !in_plane,
                                        .kernel_shift = in_plane,
                                        .point_count = ROWS,
                                        .points = every_point(ROWS),
                                        .bounds = program->bounds};
    program->solver =
        until_end(solver_open(test_context, matrix, &program->problem), release_solver);
    return program;
}

static double solve(struct program *program, double bound, double tolerance)
{
    for (int p = 0; p < ROWS; p++)
        program->bounds[p] = bound;
    struct solution solution;
    ck_assert(solver_run(program->solver, &program->multipliers,
                         (struct stopping){.tolerance = tolerance, .shrinking = true}, &solution));
    ck_assert(solution.converged);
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

SUITE(solver)
{
    tcase_add_loop_test(tests, a_warm_start_reaches_the_cold_objective, 0, 4);
}
