/* The circular types against the paper's own statement of them, and the symmetries of a ring. */
#include "plain.h"
#include "suites.h"

static const csvm_type CIRCULAR_TYPES[] = {CSVM_CIRCULAR, CSVM_BINARY_RELEVANCE,
                                           CSVM_CIRCULAR_ADJACENT};

static struct settings exact_settings(csvm_type type)
{
    struct settings settings = usual_settings(type);
    settings.tolerance = 1e-9;
    return settings;
}

static struct sample ring_sample(int seed, int rows, int classes)
{
    return sample_draw(
        (struct shape){.seed = seed, .rows = rows, .columns = 3, .classes = classes});
}

/* One of the r N constraints of equation (8): its row, v_(k, y) and its multiplier. */
struct constraint {
    int row;
    double v[2];
    double alpha;
};

/* The paper's s(k, y). Both count from 1. */
static int paper_sign(int r, int k, int y)
{
    for (int other = y + 1; other <= y + r / 2; other++)
        if (k % r == other % r)
            return -1;
    return 1;
}

static struct constraint *paper_constraints(const struct sample *sample, int r)
{
    struct constraint *constraints = scratch((size_t)sample->rows * (size_t)r, sizeof *constraints);
    for (int i = 0; i < sample->rows; i++) {
        for (int k = 1; k <= r; k++) {
            double angle = 2 * M_PI * (k - 1) / r + M_PI / 2;
            int sign = paper_sign(r, k, (int)sample->y[i]);
            constraints[i * r + k - 1] =
                (struct constraint){i, {sign * cos(angle), sign * sin(angle)}};
        }
    }
    return constraints;
}

/* One component of f at a point, given its kernel value with each row. */
static double paper_f(const struct constraint *constraints, int count, const double *kernel,
                      int component)
{
    double sum = 0;
    for (const struct constraint *c = constraints; c < constraints + count; c++)
        sum += c->alpha * c->v[component] * (kernel[c->row] + 1);
    return sum;
}

/* One sweep of coordinate ascent on the dual. Returns the largest move. */
static double sweep(struct constraint *constraints, int count, const double *kernel, int rows,
                    double cost)
{
    double largest = 0;
    for (struct constraint *c = constraints; c < constraints + count; c++) {
        const double *values = kernel + c->row * rows;
        double margin = c->v[0] * paper_f(constraints, count, values, 0) +
                        c->v[1] * paper_f(constraints, count, values, 1);
        double alpha = fmin(cost, fmax(0, c->alpha + (1 - margin) / (values[c->row] + 1)));
        largest = fmax(largest, fabs(alpha - c->alpha));
        c->alpha = alpha;
    }
    return largest;
}

/* The paper defines s(k, y) for even r only. */
START_TEST(equation_8_as_printed_gives_the_same_f)
{
    int r = 4 + 2 * _i;
    struct settings settings = exact_settings(CSVM_CIRCULAR);
    settings.gamma = 4;
    settings.cost = 0.7;
    struct sample training = ring_sample(_i, 24, r);
    struct sample test = ring_sample(_i + 100, 50, r);
    int count = training.rows * r;
    struct constraint *constraints = paper_constraints(&training, r);
    const double *kernel = plain_kernel_matrix(&settings, &training, &training);
    while (sweep(constraints, count, kernel, training.rows, settings.cost) > 1e-10)
        continue;

    struct predictions found = predict(train(&training, &settings), &test);
    const double *cross = plain_kernel_matrix(&settings, &test, &training);
    for (int i = 0; i < test.rows; i++) {
        double x = paper_f(constraints, count, cross + i * training.rows, 0);
        double y = paper_f(constraints, count, cross + i * training.rows, 1);
        require_near(found.values[2 * i], x, 1e-6);
        require_near(found.values[2 * i + 1], y, 1e-6);
        require_near(found.labels[i], 1 + floor(fmod(atan2(y, x) / (2 * M_PI) + 1, 1) * r), 0);
    }
}
END_TEST

START_TEST(four_classes_need_only_the_adjacent_constraints)
{
    struct sample sample = ring_sample(_i, 80, 4);
    struct settings all = exact_settings(CSVM_CIRCULAR);
    all.kernel = (csvm_kernel)_i;
    struct settings adjacent = all;
    adjacent.type = CSVM_CIRCULAR_ADJACENT;
    adjacent.cost = 2 * all.cost;
    struct predictions expected = predict(train(&sample, &all), &sample);
    struct predictions found = predict(train(&sample, &adjacent), &sample);
    for (int k = 0; k < 2 * sample.rows; k++)
        require_near(found.values[k], expected.values[k], 1e-6);
}
END_TEST

START_TEST(rotating_the_labels_rotates_the_predictions)
{
    uint64_t seed = (uint64_t)_i;
    int r = 3 + _i / COUNT(CIRCULAR_TYPES);
    int turn = 1 + draw_below(&seed, r - 1);
    struct settings settings = exact_settings(CIRCULAR_TYPES[_i % COUNT(CIRCULAR_TYPES)]);
    struct sample training = ring_sample(_i, 90, r);
    struct sample test = ring_sample(_i + 100, 60, r);
    struct predictions before = predict(train(&training, &settings), &test);
    for (int i = 0; i < training.rows; i++)
        training.y[i] = 1 + ((int)training.y[i] - 1 + turn) % r;
    struct predictions after = predict(train(&training, &settings), &test);
    for (int i = 0; i < test.rows; i++) {
        require_near(after.labels[i], 1 + ((int)before.labels[i] - 1 + turn) % r, 0);
        require_near(remainder(after.angles[i] - before.angles[i] - turn, r), 0, 1e-4);
    }
}
END_TEST

/* Forgetting the half sector anywhere would shift every angle by ten times what is allowed. */
START_TEST(noise_free_angles_come_back_unbiased)
{
    static const int SECTORS[] = {4, 7, 8, 12};
    struct settings settings = usual_settings(CIRCULAR_TYPES[_i % COUNT(CIRCULAR_TYPES)]);
    settings.period = 360;
    settings.sectors = SECTORS[_i / COUNT(CIRCULAR_TYPES)];
    struct sample sample = sample_draw((struct shape){.seed = _i,
                                                      .rows = 504,
                                                      .columns = 2,
                                                      .classes = 504,
                                                      .labelling = ANGLE_LABELS,
                                                      .noise_free = true});
    struct predictions found = predict(train(&sample, &settings), &sample);
    double angle_bias = 0;
    double label_bias = 0;
    double sector = 360.0 / settings.sectors;
    for (int i = 0; i < sample.rows; i++) {
        require(found.angles[i] >= 0 && found.angles[i] < 360, "angle %g", found.angles[i]);
        double error = remainder(found.angles[i] - sample.y[i], 360);
        require_near(error, 0, sector / 2);
        angle_bias += error / sample.rows;
        label_bias += remainder(found.labels[i] - sample.y[i], 360) / sample.rows;
    }
    require_near(angle_bias, 0, sector / 20);
    require_near(label_bias, 0, sector / 20);
}
END_TEST

START_TEST(a_one_sided_code_column_is_constant)
{
    struct settings settings = usual_settings(CSVM_BINARY_RELEVANCE);
    settings.ring = "1..6"; /* the first three codes are ---, --+ and -++ */
    struct sample sample = ring_sample(0, 30, 3);
    struct predictions found = predict(train(&sample, &settings), &sample);
    ck_assert_uint_eq(found.outputs, 3);
    for (int i = 0; i < sample.rows; i++)
        require_near(found.values[3 * i], -1, 0);
}
END_TEST

START_TEST(the_origin_is_in_the_first_class)
{
    const csvm_model *model =
        model_from_text("svm_type csvm\ncircsvm_format 1\nkernel_type linear\n"
                        "nr_class 4\ntotal_sv 0\nrho 0 0\nlabel 3 1 4 2\nSV\n");
    struct sample sample = ring_sample(0, 1, 4);
    ck_assert_double_eq(predict(model, &sample).labels[0], 3);
}
END_TEST

SUITE(paper)
{
    int types = COUNT(CIRCULAR_TYPES);
    tcase_add_loop_test(tests, equation_8_as_printed_gives_the_same_f, 0, 5);
    tcase_add_loop_test(tests, four_classes_need_only_the_adjacent_constraints, 0, CSVM_RBF + 1);
    tcase_add_loop_test(tests, rotating_the_labels_rotates_the_predictions, 0, 10 * types);
    tcase_add_loop_test(tests, noise_free_angles_come_back_unbiased, 0, 4 * types);
    tcase_add_test(tests, a_one_sided_code_column_is_constant);
    tcase_add_test(tests, the_origin_is_in_the_first_class);
}
