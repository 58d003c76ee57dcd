/* A weight of 0 means that the row is not there, and other row weights count everywhere. */
#include "learning.h"
#include "shell.h"
#include "suites.h"

enum { ROWS = 160, CLASS_COUNT = 4 };

static void release_scores(void *scores)
{
    csvm_scores_free(scores);
}

static struct sample clean_sample(csvm_type type)
{
    return sample_for(
        type, (struct shape){.seed = 5, .rows = ROWS, .columns = 3, .classes = CLASS_COUNT});
}

/* Before each row comes a copy of this weight, with the label of another. */
static struct sample with_wrong_rows(const struct sample *clean, double weight)
{
    struct sample all = {
        2 * ROWS, clean->columns, scratch(2 * (size_t)ROWS, sizeof(struct svm_node *)),
        scratch(2 * (size_t)ROWS, sizeof(double)), scratch(2 * (size_t)ROWS, sizeof(double))};
    for (int i = 0; i < all.rows; i++) {
        int row = i / 2;
        all.x[i] = clean->x[row];
        all.y[i] = clean->y[i % 2 == 1 ? row : (row + 2) % ROWS];
        all.weights[i] = i % 2 == 1 ? 1 : weight;
    }
    return all;
}

static const char *const WAYS[] = {"-b 1", "-b 1 --scale", "-b 1 --folds blocked"};

static void write_both(csvm_type type)
{
    struct sample clean = clean_sample(type);
    struct sample all = with_wrong_rows(&clean, 0);
    sample_write(&clean, "clean");
    sample_write(&all, "all");
    succeeds("awk '{ print (NR + 1) % 2 }' all >weights && awk 'NR % 2 { $2 = \"1:1e6\"; $0 = $0 "
             "\" 9:1\" } 1' all >wild");
}

START_TEST(rows_of_weight_0_leave_no_trace_in_a_model)
{
    write_both((csvm_type)_i);
    for (int way = 0; way < COUNT(WAYS); way++) {
        succeeds(format("svm-train -s %d %s clean a", _i, WAYS[way]));
        succeeds(format("svm-train -s %d %s --weights weights wild b", _i, WAYS[way]));
        require_same_file("b", "a");
    }
}
END_TEST

START_TEST(rows_of_weight_0_leave_no_trace_in_scores)
{
    write_both((csvm_type)_i);
    static const char *const COMMANDS[] = {"svm-train -q -v 3",
                                           "svm-train -q -v 3 --scale --folds blocked",
                                           "svm-grid -v 3 -log2c 0,2,2 -log2g 0,0,1 -out null"};
    for (int i = 0; i < COUNT(COMMANDS); i++)
        ck_assert_str_eq(succeeds(format("%s -s %d --weights weights wild", COMMANDS[i], _i)).out,
                         succeeds(format("%s -s %d clean", COMMANDS[i], _i)).out);
}
END_TEST

START_TEST(a_label_of_weight_0_is_not_judged)
{
    write_file("data", "10 1:1\n100 1:2\n999 1:3\n190 1:4\n280 1:5\n");
    write_file("weights", "1\n1\n0\n1\n1\n");
    require_contains(fails("svm-train -s 5 --period 360 data m").err, "999");
    require_contains(succeeds("svm-train -s 5 --period 360 --weights weights data m").out,
                     "ring of 4: 10 100 190 280;");
    require_contains(fails("sed s/1/0/ weights >none; svm-train --weights none data m").err,
                     "every row has a weight of 0");
}
END_TEST

START_TEST(a_class_of_weight_0_has_no_probability)
{
    struct sample sample = clean_sample(CSVM_C_SVC);
    sample_write(&sample, "drawn");
    succeeds("sort -s -n -k1,1 drawn >all");
    /* With the second, two classes are left, and with the third one is. */
    static const char *const WEIGHTS[] = {"-w1 0", "-w1 0 -w2 0", "-w1 0 -w2 0 -w3 0"};
    succeeds(format("awk '$1 > %d' all >rest", _i + 1));
    succeeds(format("svm-train -b 1 %s all a && svm-train -b 1 rest b", WEIGHTS[_i]));
    succeeds("svm-predict -b 1 all a a.out && svm-predict -b 1 all b b.out");
    ck_assert_str_eq(succeeds("head -1 a.out").out, "labels 1 2 3 4\n");
    ck_assert_str_eq(
        succeeds(format("sed 1d a.out | cut -d' ' -f2-%d | tr ' ' '\\n' | sort -u", _i + 2)).out,
        "0\n");
    succeeds(format("sed 1d a.out | cut -d' ' -f1,%d- >kept && sed 1d b.out >expected", _i + 3));
    require_same_file("kept", "expected");
    if (_i < 2)
        ck_assert_str_eq(succeeds(format("svm-train -q -v 3 %s all", WEIGHTS[_i])).out,
                         succeeds("svm-train -q -v 3 rest").out);
}
END_TEST

static double mean_top_probability(const struct sample *sample, const struct sample *clean,
                                   csvm_type type)
{
    struct settings settings = usual_settings(type);
    settings.probability = true;
    double probabilities[ROWS][CLASS_COUNT];
    require_ok(csvm_predict(test_context, train(sample, &settings), sample_data(clean),
                            &(csvm_predictions){.probabilities = *probabilities}));
    double sum = 0;
    for (const double *p = *probabilities; p < probabilities[ROWS - 1] + CLASS_COUNT;
         p += CLASS_COUNT)
        sum += fmax(fmax(p[0], p[1]), fmax(p[2], p[3]));
    return sum / ROWS;
}

START_TEST(light_rows_count_lightly_in_calibration)
{
    csvm_type type = _i == 0 ? CSVM_C_SVC : CSVM_CIRCULAR;
    struct sample clean = clean_sample(type);
    struct sample light = with_wrong_rows(&clean, 1e-3);
    struct sample heavy = with_wrong_rows(&clean, 1);
    double expected = mean_top_probability(&clean, &clean, type);
    require_near(mean_top_probability(&light, &clean, type), expected, 0.05);
    ck_assert_double_lt(mean_top_probability(&heavy, &clean, type), expected - 0.2);
}
END_TEST

START_TEST(row_weights_count_in_scores_and_class_weights_do_not)
{
    struct sample clean = clean_sample(CSVM_C_SVC);
    struct sample sample = with_wrong_rows(&clean, 0.25);
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.heavy_label = 2;
    settings.heavy_weight = 5;
    double labels[2 * ROWS];
    csvm_scores *scores = NULL;
    require_ok(csvm_cross_validate(test_context, sample_data(&sample), options_from(&settings), 4,
                                   labels, &scores));
    double right = 0;
    for (int row = 0; row < sample.rows; row++)
        right += labels[row] == sample.y[row] ? sample.weights[row] : 0;
    require_near(csvm_scores_get(until_end(scores, release_scores), CSVM_ACCURACY),
                 100 * right / (1.25 * ROWS), 1e-9);
}
END_TEST

SUITE(weights)
{
    tcase_add_loop_test(tests, rows_of_weight_0_leave_no_trace_in_a_model, 0, TYPES);
    tcase_add_loop_test(tests, rows_of_weight_0_leave_no_trace_in_scores, 0, TYPES);
    tcase_add_test(tests, a_label_of_weight_0_is_not_judged);
    tcase_add_loop_test(tests, a_class_of_weight_0_has_no_probability, 0, 3);
    tcase_add_loop_test(tests, light_rows_count_lightly_in_calibration, 0, 2);
    tcase_add_test(tests, row_weights_count_in_scores_and_class_weights_do_not);
}
