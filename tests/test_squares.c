/* Least squares on the ring and the learned widths, against plain dense algebra. */
#include "plain.h"
#include "shell.h"
#include "suites.h"

#include "squares/slopes.h"
#include "squares/widths.h"

enum { ROWS = 150, MOMENTS = 14, PERIOD = 360, SECTORS = 12 };

/* Gauss-Jordan, which a positive definite matrix allows without pivoting. `b` becomes the answer.
 */
static void plain_solve(int n, double *a, int columns, double *b)
{
    for (int pivot = 0; pivot < n; pivot++) {
        for (int i = 0; i < n; i++) {
            double factor = i == pivot ? 0 : a[i * n + pivot] / a[pivot * n + pivot];
            for (int j = pivot; j < n; j++)
                a[i * n + j] -= factor * a[pivot * n + j];
            for (int k = 0; k < columns; k++)
                b[i * columns + k] -= factor * b[pivot * columns + k];
        }
    }
    for (int at = 0; at < n * columns; at++)
        b[at] /= a[at / columns * (n + 1)];
}

static double weight_of(const struct sample *sample, int row)
{
    return sample->weights ? sample->weights[row] : 1;
}

/* The first sector is centred on the label 0, and starts at the plane's direction 0. */
static double plain_moment(double label, int moment)
{
    int harmonic = moment / 2 + 1;
    double angle = harmonic * (2 * M_PI * label / PERIOD + M_PI / SECTORS);
    return moment % 2 == 0 ? cos(angle) : sin(angle);
}

/* A row of weight 0 gets so large a ridge that its coefficients are 0. */
static double *plain_moments(const struct settings *settings, const struct sample *sample,
                             const struct sample *test)
{
    int n = sample->rows;
    double *system = plain_kernel_matrix(settings, sample, sample);
    double *coefficients = scratch((size_t)n * MOMENTS, sizeof(double));
    double means[MOMENTS] = {0};
    double total = 0;
    for (int i = 0; i < n; i++) {
        total += weight_of(sample, i);
        system[i * n + i] += 1 / (settings->cost * fmax(weight_of(sample, i), 1e-100));
    }
    for (int at = 0; at < n * MOMENTS; at++)
        means[at % MOMENTS] += weight_of(sample, at / MOMENTS) *
                               plain_moment(sample->y[at / MOMENTS], at % MOMENTS) / total;
    for (int at = 0; at < n * MOMENTS; at++)
        coefficients[at] =
            plain_moment(sample->y[at / MOMENTS], at % MOMENTS) - means[at % MOMENTS];
    plain_solve(n, system, MOMENTS, coefficients);
    const double *kernel = plain_kernel_matrix(settings, test, sample);
    double *values = scratch((size_t)test->rows * MOMENTS, sizeof(double));
    for (int at = 0; at < test->rows * MOMENTS; at++) {
        values[at] = means[at % MOMENTS];
        for (int i = 0; i < n; i++)
            values[at] += kernel[at / MOMENTS * n + i] * coefficients[i * MOMENTS + at % MOMENTS];
    }
    return values;
}

static struct sample angle_sample(struct shape shape)
{
    shape.labelling = ANGLE_LABELS;
    shape.classes = 7;
    return sample_draw(shape);
}

static struct settings squares_settings(csvm_kernel kernel)
{
    struct settings settings = usual_settings(CSVM_LEAST_SQUARES);
    settings.kernel = kernel;
    settings.period = PERIOD;
    settings.sectors = SECTORS;
    return settings;
}

static const csvm_kernel KERNELS[] = {CSVM_LINEAR, CSVM_POLYNOMIAL, CSVM_RBF, CSVM_EXPONENTIAL,
                                      CSVM_LAPLACIAN};

/* The large C is past what a factor in single precision can serve. */
START_TEST(moments_are_those_of_a_plain_dense_solve)
{
    struct settings settings = squares_settings(KERNELS[_i % COUNT(KERNELS)]);
    struct shape shape = {.seed = _i,
                          .rows = ROWS + _i,
                          .columns = 6,
                          .nonzeros = _i % 3 == 1 ? 3 : 0,
                          .duplicates = _i % 2 == 1,
                          .weighted = _i % 4 >= 2};
    struct sample sample = angle_sample(shape);
    shape.seed += 100;
    struct sample test = angle_sample(shape);
    settings.cost = _i < 2 * COUNT(KERNELS) ? 4 : 1e6;
    settings.tolerance = 1e-5;
    const double *expected = plain_moments(&settings, &sample, &test);
    for (int set = 0; set < instruction_set_count(); set++) {
        ck_assert_int_eq(setenv("CIRCSVM_SIMD", instruction_set(set), 1), 0);
        struct predictions found = predict(train(&sample, &settings), &test);
        ck_assert_uint_eq(found.outputs, MOMENTS);
        for (int at = 0; at < test.rows * MOMENTS; at++)
            require_near(found.values[at], expected[at], 2e-5 * (1 + fabs(expected[at])));
    }
}
END_TEST

START_TEST(a_precomputed_kernel_gives_the_same_moments)
{
    struct settings settings = squares_settings(CSVM_EXPONENTIAL);
    struct sample sample = angle_sample((struct shape){.seed = 1, .rows = ROWS, .columns = 4});
    struct sample rows = plain_precomputed(&settings, &sample, &sample);
    const double *expected = plain_moments(&settings, &sample, &sample);
    settings.kernel = CSVM_PRECOMPUTED;
    struct predictions found = predict(model_from_text(model_text(train(&rows, &settings))), &rows);
    for (int at = 0; at < ROWS * MOMENTS; at++)
        require_near(found.values[at], expected[at], 1e-4);
}
END_TEST

enum { FEATURES = 5, TARGETS = 2, SLOPED_ROWS = 70 };

static const double GAMMA = 0.7, ROUNDING = 0.2;

static double plain_fit(const double *x, const double *coefficients, const double *at, int target)
{
    double sum = 0;
    for (int s = 0; s < ROWS; s++) {
        double square = ROUNDING * ROUNDING;
        for (int j = 0; j < FEATURES; j++)
            square += pow(at[j] - x[s * FEATURES + j], 2);
        sum += coefficients[s * TARGETS + target] * exp(-GAMMA * sqrt(square));
    }
    return sum;
}

static double numerical_slope(const double *x, const double *coefficients, int feature)
{
    const double step = 1e-5;
    double sum = 0;
    for (int at = 0; at < SLOPED_ROWS * TARGETS; at++) {
        double moved[FEATURES];
        memcpy(moved, x + (size_t)(at / TARGETS) * FEATURES, sizeof moved);
        moved[feature] += step;
        double after = plain_fit(x, coefficients, moved, at % TARGETS);
        moved[feature] -= 2 * step;
        sum += pow((after - plain_fit(x, coefficients, moved, at % TARGETS)) / (2 * step), 2);
    }
    return sum / SLOPED_ROWS;
}

/* Only the first two features matter, and the first more. */
static struct view draw_features(uint64_t seed, double *targets)
{
    double *x = scratch((size_t)ROWS * FEATURES, sizeof *x);
    uint32_t *which = scratch(ROWS, sizeof *which);
    for (size_t i = 0; i < ROWS; i++) {
        which[i] = (uint32_t)i;
        for (size_t j = 0; j < FEATURES; j++)
            x[i * FEATURES + j] = draw_between(&seed, -1, 1);
        targets[i * TARGETS] = cos(2 * x[i * FEATURES] + x[i * FEATURES + 1]);
        targets[i * TARGETS + 1] = sin(2 * x[i * FEATURES] + x[i * FEATURES + 1]);
    }
    return (struct view){.count = ROWS, .doubles = x, .width = FEATURES, .which = which};
}

START_TEST(slopes_are_the_numerical_derivatives)
{
    double targets[ROWS * TARGETS];
    double slopes[FEATURES];
    struct view rows = draw_features((uint64_t)_i, targets);
    struct ridge ridge;
    ck_assert_int_eq(setenv("CIRCSVM_SIMD", instruction_set(_i % instruction_set_count()), 1), 0);
    ck_assert(ridge_open(test_context, &ridge, CSVM_EXPONENTIAL, rows, (struct view){0},
                         (struct targets){targets, TARGETS}));
    ck_assert(
        ridge_solve(&ridge, (struct kernel_formula){CSVM_EXPONENTIAL, .gamma = GAMMA}, 8, 1e-6, 0));
    ck_assert(ridge_slopes(&ridge, ROUNDING, SLOPED_ROWS, TARGETS, FEATURES, slopes));
    for (int j = 0; j < FEATURES; j++)
        require_near(slopes[j] / numerical_slope(rows.doubles, ridge.coefficients, j), 1, 1e-3);
    ridge_close(&ridge);
}
END_TEST

START_TEST(idle_features_lose_their_widths)
{
    double targets[ROWS * TARGETS];
    double widths[FEATURES];
    struct view rows = draw_features((uint64_t)_i, targets);
    ck_assert(widths_learn(test_context, rows, (struct width_targets){{targets, TARGETS}, TARGETS},
                           3, FEATURES, widths));
    ck_assert_double_gt(widths[0], widths[1]);
    for (int j = 2; j < FEATURES; j++)
        ck_assert_double_lt(widths[j], widths[1] / 4);
}
END_TEST

static void write_angles(int rows)
{
    struct sample sample = angle_sample((struct shape){.seed = 2, .rows = rows, .columns = 3});
    struct sample test = angle_sample((struct shape){.seed = 3, .rows = 400, .columns = 3});
    sample_write(&sample, "train");
    sample_write(&test, "test");
}

static double test_error(const char *options)
{
    succeeds(format("svm-train -s 10 --period 360 --wrap -t 5 %s train model", options));
    return number_after(succeeds("svm-predict --angle test model out").out, "angular error = ");
}

START_TEST(regions_are_nearly_as_good_as_one_system)
{
    write_angles(1600);
    double exact = test_error("-g 0.5");
    require_near(test_error("-g 0.5 --region 200") / exact, 1, 0.03);
    require_contains(read_file("model"), "\nmembers 16 1\n");
}
END_TEST

START_TEST(regions_can_cut_huge_values)
{
    write_angles(ROWS);
    succeeds("sed 's/ 1:[^ ]*/&e200/; s/e-[0-9]*e/e/' train >huge && svm-train -s 10 --period 360 "
             "--wrap -t 6 --region 50 huge model");
    ck_assert_ptr_null(strstr(model_text(load_model("model")), "nan"));
}
END_TEST

START_TEST(a_blend_is_the_mean_of_its_parts)
{
    static const char *const WAYS[] = {"--blend 5:0.5:4,2:1:2", "-t 5 -g 0.5 -c 4",
                                       "-t 2 -g 1 -c 2"};
    const char *values[COUNT(WAYS)];
    write_angles(ROWS);
    for (int i = 0; i < COUNT(WAYS); i++)
        values[i] =
            succeeds(
                format("svm-train -q -s 10 --period 360 --wrap %s train model && svm-predict -q "
                       "--values test model out && sed 1d out | tr , ' ' | cut -d ' ' -f 2-",
                       WAYS[i]))
                .out;
    for (int at = 0; at < 100 * MOMENTS; at++) {
        double mean = (next_number(&values[1]) + next_number(&values[2])) / 2;
        double blended = next_number(&values[0]);
        require_near(blended, mean, 1e-4);
    }
}
END_TEST

/* Half the rows point east and half west, whatever their features. */
START_TEST(probabilities_can_have_two_modes)
{
    succeeds("awk 'BEGIN { for (i = 0; i < 300; i++) print 90 + 180 * (i % 2), \"1:\" int(i / 2) / "
             "150 }' >train");
    succeeds("svm-train -s 10 -b 1 --period 360 --sectors 8 train model");
    const char *line = succeeds("svm-predict -q -b 1 train model out && sed -n 150p out").out;
    double chances[1 + 8];
    for (int i = 0; i < COUNT(chances); i++)
        chances[i] = next_number(&line);
    require_near(chances[1 + 2], 0.5, 0.06);
    require_near(chances[1 + 6], 0.5, 0.06);
}
END_TEST

static const char *const SHAPES[] = {"-s 10", "-s 10 -b 1 --widths 2 --scale",
                                     "-s 10 --region 100 --blend 5:1:4,6:1:2 -b 1",
                                     "-s 5 --widths 2 -t 6", "-s 0 --widths 1 -b 1"};

START_TEST(a_model_is_the_same_at_any_threads_and_after_reading)
{
    write_angles(700);
    for (int threads = 1; threads <= 3; threads += 2)
        succeeds(format("svm-train --period 360 --wrap %s --threads %d train model%d", SHAPES[_i],
                        threads, threads));
    require_same_file("model3", "model1");
    ck_assert(strcmp(model_text(load_model("model1")), read_file("model1")) == 0);
    require_contains(read_file("model1"), "\ncircsvm_format 2\n");
}
END_TEST

START_TEST(a_model_of_members_cut_anywhere_is_refused)
{
    write_angles(120);
    succeeds("svm-train -s 10 --period 360 --wrap --region 60 --widths 1 train model");
    const char *text = read_file("model");
    for (size_t length = 0; length < strlen(text); length += 1 + length / 40) {
        csvm_model *model = NULL;
        require(csvm_model_from_text(test_context, format("%.*s", (int)length, text), &model) ==
                    CSVM_BAD_INPUT,
                "%zu bytes make a model", length);
    }
}
END_TEST

SUITE(squares)
{
    tcase_add_loop_test(tests, moments_are_those_of_a_plain_dense_solve, 0, 3 * COUNT(KERNELS));
    tcase_add_test(tests, a_precomputed_kernel_gives_the_same_moments);
    tcase_add_loop_test(tests, slopes_are_the_numerical_derivatives, 0, 3);
    tcase_add_loop_test(tests, idle_features_lose_their_widths, 0, 3);
    tcase_add_test(tests, regions_are_nearly_as_good_as_one_system);
    tcase_add_test(tests, regions_can_cut_huge_values);
    tcase_add_test(tests, a_blend_is_the_mean_of_its_parts);
    tcase_add_test(tests, probabilities_can_have_two_modes);
    tcase_add_loop_test(tests, a_model_is_the_same_at_any_threads_and_after_reading, 0,
                        COUNT(SHAPES));
    tcase_add_test(tests, a_model_of_members_cut_anywhere_is_refused);
}
