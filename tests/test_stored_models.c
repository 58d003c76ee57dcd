/* Models that an earlier version saved must load, and predict what they did then. Add a model for
 * each new type or header key, and never regenerate one. */
#include "shell.h"
#include "suites.h"

/* Each is NAME.model and NAME.predictions in tests/data/models. */
static const struct {
    const char *name, *input;
    const char *options; /* of svm-predict */
} STORED[] = {
    {"c_svc", "classes.txt", "--values"},
    {"nu_svc", "classes.txt", "--values"},
    {"one_class", "classes.txt", "--values"},
    {"epsilon_svr", "classes.txt", ""},
    {"nu_svr", "classes.txt", ""},
    {"csvm", "classes.txt", "--values"},
    {"circular_br", "classes.txt", "--values"},
    {"csvm_adjacent", "classes.txt", "--values"},
    {"one_vs_all", "classes.txt", "--values"},
    {"csvm_ring", "classes.txt", "--values"},
    {"c_svc_ring", "classes.txt", "--values"},
    {"csvm_period", "angles.txt", "--values --angle"},
    {"c_svc_period", "angles.txt", "--values"},
    {"c_svc_probability", "classes.txt", "-b 1"},
    {"one_class_probability", "classes.txt", "-b 1"},
    {"epsilon_svr_probability", "classes.txt", "-b 1"},
    {"csvm_precomputed", "kernel.txt", "--values"},
    {"circular_svr", "classes.txt", "--values"},
    {"csvm_scaled", "classes.txt", "--values"},
    {"csvm_probability", "classes.txt", "-b 1 --arc 0.6"},
    {"circular_br_probability", "classes.txt", "-b 1 --arc 0.6"},
    {"one_vs_all_probability", "classes.txt", "-b 1"},
    {"csvm_table", "table.csv", "--values -q"},
    {"c_svc_words", "table.csv", "--values -q"},
    {"csvm_widths", "classes.txt", "--values"},
    {"least_squares", "angles.txt", "--values --angle"},
    {"least_squares_members", "angles.txt", "--arc 0.6"},
    {"least_squares_forecast", "log.csv", "--arc 0.6 -q"},
    {"circular_svr_forecast", "log.csv", "--values -q"},
};

/* The predictions are followed by the summary. Instruction sets may differ in the last digits. */
START_TEST(a_stored_model_predicts_as_it_did)
{
    const char *name = STORED[_i].name;
    struct printed printed = succeeds(format("svm-predict %s models/%s models/%s.model out",
                                             STORED[_i].options, STORED[_i].input, name));
    if (!strstr(STORED[_i].input, ".csv")) /* which has gaps to warn of */
        ck_assert_str_eq(printed.err, "");
    require_similar_text(format("%s%s", succeeds("tr , ' ' <out").out, printed.out),
                         read_file(format("models/%s.predictions", name)), 1e-10);
}
END_TEST

SUITE(stored_models)
{
    tcase_add_loop_test(tests, a_stored_model_predicts_as_it_did, 0, COUNT(STORED));
}
