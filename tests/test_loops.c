/* The vector loops against plain ones, in each instruction set and precision, at lengths on either
 * side of a vector and of a tile. The tile loops are reached through the kernel matrix. */
#include "kernel_matrix.h"
#include "plain.h"
#include "suites.h"

#include <float.h>

#include "kernel/matrix_state.h"

struct variant {
    const struct simd *simd;
    enum precision precision;
    double budget; /* the error allowed in a result near 1 */
};

static struct variant variant_of(int number)
{
    enum precision precision = (enum precision)(number % PRECISIONS);
    return (struct variant){simd_named(instruction_set(number / PRECISIONS)), precision,
                            64 * (precision == SINGLE ? FLT_EPSILON : DBL_EPSILON)};
}

static void check_block(struct variant variant, struct matrix *matrix, const double *plain,
                        size_t count)
{
    size_t tile = tile_points(variant.precision);
    size_t width = (count + tile - 1) / tile * tile;
    size_t stride = width * real_size(variant.precision);
    void *block = scratch(width, stride);
    ck_assert(matrix_block(matrix, variant.precision, every_point(count), count, block, stride));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            require_near(real_at(variant.precision, block, i * width + j), plain[i * count + j],
                         variant.budget * (1 + fabs(plain[i * count + j])));
}

static void check_sums(struct variant variant, struct matrix *matrix, const double *plain,
                       size_t count, size_t outputs)
{
    uint64_t seed = count;
    double *weights[2];
    double *sums[2];
    for (size_t k = 0; k < 2; k++) {
        weights[k] = scratch(count, sizeof(double));
        sums[k] = scratch(count, sizeof(double));
        for (size_t i = 0; i < count; i++)
            sums[k][i] = weights[k][i] = draw_between(&seed, -1, 1);
    }
    const uint32_t *points = every_point(count);
    struct terms terms = {points, count, outputs, (const double *const *)weights};
    ck_assert(matrix_add(matrix, variant.precision, &terms, points, count, sums));
    for (size_t k = 0; k < 2; k++) {
        for (size_t t = 0; t < count; t++) {
            double expected = weights[k][t];
            double size = 0;
            for (size_t s = 0; k < outputs && s < count; s++) {
                expected += weights[k][s] * plain[s * count + t];
                size += fabs(weights[k][s]) * (1 + fabs(plain[s * count + t]));
            }
            require_near(sums[k][t], expected, variant.budget * size);
        }
    }
}

START_TEST(kernel_values_match_the_plain_kernel)
{
    static const struct {
        int rows, columns, nonzeros;
    } SIZES[] = {{1, 1},      {2, 17},     {7, 16},        {31, 15},      {32, 9},   {33, 8},
                 {63, 7},     {64, 33},    {65, 3},        {129, 2},      {49, 210}, {1, 40, 1},
                 {33, 40, 3}, {65, 90, 7}, {31, 4000, 30}, {97, 2000, 17}};
    struct variant variant = variant_of(_i);
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = 0.7;
    for (int s = 0; s < COUNT(SIZES); s++) {
        struct sample sample = sample_draw((struct shape){.seed = s,
                                                          .rows = SIZES[s].rows,
                                                          .columns = SIZES[s].columns,
                                                          .classes = 3,
                                                          .nonzeros = SIZES[s].nonzeros});
        settings.degree = s % 6;
        /* The linear kernel exists only in double. */
        settings.kernel = variant.precision == DOUBLE ? CSVM_LINEAR : CSVM_POLYNOMIAL;
        for (; settings.kernel <= CSVM_LAPLACIAN; settings.kernel++) {
            if (settings.kernel == CSVM_PRECOMPUTED)
                continue;
            struct matrix *matrix = kernel_matrix_of(&sample, &settings, variant.simd);
            const double *plain = plain_kernel_matrix(&settings, &sample, &sample);
            check_block(variant, matrix, plain, (size_t)sample.rows);
            check_sums(variant, matrix, plain, (size_t)sample.rows, 1);
            check_sums(variant, matrix, plain, (size_t)sample.rows, 2);
        }
    }
}
END_TEST

/* A root would double the digits that |x|^2 + |y|^2 - 2 x.y loses. */
START_TEST(distance_kernels_are_exact_for_near_and_equal_rows)
{
    struct variant variant = variant_of(_i);
    static const struct shape SHAPES[] = {
        {.rows = 70, .columns = 9, .classes = 3},
        {.rows = 70, .columns = 90, .nonzeros = 7, .classes = 3},
        {.rows = 70, .columns = 3000, .nonzeros = 20, .classes = 3}};
    struct settings settings = usual_settings(CSVM_C_SVC);
    for (int s = 0; s < COUNT(SHAPES); s++) {
        struct sample sample = sample_draw(SHAPES[s]);
        struct sample twin = sample_draw(SHAPES[s]);
        for (int i = 0; i < sample.rows / 2; i++) {
            twin.x[i][0].value += i % 2 * pow(10, -(i % 11));
            sample.x[sample.rows - 1 - i] = twin.x[i];
        }
        for (settings.kernel = CSVM_EXPONENTIAL; settings.kernel <= CSVM_LAPLACIAN;
             settings.kernel++)
            check_block(variant, kernel_matrix_of(&sample, &settings, variant.simd),
                        plain_kernel_matrix(&settings, &sample, &sample), (size_t)sample.rows);
    }
}
END_TEST

/* The array is no larger than its values, so the sanitizers see a read past its end. */
START_TEST(borrowed_floats_give_the_plain_kernel)
{
    static const csvm_kernel KERNELS[] = {CSVM_LINEAR, CSVM_RBF, CSVM_LAPLACIAN};
    struct variant variant = variant_of(_i);
    struct settings settings = usual_settings(CSVM_C_SVC);
    for (int columns = 1; columns < 40; columns += 3) {
        struct sample sample =
            sample_draw((struct shape){.rows = 67, .columns = columns, .classes = 3});
        size_t rows = (size_t)sample.rows;
        float *floats = scratch(rows * (size_t)columns, sizeof *floats);
        uint32_t *backwards = scratch(rows, sizeof *backwards);
        for (size_t i = 0; i < rows; i++) {
            backwards[i] = (uint32_t)(rows - 1 - i);
            for (int j = 0; j < columns; j++)
                sample.x[i][j].value = floats[backwards[i] * columns + j] =
                    (float)sample.x[i][j].value;
        }
        struct view view = {
            .count = rows, .floats = floats, .width = (size_t)columns, .which = backwards};
        settings.kernel = KERNELS[columns / 3 % COUNT(KERNELS)];
        if (settings.kernel == CSVM_LINEAR && variant.precision == SINGLE)
            continue;
        settings.cache_size = 0; /* so that a table does not fit */
        struct matrix *matrix = kernel_matrix_of_view(view, &settings, variant.simd);
        ck_assert_ptr_eq(matrix->store->typed[variant.precision].points.table.values, floats);
        const double *plain = plain_kernel_matrix(&settings, &sample, &sample);
        check_block(variant, matrix, plain, rows);
        check_sums(variant, matrix, plain, rows, 2);
    }
}
END_TEST

/* Far enough for exp to underflow and tanh to saturate. */
START_TEST(exp_and_tanh_hold_over_their_whole_range)
{
    struct variant variant = variant_of(_i);
    struct sample sample = sample_draw((struct shape){.rows = 81, .columns = 1, .classes = 3});
    for (int i = 0; i < sample.rows; i++) /* products and the mean are exact */
        sample.x[i][0].value = (i - 40) * abs(i - 40) / 16.0;
    struct settings settings = usual_settings(CSVM_C_SVC);
    for (settings.kernel = CSVM_RBF; settings.kernel <= CSVM_SIGMOID; settings.kernel++)
        check_block(variant, kernel_matrix_of(&sample, &settings, variant.simd),
                    plain_kernel_matrix(&settings, &sample, &sample), (size_t)sample.rows);
}
END_TEST

/* A random small program, and a row of its matrix. */
struct trial {
    struct variant variant;
    const struct block_loops *loops;
    struct block_lanes lanes;
    void *row;
    uint64_t seed;
};

static const size_t BLOCK_LENGTHS[] = {16, 32, 48, 80, 272, LARGEST_BLOCK};

static double at(const struct trial *trial, const void *array, size_t i)
{
    return real_at(trial->variant.precision, array, i);
}

static void *draw_array(struct trial *trial, double least, double most)
{
    void *array = scratch(trial->lanes.length, real_size(trial->variant.precision));
    for (size_t i = 0; i < trial->lanes.length; i++)
        set_real(trial->variant.precision, array, i, draw_between(&trial->seed, least, most));
    return array;
}

static void *draw_masks(struct trial *trial)
{
    void *masks = draw_array(trial, 0, 0);
    for (size_t i = 0; i < trial->lanes.length; i++)
        if (i == 0 || draw_below(&trial->seed, 3) == 0)
            set_real(trial->variant.precision, masks, i, masked_score(trial->variant.precision));
    return masks;
}

/* Variable 0 is masked both ways, and its gradient is the least. */
static struct trial draw_trial(int number)
{
    struct variant variant = variant_of(number / COUNT(BLOCK_LENGTHS));
    struct trial trial = {variant,
                          variant.simd->block[variant.precision],
                          {BLOCK_LENGTHS[number % COUNT(BLOCK_LENGTHS)]},
                          .seed = (uint64_t)number};
    trial.lanes.gradient = draw_array(&trial, -1, 1);
    trial.lanes.diagonal = draw_array(&trial, 1, 2);
    trial.lanes.rise_mask = draw_masks(&trial);
    trial.lanes.fall_mask = draw_masks(&trial);
    trial.row = draw_array(&trial, -0.8, 0.8);
    set_real(variant.precision, trial.lanes.gradient, 0, -1.5);
    return trial;
}

static double *as_doubles(const struct trial *trial, const void *array)
{
    double *values = scratch(trial->lanes.length, sizeof *values);
    for (size_t i = 0; i < trial->lanes.length; i++)
        values[i] = at(trial, array, i);
    return values;
}

typedef double scorer(const struct trial *trial, size_t j);

static double rise_score(const struct trial *trial, size_t j)
{
    return at(trial, trial->lanes.rise_mask, j) < 0 ? -INFINITY
                                                    : -at(trial, trial->lanes.gradient, j);
}

static double fall_score(const struct trial *trial, size_t j)
{
    return at(trial, trial->lanes.fall_mask, j) < 0 ? -INFINITY
                                                    : at(trial, trial->lanes.gradient, j);
}

/* Twice what the objective gains if variable 0 rises as j falls. */
static double opposite_score(const struct trial *trial, size_t j)
{
    const struct block_lanes *lanes = &trial->lanes;
    double rate = fmax(0, fall_score(trial, j) - at(trial, lanes->gradient, 0));
    return rate * rate /
           (at(trial, lanes->diagonal, 0) + at(trial, lanes->diagonal, j) -
            2 * at(trial, trial->row, j));
}

/* Twice what it gains by moving both to their joint optimum, beyond moving variable 0 alone. */
static double free_score(const struct trial *trial, size_t j)
{
    const struct block_lanes *lanes = &trial->lanes;
    double a = at(trial, lanes->diagonal, 0);
    double b = at(trial, trial->row, j);
    double c = at(trial, lanes->diagonal, j);
    double first = -at(trial, lanes->gradient, 0);
    double second = -at(trial, lanes->gradient, j);
    double move_first = (c * first - b * second) / (a * c - b * b);
    double move_second = (a * second - b * first) / (a * c - b * b);
    if (at(trial, move_second > 0 ? lanes->rise_mask : lanes->fall_mask, j) < 0)
        return 0;
    return first * move_first + second * move_second - first * first / a;
}

static void require_best(const struct trial *trial, scorer *score, size_t chosen)
{
    ck_assert_uint_lt(chosen, trial->lanes.length);
    double best = -INFINITY;
    for (size_t j = 0; j < trial->lanes.length; j++)
        best = fmax(best, score(trial, j));
    require_near(score(trial, chosen), best, 0x1p-12 * fabs(best) + trial->variant.budget);
}

START_TEST(orient_matches_the_plain_loop)
{
    struct trial trial = draw_trial(_i);
    const void *xs = draw_array(&trial, -1, 1);
    const void *ys = draw_array(&trial, -1, 1);
    const double *before = as_doubles(&trial, trial.row);
    trial.loops->orient(trial.row, trial.lanes.length, 1, 0.6, -0.8, xs, ys);
    for (size_t j = 0; j < trial.lanes.length; j++)
        require_near(at(&trial, trial.row, j),
                     (before[j] + 1) * (0.6 * at(&trial, xs, j) - 0.8 * at(&trial, ys, j)),
                     trial.variant.budget);
}
END_TEST

START_TEST(a_step_updates_the_gradients_and_finds_the_steepest)
{
    struct trial trial = draw_trial(_i);
    const void *other = draw_array(&trial, -1, 1);
    const double *before = as_doubles(&trial, trial.lanes.gradient);
    struct steepest steepest = trial.loops->step(&trial.lanes, trial.row, 0.3, other, -0.2);
    for (size_t j = 0; j < trial.lanes.length; j++)
        require_near(at(&trial, trial.lanes.gradient, j),
                     before[j] + 0.3 * at(&trial, trial.row, j) - 0.2 * at(&trial, other, j),
                     trial.variant.budget);
    require_best(&trial, rise_score, steepest.rise);
    require_best(&trial, fall_score, steepest.fall);
}
END_TEST

START_TEST(partners_gain_the_most)
{
    struct trial trial = draw_trial(_i);
    require_best(&trial, opposite_score, trial.loops->opposite_partner(&trial.lanes, 0, trial.row));
    require_best(&trial, free_score, trial.loops->free_partner(&trial.lanes, 0, trial.row));
}
END_TEST

/* R' x must give back the right-hand sides. */
START_TEST(a_batch_is_solved_against_a_triangle)
{
    const struct factor_loops *loops = simd_named(instruction_set(_i))->factor;
    uint64_t seed = 0;
    for (size_t size = 0; size < 60; size += 1 + size / 8) {
        struct triangle factor = {size, triangle_stride(size)};
        factor.rows = scratch(size * factor.stride + 1, sizeof(double));
        batch_line *given = scratch(size + 1, sizeof *given);
        for (size_t i = 0; i < size; i++) {
            for (size_t j = i; j < size; j++)
                factor.rows[i * factor.stride + j] = (i == j) + draw_between(&seed, -0.1, 0.1);
            for (size_t c = 0; c < BATCH_COLUMNS; c++)
                given[i][c] = draw_between(&seed, -1, 1);
        }
        batch_line *x = memcpy(scratch(size + 1, sizeof *x), given, size * sizeof *x);
        batch_line *gram = scratch(BATCH_COLUMNS, sizeof *gram);
        loops->solve_batch(&factor, x);
        loops->subtract_gram(x, size, gram, 7);
        for (size_t c = 0; c < BATCH_COLUMNS; c++) {
            for (size_t j = 0; j < size; j++) {
                for (size_t i = 0; i <= j; i++)
                    given[j][c] -= factor.rows[i * factor.stride + j] * x[i][c];
                require_near(given[j][c], 0, 1e-13);
                gram[c % 7][c] += x[j][c % 7] * x[j][c];
            }
            require_near(gram[c % 7][c], 0, 1e-12);
        }
    }
}
END_TEST

START_TEST(instruction_sets_are_found_by_name)
{
    int count = instruction_set_count();
    for (int set = 0; set < count; set++)
        ck_assert_str_eq(simd_named(instruction_set(set))->name, instruction_set(set));
    ck_assert_str_eq(simd_named(NULL)->name, instruction_set(count - 1));
    ck_assert_ptr_null(simd_named("mmx"));
}
END_TEST

SUITE(loops)
{
    int variants = instruction_set_count() * PRECISIONS;
    int trials = variants * COUNT(BLOCK_LENGTHS);
    tcase_add_loop_test(tests, kernel_values_match_the_plain_kernel, 0, variants);
    tcase_add_loop_test(tests, distance_kernels_are_exact_for_near_and_equal_rows, 0, variants);
    tcase_add_loop_test(tests, borrowed_floats_give_the_plain_kernel, 0, variants);
    tcase_add_loop_test(tests, exp_and_tanh_hold_over_their_whole_range, 0, variants);
    tcase_add_loop_test(tests, orient_matches_the_plain_loop, 0, trials);
    tcase_add_loop_test(tests, a_step_updates_the_gradients_and_finds_the_steepest, 0, trials);
    tcase_add_loop_test(tests, partners_gain_the_most, 0, trials);
    tcase_add_loop_test(tests, a_batch_is_solved_against_a_triangle, 0, instruction_set_count());
    tcase_add_test(tests, instruction_sets_are_found_by_name);
}
