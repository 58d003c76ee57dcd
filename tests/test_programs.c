/* What svm-train, svm-predict and svm-scale print and write, and how they treat files and pipes. */
#include <sys/stat.h>

#include "plain.h"
#include "shell.h"
#include "suites.h"

enum { ROWS = 60 };

/* Also writes it to `data`. */
static struct sample written_sample(int classes, enum labelling labelling)
{
    struct sample sample = sample_draw(
        (struct shape){.rows = ROWS, .columns = 3, .classes = classes, .labelling = labelling});
    sample_write(&sample, "data");
    return sample;
}

START_TEST(every_program_has_help_and_a_version)
{
    static const char *const NAMES[] = {"svm-train", "svm-predict", "svm-scale", "circular-codes"};
    require_contains(succeeds(format("%s --help", NAMES[_i])).out, format("Usage: %s ", NAMES[_i]));
    require_contains(succeeds(format("%s --version", NAMES[_i])).out, CSVM_VERSION);
}
END_TEST

START_TEST(options_reach_the_library)
{
    struct sample sample = written_sample(4, CLASS_LABELS);
    struct settings settings = {.type = CSVM_CIRCULAR,
                                .kernel = CSVM_POLYNOMIAL,
                                .degree = 2,
                                .gamma = 0.5,
                                .coef0 = 1.5,
                                .cost = 3,
                                .nu = 0.5,
                                .tolerance = 1e-5,
                                .cache_size = 1,
                                .heavy_label = 2,
                                .heavy_weight = 6,
                                .ring = "3,1,4,2"};
    const char *log = succeeds("svm-train -s 5 -t 1 -d 2 -g 0.5 -r 1.5 -c 9 -c 3 -e 1e-5 -m 1 -h 0 "
                               "-w2 2 -w+2 3 --ring 3,1,4,2 --threads 2 ./data")
                          .out;
    require(strcmp(read_file("data.model"), model_text(train(&sample, &settings))) == 0,
            "the models differ");
    ck_assert_str_eq(log, take_log());
    require_contains(log, "ring of 4: 3 1 4 2; 2 is next to 3 and opposite 1\n");
}
END_TEST

static const struct {
    int type;
    const char *header;
} VALUE_COLUMNS[] = {
    {0, "label 1v2 1v3 1v4 2v3 2v4 3v4\n"},
    {2, "label value\n"},
    {5, "label f1 f2\n"},
    {6, "label code1 code2\n"},
    {7, "label f1 f2\n"},
    {8, "label 1 2 3 4\n"},
};

START_TEST(values_come_under_a_header_and_in_full)
{
    struct sample sample = written_sample(4, CLASS_LABELS);
    succeeds(format("svm-train -q -s %d data m && svm-predict --values data m out",
                    VALUE_COLUMNS[_i].type));
    struct predictions found = predict(load_model("m"), &sample);
    const char *expected = VALUE_COLUMNS[_i].header;
    for (size_t row = 0; row < ROWS; row++) {
        expected = format("%s%g", expected, found.labels[row]);
        for (size_t k = 0; k < found.outputs; k++)
            expected = format("%s %.17g", expected, found.values[row * found.outputs + k]);
        expected = format("%s\n", expected);
    }
    require_similar_text(read_file("out"), expected, 0);
}
END_TEST

/* The direction of a row's point in the plane, in turns from the centre of the first class. */
static double turns_of(csvm_type type, int size, const double *values)
{
    double x = type == CSVM_BINARY_RELEVANCE ? 0 : values[0];
    double y = type == CSVM_BINARY_RELEVANCE ? 0 : values[1];
    for (int column = 0; type == CSVM_BINARY_RELEVANCE && column < plain_columns(size); column++) {
        x += values[column] * cos(plain_normal(size, column));
        y += values[column] * sin(plain_normal(size, column));
    }
    return (atan2(y, x) - M_PI / size) / (2 * M_PI);
}

START_TEST(angles_are_directions_in_the_plane)
{
    csvm_type type = (csvm_type)(CSVM_CIRCULAR + _i / 2);
    bool has_period = _i % 2 == 1;
    int size = has_period ? 8 : 5;
    double circle = has_period ? 360 : size;
    struct sample sample = written_sample(size, has_period ? ANGLE_LABELS : CLASS_LABELS);
    succeeds(
        format("svm-train -q -s %d %s data m", type, has_period ? "--period 360 --sectors 8" : ""));
    struct printed printed = succeeds("svm-predict --angle data m -");
    struct predictions found = predict(load_model("m"), &sample);
    double mean_error = 0;
    for (size_t row = 0; row < ROWS; row++) {
        double angle = next_number(&printed.out);
        require(angle >= 0 && angle < circle, "%g is not in [0, %g)", angle, circle);
        double expected = circle * turns_of(type, size, found.values + row * found.outputs);
        require_near(remainder(angle - expected, circle), 0, 1e-9);
        mean_error += fabs(remainder(angle - sample.y[row], circle)) / ROWS;
    }
    ck_assert_str_eq(printed.out, "\n");
    if (has_period)
        require_contains(printed.err, format("\nMean angular error = %g\n", mean_error));
}
END_TEST

START_TEST(the_summary_scores_the_rows_that_are_on_the_ring)
{
    struct sample sample = written_sample(6, CLASS_LABELS);
    succeeds(format("svm-train -q -s %d --ring 1..6 data m", _i == 0 ? CSVM_C_SVC : CSVM_CIRCULAR));
    sample.y[0] = sample.y[1] = 0;
    sample_write(&sample, "test");
    struct printed printed = succeeds("svm-predict test m out");
    const char *labels = read_file("out");
    int at_distance[4] = {0};
    for (int row = 0; row < ROWS; row++) {
        int label = (int)next_number(&labels);
        if (row >= 2)
            at_distance[plain_distance(6, label - 1, (int)sample.y[row] - 1)]++;
    }
    double scored = ROWS - 2;
    ck_assert_str_eq(printed.out,
                     format("Accuracy = %g%% (%d/%g) (classification)\nCircular MAE = %g "
                            "(steps)\nLarge errors = %g%%\n",
                            100 * at_distance[0] / scored, at_distance[0], scored,
                            (at_distance[1] + 2 * at_distance[2] + 3 * at_distance[3]) / scored,
                            100 * at_distance[3] / scored));
    require_contains(printed.err, "2 row");
    ck_assert_str_eq(succeeds("svm-predict -q data m out").out, "");
}
END_TEST

START_TEST(cross_validation_prints_accuracy_first_and_writes_no_model)
{
    struct sample sample = written_sample(8, ANGLE_LABELS);
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.period = 360;
    settings.sectors = 8;
    csvm_scores *scores = NULL;
    require_ok(csvm_cross_validate(test_context, sample_data(&sample), options_from(&settings), 4,
                                   NULL, &scores));
    const char *log = succeeds("svm-train -s 5 -g 1 --period 360 --sectors 8 -v 4 data").out;
    ck_assert_pstr_eq(
        strstr(log, "Cross"),
        format("Cross Validation Accuracy = %g%%\nCross Validation Circular MAE = %g (steps)\n"
               "Cross Validation Large errors = %g%%\nCross Validation Mean angular error = %g\n",
               csvm_scores_get(scores, CSVM_ACCURACY), csvm_scores_get(scores, CSVM_CIRCULAR_MAE),
               csvm_scores_get(scores, CSVM_LARGE_ERRORS),
               csvm_scores_get(scores, CSVM_ANGULAR_ERROR)));
    csvm_scores_free(scores);
    ck_assert_str_eq(succeeds("ls").out, "data\ninputs\nmodels\n");
}
END_TEST

START_TEST(a_dash_is_a_standard_stream_and_moves_the_log_to_stderr)
{
    written_sample(4, CLASS_LABELS);
    const char *log = succeeds("svm-train -s 6 data m").out;
    struct printed trained = succeeds("cat data | svm-train -s 6 - - >piped");
    require_same_file("piped", "m");
    ck_assert_str_eq(trained.err, log);

    const char *summary = succeeds("svm-predict data m out").out;
    struct printed predicted = succeeds("cat m | svm-predict data - -");
    ck_assert_str_eq(predicted.out, read_file("out"));
    ck_assert_str_eq(predicted.err, summary);
}
END_TEST

/* If an answer waited for more input, this would never end. */
START_TEST(a_live_pipe_gets_each_answer_before_the_next_row)
{
    const char *answers =
        succeeds("mkfifo answers && exec 3>&1 && "
                 "{ exec 4<answers; head -n 4 inputs/clean.txt | while read -r row; do "
                 "echo \"$row\"; read -r answer <&4; echo \"$answer\" >&3; done; } | "
                 "svm-predict -q - inputs/clean.model - >answers")
            .out;
    ck_assert_str_eq(answers, "1\n2\n3\n1\n");
}
END_TEST

START_TEST(a_fault_after_many_batches_harms_nothing)
{
    write_file("out", "precious\n");
    succeeds("awk 'BEGIN { for (i = 0; i < 40000; i++) print \"1 1:0.9\" }' >test");
    require_contains(succeeds("svm-predict test inputs/clean.model whole").out, "(40000/40000)");
    ck_assert_uint_eq(strlen(read_file("whole")), 80000);
    require_contains(fails("echo '1 1:x' >>test; svm-predict test inputs/clean.model out").err,
                     "line 40001:");
    ck_assert_str_eq(read_file("out"), "precious\n");
}
END_TEST

START_TEST(a_failed_write_harms_nothing)
{
    written_sample(4, CLASS_LABELS);
    write_file("m", "precious\n");
    require_contains(fails("trap '' XFSZ; ulimit -f 2; svm-train -q data m").err,
                     "m: File too large");
    ck_assert_str_eq(succeeds("cat m; LC_ALL=C ls -A").out,
                     "precious\n.stderr\n.stdout\ndata\ninputs\nm\nmodels\n");
}
END_TEST

START_TEST(a_symbolic_link_stays_and_its_target_is_written)
{
    bool target_exists = _i == 1;
    succeeds("mkdir folder && ln -s target folder/link && ln -s folder/link link");
    if (target_exists)
        succeeds("echo old >folder/target && chmod 640 folder/target");
    succeeds("svm-train -q inputs/clean.txt link && svm-train -q inputs/clean.txt plain");
    require_same_file("folder/target", "plain");
    succeeds("test -L link && test -L folder/link");
    struct stat status;
    ck_assert_int_eq(stat("folder/target", &status), 0);
    if (target_exists)
        ck_assert_uint_eq(status.st_mode & 0777, 0640);
}
END_TEST

START_TEST(a_named_pipe_is_written_directly)
{
    succeeds("mkfifo pipe && { cat pipe >heard & svm-train -q inputs/clean.txt pipe && wait; } && "
             "test -p pipe && svm-train -q inputs/clean.txt plain");
    require_same_file("heard", "plain");
}
END_TEST

START_TEST(svm_scale_works_on_a_pipe)
{
    static const char SCALED[] = "0 1:0.25 2:4 \n1 1:4 \n0.5 2:1 \n";
    write_file("data", "10 1:1 2:8\n30 1:16\n20 2:2\n");
    ck_assert_str_eq(succeeds("cat data | svm-scale -l 0 -u 4 -y 0 1 -s range -").out, SCALED);
    ck_assert_str_eq(read_file("range"), "y\n0 1\n10 30\nx\n0 4\n1 0 16\n2 0 8\n");
    ck_assert_str_eq(succeeds("cat data | svm-scale -r range /dev/stdin").out, SCALED);
}
END_TEST

SUITE(programs)
{
    tcase_add_loop_test(tests, every_program_has_help_and_a_version, 0, 4);
    tcase_add_test(tests, options_reach_the_library);
    tcase_add_loop_test(tests, values_come_under_a_header_and_in_full, 0, COUNT(VALUE_COLUMNS));
    tcase_add_loop_test(tests, angles_are_directions_in_the_plane, 0, 6);
    tcase_add_loop_test(tests, the_summary_scores_the_rows_that_are_on_the_ring, 0, 2);
    tcase_add_test(tests, cross_validation_prints_accuracy_first_and_writes_no_model);
    tcase_add_test(tests, a_dash_is_a_standard_stream_and_moves_the_log_to_stderr);
    tcase_add_test(tests, a_live_pipe_gets_each_answer_before_the_next_row);
    tcase_add_test(tests, a_fault_after_many_batches_harms_nothing);
    tcase_add_test(tests, a_failed_write_harms_nothing);
    tcase_add_loop_test(tests, a_symbolic_link_stays_and_its_target_is_written, 0, 2);
    tcase_add_test(tests, a_named_pipe_is_written_directly);
    tcase_add_test(tests, svm_scale_works_on_a_pipe);
}
