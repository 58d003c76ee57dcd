/* Within another program: its threads, its locale and its share of the cores. */
#include <locale.h>
#include <pthread.h>
#include <sched.h>

#include "base/quota.h"
#include "learning.h"
#include "shell.h"
#include "suites.h"

enum { CALLERS = 6, ROWS = 500 };

struct caller {
    const csvm_data *data;
    const csvm_options *options;
    const csvm_model *shared; /* which no one has predicted with yet */
    char path[32];
    double own_values[2 * ROWS], shared_values[2 * ROWS];
    bool failed;
};

static void *train_load_and_predict(void *argument)
{
    struct caller *caller = argument;
    csvm_context *context = csvm_context_new();
    csvm_model *trained = NULL;
    csvm_model *loaded = NULL;
    csvm_context_set_threads(context, 2);
    caller->failed = csvm_predict(context, caller->shared, caller->data,
                                  &(csvm_predictions){.values = caller->shared_values}) ||
                     csvm_train(context, caller->data, caller->options, &trained) ||
                     csvm_model_save(context, trained, caller->path) ||
                     csvm_model_load(context, caller->path, &loaded) ||
                     csvm_predict(context, loaded, caller->data,
                                  &(csvm_predictions){.values = caller->own_values});
    csvm_model_free(trained);
    csvm_model_free(loaded);
    csvm_context_free(context);
    return NULL;
}

START_TEST(many_threads_train_load_and_predict_at_once)
{
    struct settings settings = usual_settings(_i == 0 ? CSVM_CIRCULAR : CSVM_BINARY_RELEVANCE);
    settings.probability = _i == 0;
    settings.cache_size = 0.5;
    struct sample sample =
        sample_draw((struct shape){.rows = ROWS, .columns = _i == 0 ? 5 : 210, .classes = 4});
    struct caller *callers = scratch(CALLERS, sizeof *callers);
    struct caller first = {sample_data(&sample), options_from(&settings),
                           train(&sample, &settings)};
    pthread_t threads[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = first;
        snprintf(callers[i].path, sizeof first.path, "model%d", i / 2); /* two share each file */
        ck_assert_int_eq(pthread_create(&threads[i], NULL, train_load_and_predict, &callers[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    const double *expected = predict(first.shared, &sample).values;
    for (int i = 0; i < CALLERS; i++) {
        require(!callers[i].failed, "caller %d failed", i);
        require_same_bits(callers[i].own_values, expected, 2 * ROWS);
        require_same_bits(callers[i].shared_values, expected, 2 * ROWS);
    }
}
END_TEST

/* Everything that is read or written: a ring, data, a log, a message, and a model both ways. */
static const char *all_texts(void)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.ring = "0.5,1.5e0,2.25";
    settings.gamma = 1e-7;
    settings.probability = true;
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    write_file("data", "0.5 1:1.25e-7\n1.5 1:0.12345678901234567890\n2.25 2:-2.5\n");
    require_ok(csvm_data_read(test_context, "data", &data));
    require_ok(csvm_train(test_context, data, options_from(&settings), &model));
    const char *text = model_text(model_from_text(model_text(model)));
    csvm_data_set_weights(test_context, data, (double[]){1, -0.5, 1});
    text = format("%s%s%s", csvm_context_message(test_context), take_log(), text);
    csvm_model_free(model);
    csvm_data_free(data);
    return text;
}

START_TEST(a_decimal_comma_in_the_locale_changes_nothing)
{
    const char *expected = all_texts();
    succeeds("localedef -i de_DE -f ISO-8859-1 ./comma");
    setenv("LOCPATH", ".", 1);
    require(setlocale(LC_NUMERIC, "comma"), "no locale");
    ck_assert_str_eq(format("%.1f", 0.5), "0,5");
    require(strcmp(all_texts(), expected) == 0, "%.1500s", all_texts());
    ck_assert_str_eq(format("%.1f", 0.5), "0,5");
}
END_TEST

START_TEST(threads_follow_the_affinity_mask)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    unsetenv("OMP_NUM_THREADS");
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_int_eq(csvm_context_threads(test_context), 1);
}
END_TEST

static const struct {
    const char *membership, *set_up;
    size_t cores;
} QUOTAS[] = {
    {"0::/\n", "echo max 100000 >cpu.max", SIZE_MAX},
    {"0::/\n", "echo 150000 100000 >cpu.max", 2},
    {"0::/job/step\n",
     "mkdir -p job/step; echo 300000 100000 >job/cpu.max; echo max 100000 >job/step/cpu.max", 3},
    {"5:cpuset:/other\n4:cpu,cpuacct:/not/mounted\n0::/\n",
     "mkdir cpu; echo 50000 >cpu/cpu.cfs_quota_us; echo 100000 >cpu/cpu.cfs_period_us", 1},
    {"4:cpu:/\nnonsense\n", "mkdir cpu; echo -1 >cpu/cpu.cfs_quota_us", SIZE_MAX},
};

START_TEST(the_least_quota_up_the_control_groups_counts)
{
    write_file("membership", QUOTAS[_i].membership);
    succeeds(QUOTAS[_i].set_up);
    ck_assert_uint_eq(quota_cores("membership", "."), QUOTAS[_i].cores);
}
END_TEST

SUITE(hosts)
{
    tcase_add_loop_test(tests, many_threads_train_load_and_predict_at_once, 0, 2);
    tcase_add_test(tests, a_decimal_comma_in_the_locale_changes_nothing);
    tcase_add_test(tests, threads_follow_the_affinity_mask);
    tcase_add_loop_test(tests, the_least_quota_up_the_control_groups_counts, 0, COUNT(QUOTAS));
}
