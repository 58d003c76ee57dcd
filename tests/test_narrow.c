/* Narrow kernels, whose negligible values are skipped: the results are the same, for less work. */
#include "certificate.h"
#include "kernel_matrix.h"
#include "plain.h"
#include "suites.h"

#include "model/model.h"
#include "model/prepared.h"

enum { ROWS = 4200, INDICATORS = 30, CHECKED_ROWS = 40 };

/* Two features; or those and an indicator, which keeps groups of rows out of each other's reach. */
static struct sample narrow_sample(csvm_type type, bool has_indicator, int seed, int rows)
{
    struct sample sample =
        sample_for(type, (struct shape){.seed = seed,
                                        .rows = rows,
                                        .columns = 2 + has_indicator,
                                        .classes = type == CSVM_CIRCULAR ? 5 : 2});
    uint64_t bits = 1;
    for (int i = 0; has_indicator && i < rows; i++)
        sample.x[i][2] =
            (struct svm_node){3 + draw_below(&bits, 1 + draw_below(&bits, INDICATORS)), 1};
    sample.columns += has_indicator * INDICATORS;
    return sample;
}

static struct settings narrow_settings(csvm_type type, csvm_kernel kernel, bool has_indicator)
{
    struct settings settings = usual_settings(type);
    settings.kernel = kernel;
    settings.gamma = has_indicator ? 40 : kernel == CSVM_RBF ? 300 : 120;
    return settings;
}

static void release_locality(void *matrix)
{
    matrix_drop_locality(matrix);
}

static const csvm_kernel NARROW_KERNELS[] = {CSVM_RBF, CSVM_EXPONENTIAL, CSVM_LAPLACIAN};

struct localised {
    struct sample sample;
    struct settings settings;
    struct matrix *matrix;
    const uint32_t *order;
    enum precision precision;
};

static double plain_at(const struct localised *trial, size_t a, size_t b)
{
    return plain_kernel(&trial->settings, trial->sample.x[trial->order[a]],
                        trial->sample.x[trial->order[b]]);
}

static void check_sums(const struct localised *trial)
{
    uint64_t seed = 1;
    double *weights[2];
    double *sums[2];
    for (size_t k = 0; k < 2; k++) {
        weights[k] = scratch(ROWS, sizeof(double));
        sums[k] = scratch(ROWS, sizeof(double));
        for (size_t i = 0; i < ROWS; i++) /* of one sign, so that what is left out adds up */
            weights[k][i] = pow(10, draw_between(&seed, -4, 0));
    }
    struct terms terms = {trial->order, ROWS, 2, (const double *const *)weights};
    size_t before = matrix_counts(trial->matrix).computed;
    ck_assert(matrix_add(trial->matrix, trial->precision, &terms, trial->order, ROWS, sums));
    ck_assert_uint_lt(matrix_counts(trial->matrix).computed - before, ROWS * ROWS / 4);
    double error = 4 * matrix_error(trial->matrix, trial->precision);
    for (size_t t = ROWS - 1; t < ROWS; t -= ROWS / CHECKED_ROWS) {
        double expected[2] = {0, 0};
        for (size_t s = 0; s < ROWS; s++) {
            double value = plain_at(trial, s, t);
            expected[0] += weights[0][s] * value;
            expected[1] += weights[1][s] * value;
        }
        for (size_t k = 0; k < 2; k++)
            require_near(sums[k][t], expected[k], trial->matrix->negligible + error * expected[k]);
    }
}

static void check_block(const struct localised *trial)
{
    enum { SIZE = 300, WIDTH = 320 };
    size_t stride = WIDTH * real_size(trial->precision);
    void *block = memset(scratch(WIDTH, stride), 0x7f, WIDTH * stride);
    ck_assert(matrix_block(trial->matrix, trial->precision, trial->order, SIZE, block, stride));
    double error = 4 * matrix_error(trial->matrix, trial->precision);
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++)
            require_near(real_at(trial->precision, block, i * WIDTH + j), plain_at(trial, i, j),
                         error);
}

START_TEST(a_localised_matrix_matches_the_plain_kernel)
{
    bool has_indicator = _i % 2;
    struct localised trial = {
        narrow_sample(CSVM_C_SVC, has_indicator, _i, ROWS),
        narrow_settings(CSVM_C_SVC, NARROW_KERNELS[_i / 2 % 3], has_indicator)};
    trial.matrix = scratch(1, sizeof *trial.matrix);
    *trial.matrix =
        *kernel_matrix_of(&trial.sample, &trial.settings, simd_named(instruction_set(_i / 6)));
    trial.order =
        matrix_localise(until_end(trial.matrix, release_locality), every_point(ROWS), ROWS, false);
    ck_assert_ptr_nonnull(trial.order);
    trial.matrix->negligible = 1e-7;
    for (trial.precision = SINGLE; trial.precision < PRECISIONS; trial.precision++) {
        check_sums(&trial);
        check_block(&trial);
    }
}
END_TEST

START_TEST(a_wide_kernel_is_not_localised)
{
    struct settings settings = usual_settings(CSVM_C_SVC);
    struct sample sample = narrow_sample(CSVM_C_SVC, false, 0, ROWS);
    struct matrix matrix = *kernel_matrix_of(&sample, &settings, simd_chosen(test_context));
    ck_assert_ptr_null(matrix_localise(&matrix, every_point(ROWS), ROWS, false));
}
END_TEST

START_TEST(narrow_problems_close_the_gap)
{
    static const csvm_type CHOSEN[] = {CSVM_C_SVC, CSVM_ONE_CLASS, CSVM_NU_SVR, CSVM_CIRCULAR};
    struct settings settings = narrow_settings(CHOSEN[_i], CSVM_RBF, _i % 2);
    settings.tolerance = _i == 0 ? 1e-7 : 1e-3;
    struct sample sample = narrow_sample(settings.type, _i % 2, _i, ROWS);
    require_optimal(&sample, &settings);
}
END_TEST

START_TEST(narrow_models_ignore_the_threads)
{
    struct settings settings = narrow_settings(CSVM_CIRCULAR, CSVM_RBF, true);
    struct sample sample = narrow_sample(settings.type, true, 0, 2 * ROWS);
    csvm_context_set_threads(test_context, 1);
    const char *expected = model_text(train(&sample, &settings));
    csvm_context_set_threads(test_context, 3);
    require(strcmp(model_text(train(&sample, &settings)), expected) == 0, "the models differ");
}
END_TEST

/* A tiny C makes every row a support vector. */
START_TEST(narrow_predictions_match_the_plain_sum_in_any_batch)
{
    bool has_indicator = _i % 2;
    struct settings settings =
        narrow_settings(CSVM_CIRCULAR, NARROW_KERNELS[_i / 2], has_indicator);
    settings.gamma *= 2;
    settings.cost = 0.01;
    struct sample sample = narrow_sample(settings.type, has_indicator, _i, ROWS + ROWS / 4);
    const csvm_model *model = train(&sample, &settings);
    struct sample test = narrow_sample(settings.type, has_indicator, _i + 1, 300);
    test.x[3][0].value = 1e300;
    test.x[5][1 + has_indicator] =
        (struct svm_node){test.columns + 1, 0.01}; /* an unseen feature */
    test.columns++;
    struct predictions found = predict(model, &test);
    const struct member *member = model->members;
    ck_assert_ptr_nonnull(member->prepared[DOUBLE]->near.weights);

    for (int row = 0; row < CHECKED_ROWS; row++) {
        double expected[2] = {-member->rho[0], -member->rho[1]};
        for (size_t s = 0; s < member->centres.count; s++) {
            double value = plain_kernel(&settings, test.x[row], sample.x[member->rows[s]]);
            expected[0] += member->coefficients[0][s] * value;
            expected[1] += member->coefficients[1][s] * value;
        }
        struct sample alone = {1, test.columns, test.x + row, test.y + row};
        require_same_bits(predict(model, &alone).values, found.values + 2 * row, 2);
        for (int k = 0; k < 2; k++)
            require_near(found.values[2 * row + k], expected[k], 1e-11);
    }
}
END_TEST

SUITE(narrow)
{
    tcase_add_loop_test(tests, narrow_predictions_match_the_plain_sum_in_any_batch, 0, 6);
    tcase_add_loop_test(tests, a_localised_matrix_matches_the_plain_kernel, 0,
                        6 * instruction_set_count());
    tcase_add_test(tests, a_wide_kernel_is_not_localised);
    tcase_add_loop_test(tests, narrow_problems_close_the_gap, 0, 4);
    tcase_add_test(tests, narrow_models_ignore_the_threads);
}
