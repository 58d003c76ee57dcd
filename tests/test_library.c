/* The rest of csvm.h: arrays, saving and loading, failures, progress and cancelling. */
#include <pthread.h>
#include <stdatomic.h>

#include "plain.h"
#include "suites.h"

static const struct shape SMALL = {.rows = 60, .columns = 3, .classes = 4};

static csvm_status try_training(const struct sample *sample, const struct settings *settings)
{
    csvm_model *model = NULL;
    csvm_status status =
        csvm_train(test_context, sample_data(sample), options_from(settings), &model);
    require((status == CSVM_OK) == (model != NULL), "status %d disagrees with the model", status);
    csvm_model_free(model);
    return status;
}

START_TEST(dense_arrays_train_as_sparse_ones_do)
{
    struct shape shape = {.rows = 50, .columns = 12, .nonzeros = 4, .classes = 5};
    struct sample sample = sample_draw(shape);
    double *values = scratch((size_t)shape.rows * (size_t)shape.columns, sizeof *values);
    for (int i = 0; i < shape.rows; i++)
        for (const struct svm_node *node = sample.x[i]; node->index >= 0; node++)
            values[i * shape.columns + node->index - 1] = node->value;
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    require_ok(csvm_data_from_dense(test_context, (size_t)shape.rows, (size_t)shape.columns, values,
                                    sample.y, &data));
    require_ok(csvm_train(test_context, data, options_from(&settings), &model));
    csvm_data_free(data); /* the model must not need it */
    require(strcmp(model_text(model), model_text(train(&sample, &settings))) == 0,
            "the models differ");
    csvm_model_free(model);
}
END_TEST

/* The last two are too coarse in single precision: the model, and then only one of the rows. */
START_TEST(floats_are_predicted_within_the_stated_bound_whatever_their_batch)
{
    enum { ROWS = 300, COLUMNS = 40, FAR_ROW = 70 };
    struct settings settings = usual_settings(_i % 2 ? CSVM_CIRCULAR : CSVM_C_SVC);
    settings.kernel = _i == 1 || _i == 3 ? CSVM_POLYNOMIAL : CSVM_RBF;
    settings.cost = _i == 2 ? 1e7 : 10;
    settings.gamma = _i == 2 ? 1e-4 : 1;
    struct sample sample =
        sample_draw((struct shape){.rows = ROWS, .columns = COLUMNS, .classes = 3});
    const csvm_model *model = train(&sample, &settings);
    float *floats = scratch(ROWS * COLUMNS, sizeof *floats);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        double *value = &sample.x[i / COLUMNS][i % COLUMNS].value;
        *value = floats[i] = (float)*value * (_i == 3 && i / COLUMNS == FAR_ROW ? 100.0F : 1.0F);
    }
    struct predictions exact = predict(model, &sample);
    double *values[2];
    for (size_t skipped = 0; skipped < 2; skipped++) {
        csvm_data *data = NULL;
        size_t first = skipped * (FAR_ROW + 1);
        values[skipped] = scratch(ROWS * exact.outputs, sizeof(double));
        require_ok(csvm_data_from_floats(test_context, ROWS - first, COLUMNS,
                                         floats + first * COLUMNS, NULL, &data));
        require_ok(csvm_predict(test_context, model, data,
                                &(csvm_predictions){.values = values[skipped]}));
        csvm_data_free(data);
    }
    for (size_t i = 0; i < ROWS * exact.outputs; i++)
        require_near(values[0][i], exact.values[i], 2.5e-4);
    require(same_bits(values[0], exact.values, ROWS * exact.outputs) == (_i == 2),
            "the other precision");
    require_same_bits(values[1], values[0] + (FAR_ROW + 1) * exact.outputs,
                      (ROWS - FAR_ROW - 1) * exact.outputs);
}
END_TEST

START_TEST(bad_arrays_are_refused)
{
    csvm_data *data = NULL;
    ck_assert_int_eq(
        csvm_data_from_dense(test_context, 2, 1, (const double[]){1, NAN}, NULL, &data),
        CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), "row 2");
    static const int COLUMNS[][2] = {{3, 1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < COUNT(COLUMNS); i++)
        ck_assert_int_eq(csvm_data_from_sparse(test_context, 1, (const size_t[]){0, 2}, COLUMNS[i],
                                               (const double[]){1, 2}, NULL, &data),
                         CSVM_BAD_INPUT);
    struct sample one = sample_draw((struct shape){.rows = 1, .columns = 1, .classes = 1});
    ck_assert_int_eq(csvm_data_set_weights(test_context, sample_data(&one), (const double[]){-1}),
                     CSVM_BAD_INPUT);
}
END_TEST

START_TEST(features_unseen_in_training_still_count)
{
    struct settings settings = usual_settings(CSVM_ONE_CLASS);
    const csvm_model *model = model_from_text("svm_type one_class\nkernel_type rbf\ngamma 1\n"
                                              "nr_class 2\ntotal_sv 1\nrho 0.25\nSV\n2 2:0.5\n");
    const struct svm_node support[] = {{2, 0.5}, {-1, 0}};
    struct sample sample = sample_draw(SMALL);
    struct predictions found = predict(model, &sample);
    for (int i = 0; i < sample.rows; i++) {
        double expected = 2 * plain_kernel(&settings, support, sample.x[i]) - 0.25;
        require_near(found.values[i], expected, 1e-13);
        require_near(found.labels[i], expected > 0 ? 1 : -1, 0);
    }
}
END_TEST

START_TEST(a_loaded_model_predicts_the_same_bits)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.kernel = (csvm_kernel)(_i / TYPES);
    settings.gamma = 1.0 / 3;
    settings.probability = settings.type <= CSVM_NU_SVR;
    settings.period = settings.type >= CSVM_CIRCULAR && _i % 2 == 1 ? 2 * M_PI : 0;
    struct shape shape = {
        .seed = _i, .rows = 70, .columns = 30, .nonzeros = _i % 2 * 5, .classes = 5};
    struct sample sample = sample_for(settings.type, shape);
    const csvm_model *model = train(&sample, &settings);
    require_ok(csvm_model_save(test_context, model, "saved"));
    const csvm_model *loaded = load_model("saved");
    require_same_predictions(predict(loaded, &sample), predict(model, &sample), sample.rows);
    require(strcmp(model_text(loaded), read_file("saved")) == 0, "saving it again differs");
}
END_TEST

START_TEST(a_model_cut_before_its_last_row_is_refused)
{
    struct settings settings = usual_settings((csvm_type)_i);
    struct sample sample =
        sample_for(settings.type, (struct shape){.rows = 8, .columns = 1, .classes = 4});
    char *text = format("%s", model_text(train(&sample, &settings)));
    text[strlen(text) - 1] = '\0';
    for (ptrdiff_t length = strrchr(text, '\n') - text + 1; length >= 0; length--) {
        text[length] = '\0';
        csvm_model *model = NULL;
        require(csvm_model_from_text(test_context, text, &model) == CSVM_BAD_INPUT && !model,
                "this was not refused: %s", text);
    }
}
END_TEST

START_TEST(overflow_in_training_is_reported)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    struct sample sample = sample_for(settings.type, SMALL);
    settings.kernel = _i < TYPES ? CSVM_LINEAR : CSVM_POLYNOMIAL;
    settings.degree = 40;
    for (int i = 0; i < sample.rows; i++)
        sample.x[i][0].value *= _i < TYPES ? 1e200 : 1e6;
    if (try_training(&sample, &settings) == CSVM_OK) {
        require_contains(take_warnings(), "did not converge");
        model_from_text(model_text(train(&sample, &settings))); /* which would refuse a NaN */
    } else {
        require_contains(csvm_context_message(test_context), "overflow");
    }
}
END_TEST

START_TEST(overflow_in_prediction_is_an_error)
{
    struct settings settings = usual_settings((csvm_type)_i);
    settings.kernel = CSVM_POLYNOMIAL;
    struct sample sample = sample_for(settings.type, SMALL);
    const csvm_model *model = train(&sample, &settings);
    sample.x[7][0].value = 1e200;
    double *labels = scratch((size_t)sample.rows, sizeof *labels);
    ck_assert_int_eq(csvm_predict(test_context, model, sample_data(&sample),
                                  &(csvm_predictions){.labels = labels}),
                     CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), "row 8");
}
END_TEST

START_TEST(probabilities_sum_to_one_and_pick_the_label)
{
    struct settings settings = usual_settings((csvm_type)_i);
    settings.probability = true;
    struct sample sample = sample_draw(SMALL);
    const csvm_model *model = train(&sample, &settings);
    size_t classes = csvm_model_classes(model);
    double *labels = scratch((size_t)sample.rows, sizeof(double));
    double *row = scratch((size_t)sample.rows * classes, sizeof(double));
    require_ok(csvm_predict(test_context, model, sample_data(&sample),
                            &(csvm_predictions){.labels = labels, .probabilities = row}));
    for (int i = 0; i < sample.rows; i++, row += classes) {
        double sum = 0;
        size_t likeliest = 0;
        for (size_t c = 0; c < classes; c++) {
            require(row[c] > 0 && row[c] < 1, "a probability of %g", row[c]);
            sum += row[c];
            likeliest = row[c] > row[likeliest] ? c : likeliest;
        }
        require_near(sum, 1, 1e-12);
        require_near(labels[i], csvm_model_labels(model)[likeliest], 0);
    }
}
END_TEST

struct watcher {
    pthread_t caller;
    atomic_int calls_elsewhere;
    int calls, cancel_at;
    double done;
    bool misbehaved;
};

static void watch_text(void *user, const char *text)
{
    struct watcher *watcher = user;
    (void)text;
    watcher->calls_elsewhere += !pthread_equal(pthread_self(), watcher->caller);
}

static int watch_progress(void *user, double done)
{
    struct watcher *watcher = user;
    watch_text(watcher, "");
    watcher->misbehaved |= !(done >= watcher->done && done <= 1);
    watcher->done = done;
    return ++watcher->calls == watcher->cancel_at;
}

static void start_watching(struct watcher *watcher, int cancel_at)
{
    *watcher = (struct watcher){.caller = pthread_self(), .cancel_at = cancel_at};
    csvm_context_set_threads(test_context, 3);
    csvm_context_set_progress(test_context, watch_progress, watcher);
    csvm_context_set_log(test_context, watch_text, watcher);
}

START_TEST(progress_rises_on_the_calling_thread_and_can_cancel)
{
    struct settings settings = usual_settings((csvm_type)_i);
    struct sample sample =
        sample_for(settings.type, (struct shape){.rows = 1500, .columns = 5, .classes = 4});
    struct watcher watcher;
    start_watching(&watcher, 1);
    ck_assert_int_eq(try_training(&sample, &settings), CSVM_CANCELLED);
    start_watching(&watcher, 1);
    ck_assert_int_eq(csvm_cross_validate(test_context, sample_data(&sample),
                                         options_from(&settings), 4, NULL, NULL),
                     CSVM_CANCELLED);
    ck_assert_int_eq(watcher.calls_elsewhere, 0);

    start_watching(&watcher, 0);
    ck_assert_int_eq(try_training(&sample, &settings), CSVM_OK);
    ck_assert_int_gt(watcher.calls, 0);
    ck_assert_int_eq(watcher.calls_elsewhere, 0);
    ck_assert(!watcher.misbehaved);
}
END_TEST

SUITE(library)
{
    tcase_add_test(tests, dense_arrays_train_as_sparse_ones_do);
    tcase_add_loop_test(tests, floats_are_predicted_within_the_stated_bound_whatever_their_batch, 0,
                        4);
    tcase_add_test(tests, bad_arrays_are_refused);
    tcase_add_test(tests, features_unseen_in_training_still_count);
    tcase_add_loop_test(tests, a_loaded_model_predicts_the_same_bits, 0, CSVM_PRECOMPUTED * TYPES);
    tcase_add_loop_test(tests, a_model_cut_before_its_last_row_is_refused, 0, TYPES);
    tcase_add_loop_test(tests, overflow_in_training_is_reported, 0, 2 * TYPES);
    tcase_add_loop_test(tests, overflow_in_prediction_is_an_error, 0, TYPES);
    tcase_add_loop_test(tests, probabilities_sum_to_one_and_pick_the_label, 0, 2);
    tcase_add_loop_test(tests, progress_rises_on_the_calling_thread_and_can_cancel, 0, TYPES);
}
