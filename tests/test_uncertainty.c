/* Circular regression, and the probabilities and arcs of types 5 to 9. */
#include "plain.h"
#include "shell.h"
#include "suites.h"

enum { CLASSES = 8 };

START_TEST(circular_regression_is_two_regressions)
{
    bool has_period = _i == 1;
    struct sample sample =
        sample_draw((struct shape){.seed = 3,
                                   .rows = 80,
                                   .columns = 4,
                                   .classes = CLASSES,
                                   .labelling = has_period ? ANGLE_LABELS : CLASS_LABELS});
    struct settings settings = usual_settings(CSVM_CIRCULAR_SVR);
    settings.tolerance = 1e-9;
    settings.period = has_period ? 360 : 0;
    settings.sectors = has_period ? CLASSES : 0;
    struct predictions found = predict(train(&sample, &settings), &sample);
    settings = usual_settings(CSVM_EPSILON_SVR);
    settings.tolerance = 1e-9;
    for (int output = 0; output < 2; output++) {
        struct sample parts = sample;
        parts.y = scratch(sample.rows, sizeof(double));
        for (int i = 0; i < sample.rows; i++) {
            double turns = has_period ? sample.y[i] / 360 : (sample.y[i] - 1) / CLASSES;
            parts.y[i] = (output == 0 ? cos : sin)(2 * M_PI * turns + M_PI / CLASSES);
        }
        struct predictions expected = predict(train(&parts, &settings), &parts);
        for (int i = 0; i < sample.rows; i++)
            require_near(found.values[2 * i + output], expected.labels[i], 1e-6);
    }
}
END_TEST

static double plain_score(csvm_type type, const double *values, int place, double a, double b)
{
    if (type == CSVM_ONE_VS_ALL)
        return a * values[place];
    double sum = 0;
    for (int column = 0; type == CSVM_BINARY_RELEVANCE && column < CLASSES / 2; column++)
        sum += plain_code(CLASSES, place, column) * values[column];
    double apart = atan2(values[1], values[0]) - (2 * place + 1) * M_PI / CLASSES;
    return type == CSVM_BINARY_RELEVANCE
               ? a * sum
               : hypot(values[0], values[1]) * (a * cos(apart) + b * cos(2 * apart));
}

static double plain_probability(csvm_type type, const double *values, int place, double a, double b)
{
    double sum = 0;
    for (int other = 0; other < CLASSES; other++)
        sum += exp(plain_score(type, values, other, a, b) - plain_score(type, values, place, a, b));
    return 1 / sum;
}

struct calibrated {
    struct settings settings;
    struct sample sample;
    csvm_model *model;
    double a, b;
};

static struct calibrated calibrate(csvm_type type, int rows)
{
    struct calibrated it = {
        usual_settings(type),
        sample_draw((struct shape){.seed = 7, .rows = rows, .columns = 4, .classes = CLASSES})};
    it.settings.ring = "1..8";
    it.settings.tolerance = 1e-6;
    it.settings.probability = true;
    it.model = model_from_text(model_text(train(&it.sample, &it.settings)));
    const char *text = strstr(model_text(it.model), "softmax") + strlen("softmax");
    it.a = next_number(&text);
    it.b = next_number(&text);
    it.settings.probability = false;
    return it;
}

START_TEST(probabilities_are_the_softmax_and_leave_the_label_alone)
{
    struct calibrated it = calibrate((csvm_type)_i, 80);
    struct predictions plain = predict(train(&it.sample, &it.settings), &it.sample);
    csvm_predictions found = {scratch(80, sizeof(double)),
                              .probabilities = scratch(80, sizeof(double[CLASSES]))};
    require_ok(csvm_predict(test_context, it.model, sample_data(&it.sample), &found));
    require_same_bits(found.labels, plain.labels, 80);
    for (int i = 0; i < 80 * CLASSES; i++)
        require_near(found.probabilities[i],
                     plain_probability((csvm_type)_i, plain.values + i / CLASSES * plain.outputs,
                                       i % CLASSES, it.a, it.b),
                     1e-12);
}
END_TEST

/* Labels come in turn, so folds that are contiguous in each class are fifths of the rows. */
START_TEST(the_softmax_has_the_best_held_out_likelihood)
{
    enum { ROWS = 200, HELD = ROWS / 5, TRIALS = 5 };
    static const double NUDGES[TRIALS][2] = {{0, 0}, {1e-3, 0}, {-1e-3, 0}, {0, 1e-3}, {0, -1e-3}};
    struct calibrated it = calibrate((csvm_type)_i, ROWS);
    double losses[TRIALS] = {0};
    for (int first = 0; first < ROWS; first += HELD) {
        int rows[ROWS];
        for (int i = 0; i < ROWS; i++)
            rows[i] = (first + i) % ROWS;
        struct sample held = sample_select(&it.sample, rows, HELD);
        struct sample rest = sample_select(&it.sample, rows + HELD, ROWS - HELD);
        struct predictions found = predict(train(&rest, &it.settings), &held);
        for (int i = 0; i < HELD * CLASSES; i++) {
            double doubt = 1.0 / (ROWS + 2);
            double target =
                doubt / CLASSES + (1 - doubt) * (held.y[i / CLASSES] == 1 + i % CLASSES);
            for (int trial = 0; trial < TRIALS; trial++)
                losses[trial] -=
                    target * log(plain_probability(
                                 (csvm_type)_i, found.values + i / CLASSES * found.outputs,
                                 i % CLASSES, it.a + NUDGES[trial][0], it.b + NUDGES[trial][1]));
        }
    }
    for (int trial = 1; trial < TRIALS; trial++)
        ck_assert_double_ge(losses[trial], losses[0]);
}
END_TEST

static double share_covered(const csvm_model *model, const struct sample *test, double coverage)
{
    csvm_predictions found = {scratch(test->rows, sizeof(double)),
                              .arcs = scratch(test->rows, sizeof(double[2])), .coverage = coverage};
    require_ok(csvm_predict(test_context, model, sample_data(test), &found));
    int covered = 0;
    for (size_t i = 0; i < (size_t)test->rows; i++) {
        double first = found.arcs[2 * i] - CLASSES;
        double reach = fmod(found.arcs[2 * i + 1] - first, CLASSES);
        require(fmod(found.labels[i] - first, CLASSES) <= reach, "the arc lacks its own label");
        covered += fmod(test->y[i] - first, CLASSES) <= reach;
    }
    return (double)covered / test->rows;
}

/* With 1,600 rows on each side, the share has a standard error of about 0.01 at 0.9. */
START_TEST(arcs_cover_what_they_promise)
{
    struct calibrated it = calibrate((csvm_type)_i, 1600);
    struct sample test =
        sample_draw((struct shape){.seed = 8, .rows = 1600, .columns = 4, .classes = CLASSES});
    require_near(share_covered(it.model, &test, 0.9), 0.9, 0.03);
    require_near(share_covered(it.model, &test, 0.98), 0.98, 0.015);
    require_near(share_covered(it.model, &test, 0.9999), 1, 0);
}
END_TEST

/* Groups that are the fifths of the file, cut in order, are the blocked folds. */
START_TEST(calibration_follows_the_folds_and_the_groups)
{
    struct sample sample =
        sample_for((csvm_type)_i, (struct shape){.rows = 150, .columns = 3, .classes = 3});
    sample_write(&sample, "data");
    succeeds("awk '{ print int((NR - 1) / 30) }' data >fifths");
    const char *command = format("svm-train -q -b 1 -e 1e-9 -s %d", _i);
    const char *blocked = succeeds(format("%s --folds blocked data -", command)).out;
    require_similar_text(succeeds(format("%s --groups fifths data -", command)).out, blocked, 1e-5);
    ck_assert_str_ne(succeeds(format("%s --folds shuffled data -", command)).out, blocked);
}
END_TEST

START_TEST(the_programs_write_probabilities_and_arcs)
{
    succeeds("svm-train -q -s 5 -b 1 models/classes.txt m && svm-train -q -s 5 models/classes.txt "
             "plain");
    require_contains(succeeds("svm-predict -b 1 models/classes.txt m -").out, "labels 1 2 3 4");
    require_contains(succeeds("svm-predict --arc 0.8 models/classes.txt m -").out,
                     "label arc_first arc_last\n");
    require_contains(fails("svm-predict --arc 0.8 models/classes.txt plain out").err, "-b 1");
    require_contains(fails("svm-predict --arc 90 models/classes.txt m out").err, "between 0 and 1");
}
END_TEST

START_TEST(a_class_with_one_row_or_none_is_calibrated)
{
    write_file("few", "1 1:0\n2 1:1\n2 1:1.1\n4 1:3\n");
    succeeds(format("svm-train -q -s %d -b 1 --ring 1..5 few m", _i));
    const char *sums =
        succeeds("svm-predict -q -b 1 --arc 0.9 few m - | awk 'NR > 1 "
                 "{ sum = 0; for (i = 4; i <= NF; i++) sum += $i; print sum, ($3 - $2 + 5) % 5 }'")
            .out;
    require_similar_text(sums, "1 4\n1 4\n1 4\n1 4\n", 1e-5);
}
END_TEST

SUITE(uncertainty)
{
    tcase_add_loop_test(tests, circular_regression_is_two_regressions, 0, 2);
    tcase_add_loop_test(tests, probabilities_are_the_softmax_and_leave_the_label_alone,
                        CSVM_CIRCULAR, TYPES);
    tcase_add_loop_test(tests, the_softmax_has_the_best_held_out_likelihood, CSVM_CIRCULAR, TYPES);
    tcase_add_loop_test(tests, arcs_cover_what_they_promise, CSVM_CIRCULAR, TYPES);
    tcase_add_loop_test(tests, calibration_follows_the_folds_and_the_groups, 0, CSVM_ONE_CLASS);
    tcase_add_loop_test(tests, calibration_follows_the_folds_and_the_groups, CSVM_EPSILON_SVR,
                        TYPES);
    tcase_add_test(tests, the_programs_write_probabilities_and_arcs);
    tcase_add_loop_test(tests, a_class_with_one_row_or_none_is_calibrated, CSVM_CIRCULAR, TYPES);
}
