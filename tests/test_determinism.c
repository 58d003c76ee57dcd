/* Results have the same bits whatever the threads, the cache, the batch or the process. */
#include <sys/wait.h>
#include <unistd.h>

#include "learning.h"
#include "suites.h"

/* Large enough to be shared among threads. Only the last has features enough to be cached. */
static const struct shape SHAPES[] = {
    {.rows = 1500, .columns = 5, .classes = 4},
    {.rows = 900, .columns = 1200, .nonzeros = 15, .classes = 3},
    {.rows = 560, .columns = 210, .classes = 3},
};

static const char *trained_text(const struct sample *sample, const struct settings *settings,
                                int threads)
{
    csvm_context_set_threads(test_context, threads);
    const char *text = model_text(train(sample, settings));
    return format("%s%s", take_log(), text);
}

START_TEST(models_and_logs_ignore_threads_and_cache_size)
{
    static const struct {
        int threads;
        double cache_size;
    } OTHERS[] = {{2, 100}, {5, 0.4}, {1, 0.001}};
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    struct sample sample = sample_for(settings.type, SHAPES[_i / TYPES]);
    const char *expected = trained_text(&sample, &settings, 1);
    for (int i = 0; i < COUNT(OTHERS); i++) {
        settings.cache_size = OTHERS[i].cache_size;
        require(strcmp(trained_text(&sample, &settings, OTHERS[i].threads), expected) == 0,
                "the model differs with %d threads and -m %g", OTHERS[i].threads,
                settings.cache_size);
    }
}
END_TEST

/* With a small cache, the floats are converted as they are needed rather than kept in a table. */
START_TEST(a_model_of_borrowed_floats_ignores_the_cache_size)
{
    enum { ROWS = 4400, COLUMNS = 3 };
    struct settings settings = usual_settings(CSVM_C_SVC);
    settings.gamma = _i == 0 ? 1 : 500;
    settings.tolerance = 1e-7;
    struct sample sample =
        sample_draw((struct shape){.rows = ROWS, .columns = COLUMNS, .classes = 2});
    float *floats = scratch((size_t)ROWS * COLUMNS, sizeof *floats);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        floats[i] = (float)sample.x[i / COLUMNS][i % COLUMNS].value;
    csvm_data *data = NULL;
    require_ok(csvm_data_borrow(test_context, &(csvm_array){ROWS, COLUMNS, .floats = floats},
                                sample.y, &data));
    const char *texts[2];
    for (int run = 0; run < 2; run++) {
        csvm_model *model = NULL;
        settings.cache_size = run == 0 ? 100 : 0.001;
        require_ok(csvm_train(test_context, data, options_from(&settings), &model));
        texts[run] = model_text(model);
        csvm_model_free(model);
    }
    csvm_data_free(data);
    require(strcmp(texts[0], texts[1]) == 0, "the models differ");
}
END_TEST

START_TEST(calibration_and_cross_validation_ignore_threads)
{
    enum { ROWS = 400 };
    struct settings settings = usual_settings((csvm_type)_i);
    settings.probability = true;
    struct sample sample =
        sample_for(settings.type, (struct shape){.rows = ROWS, .columns = 5, .classes = 3});
    const char *texts[2];
    double held_out[2][ROWS];
    for (int run = 0; run < 2; run++) {
        texts[run] = trained_text(&sample, &settings, 1 + 2 * run);
        require_ok(csvm_cross_validate(test_context, sample_data(&sample), options_from(&settings),
                                       3, held_out[run], NULL));
        texts[run] = format("%s%s", texts[run], take_log());
    }
    require(strcmp(texts[0], texts[1]) == 0, "the models or their logs differ");
    require_same_bits(held_out[0], held_out[1], ROWS);
}
END_TEST

static struct predictions from_row(struct predictions all, int row)
{
    return (struct predictions){all.outputs, all.labels + row, all.values + row * all.outputs,
                                all.angles ? all.angles + row : NULL};
}

START_TEST(predictions_ignore_the_batch)
{
    enum { ROWS = 260 };
    static const int BATCHES[] = {1, 2, 31, 1, 33, 65, 127};
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.kernel = (csvm_kernel)(_i % 4);
    struct shape shape = SHAPES[_i / TYPES];
    shape.rows = 130;
    struct sample training = sample_for(settings.type, shape);
    const csvm_model *model = train(&training, &settings);
    shape.rows = ROWS;
    shape.seed++;
    struct sample test = sample_for(settings.type, shape);
    test.x[40][0].value = 1e7; /* an outlier must not change how its neighbours are computed */
    struct predictions whole = predict(model, &test);
    csvm_context_set_threads(test_context, 1);
    for (int batch = 0, first = 0; batch < COUNT(BATCHES); first += BATCHES[batch++]) {
        struct sample part = {BATCHES[batch], test.columns, test.x + first, test.y + first};
        require_same_predictions(predict(model, &part), from_row(whole, first), part.rows);
    }
}
END_TEST

START_TEST(a_forked_child_can_train_after_a_threaded_parent)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    struct sample sample = sample_draw(SHAPES[0]);
    const char *expected = trained_text(&sample, &settings, 3);
    pid_t child = check_fork();
    ck_assert_int_ge(child, 0);
    if (child == 0)
        _exit(strcmp(trained_text(&sample, &settings, 3), expected) != 0);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    require(strcmp(trained_text(&sample, &settings, 3), expected) == 0, "the parent has changed");
}
END_TEST

SUITE(determinism)
{
    tcase_add_loop_test(tests, models_and_logs_ignore_threads_and_cache_size, 0,
                        COUNT(SHAPES) * TYPES);
    tcase_add_loop_test(tests, a_model_of_borrowed_floats_ignores_the_cache_size, 0, 2);
    tcase_add_loop_test(tests, calibration_and_cross_validation_ignore_threads, 0, TYPES);
    tcase_add_loop_test(tests, predictions_ignore_the_batch, 0, COUNT(SHAPES) * TYPES);
    tcase_add_test(tests, a_forked_child_can_train_after_a_threaded_parent);
}
