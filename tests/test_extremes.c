/* Awkward numbers, for every type: training ends, with the right model or a clear error. */
#include "learning.h"
#include "suites.h"

enum { CLASSES = 4, ROWS = 80 };

static struct sample small_sample(csvm_type type, int rows)
{
    return sample_for(type, (struct shape){.rows = rows, .columns = 3, .classes = CLASSES});
}

static void set_feature(struct sample *sample, int feature, double factor, double offset)
{
    for (int row = 0; row < sample->rows; row++)
        sample->x[row][feature].value = factor * sample->x[row][feature].value + offset;
}

static void require_near_values(struct predictions found, struct predictions expected, int rows)
{
    for (size_t i = 0; i < rows * found.outputs; i++)
        require_near(found.values[i], expected.values[i], 1e-4 * (1 + fabs(expected.values[i])));
}

static struct settings exact_settings(csvm_type type)
{
    struct settings settings = usual_settings(type);
    settings.tolerance = 1e-9;
    settings.nu = 0.4321;
    return settings;
}

START_TEST(a_constant_feature_changes_nothing_however_large)
{
    struct settings settings = exact_settings((csvm_type)(_i % TYPES));
    struct sample sample = small_sample(settings.type, ROWS);
    set_feature(&sample, 0, 0, 0);
    struct predictions expected = predict(train(&sample, &settings), &sample);
    set_feature(&sample, 0, 0, _i < TYPES ? 1e15 / 3 : 1e300);
    require_near_values(predict(train(&sample, &settings), &sample), expected, ROWS);
}
END_TEST

START_TEST(huge_or_tiny_features_with_gamma_to_match_change_nothing)
{
    struct settings settings = exact_settings((csvm_type)(_i % TYPES));
    struct sample sample = small_sample(settings.type, ROWS);
    struct predictions expected = predict(train(&sample, &settings), &sample);
    double factor = _i < TYPES ? 1e100 : 1e-100;
    for (int feature = 0; feature < sample.columns; feature++)
        set_feature(&sample, feature, factor, 0);
    settings.gamma /= factor * factor;
    require_near_values(predict(train(&sample, &settings), &sample), expected, ROWS);
}
END_TEST

START_TEST(a_row_at_any_great_distance_is_just_alone)
{
    struct settings settings = exact_settings((csvm_type)_i);
    struct sample sample = small_sample(settings.type, ROWS);
    sample.x[7][0].value = 100;
    struct predictions expected = predict(train(&sample, &settings), &sample);
    sample.x[7][0].value = 1e300;
    require_near_values(predict(train(&sample, &settings), &sample), expected, ROWS);
}
END_TEST

/* Its multiplier is at the bound in each case, so its size makes no difference. */
START_TEST(a_label_too_large_for_a_float_is_just_an_outlier)
{
    struct settings settings = exact_settings(_i % 2 ? CSVM_NU_SVR : CSVM_EPSILON_SVR);
    struct sample sample = small_sample(settings.type, ROWS);
    int row = _i < 2 ? 0 : ROWS - 1;
    sample.y[row] = 1e3;
    struct predictions expected = predict(train(&sample, &settings), &sample);
    sample.y[row] = 5e119;
    require_near_values(predict(train(&sample, &settings), &sample), expected, ROWS);
    sample.y[row] = 1e308;
    csvm_model *model = NULL;
    csvm_train(test_context, sample_data(&sample), options_from(&settings), &model);
    require_contains(csvm_context_message(test_context), "overflows, or a label does");
}
END_TEST

START_TEST(identical_rows_with_different_labels_give_a_constant)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.kernel = _i < TYPES ? CSVM_RBF : CSVM_LINEAR;
    settings.probability = true;
    struct sample sample = small_sample(settings.type, ROWS);
    for (int feature = 0; feature < sample.columns; feature++)
        set_feature(&sample, feature, 0, 0.5);
    struct predictions found =
        predict(model_from_text(model_text(train(&sample, &settings))), &sample);
    for (size_t i = 0; i < ROWS * found.outputs; i++)
        require(found.values[i] == found.values[i % found.outputs], "value %zu differs", i);
}
END_TEST

/* They cannot be separated, so with a hard margin there is no optimum. */
START_TEST(contradictory_rows_at_infinite_cost_end_with_a_word)
{
    static const csvm_type HARD[] = {CSVM_C_SVC, CSVM_EPSILON_SVR, CSVM_CIRCULAR, CSVM_ONE_VS_ALL};
    struct settings settings = usual_settings(HARD[_i]);
    settings.cost = INFINITY;
    struct sample sample = small_sample(settings.type, 2 * CLASSES);
    sample.x[2] = sample.x[0];
    csvm_model *model = NULL;
    if (csvm_train(test_context, sample_data(&sample), options_from(&settings), &model) == CSVM_OK)
        require_contains(take_warnings(), "did not converge");
    else
        require_contains(csvm_context_message(test_context), "overflows");
    csvm_model_free(model);
}
END_TEST

START_TEST(one_row_per_class_is_learnt)
{
    struct settings settings = usual_settings((csvm_type)_i);
    settings.cost = 100;
    settings.epsilon = 0.01;
    settings.probability = true;
    struct sample sample = small_sample(settings.type, CLASSES);
    struct predictions found = predict(train(&sample, &settings), &sample);
    for (int row = 0; row < CLASSES; row++) {
        if (settings.type == CSVM_ONE_CLASS)
            require_near(found.values[row], 0, 0.5);
        else
            require_near(found.labels[row], sample.y[row], 0.02);
    }
}
END_TEST

START_TEST(a_kernel_that_is_not_positive_definite_reaches_a_local_optimum)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    settings.kernel = _i < TYPES ? CSVM_SIGMOID : CSVM_POLYNOMIAL;
    settings.gamma = 3;
    settings.coef0 = -2;
    settings.cost = 50;
    struct sample sample = small_sample(settings.type, 5 * ROWS);
    predict(model_from_text(model_text(train(&sample, &settings))), &sample);
    require(!strstr(take_warnings(), "max number of iterations"), "it did not converge");
}
END_TEST

/* Only the few support vectors lie on the boundary. */
START_TEST(one_class_with_a_tiny_nu_holds_nearly_every_row)
{
    struct settings settings = usual_settings(CSVM_ONE_CLASS);
    settings.nu = pow(10, -4 - 2 * _i);
    struct sample sample = small_sample(settings.type, 2000);
    struct predictions found = predict(train(&sample, &settings), &sample);
    int inliers = 0;
    for (int row = 0; row < sample.rows; row++)
        inliers += found.labels[row] > 0;
    ck_assert_int_ge(inliers, 1970);
}
END_TEST

START_TEST(overflow_is_an_error)
{
    struct settings settings = usual_settings((csvm_type)(_i % TYPES));
    struct sample sample = small_sample(settings.type, ROWS);
    settings.kernel = _i / TYPES == 2 ? CSVM_LINEAR : CSVM_POLYNOMIAL;
    settings.degree = _i / TYPES == 0 ? 2000000000 : 3;
    settings.coef0 = 2;
    set_feature(&sample, 0, _i / TYPES == 0 ? 1 : 1e200, 0);
    csvm_model *model = NULL;
    ck_assert_int_eq(
        csvm_train(test_context, sample_data(&sample), options_from(&settings), &model),
        CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), "the kernel overflows");
}
END_TEST

SUITE(extremes)
{
    tcase_add_loop_test(tests, a_constant_feature_changes_nothing_however_large, 0, 2 * TYPES);
    tcase_add_loop_test(tests, huge_or_tiny_features_with_gamma_to_match_change_nothing, 0,
                        2 * TYPES);
    tcase_add_loop_test(tests, a_row_at_any_great_distance_is_just_alone, 0, TYPES);
    tcase_add_loop_test(tests, a_label_too_large_for_a_float_is_just_an_outlier, 0, 4);
    tcase_add_loop_test(tests, identical_rows_with_different_labels_give_a_constant, 0, 2 * TYPES);
    tcase_add_loop_test(tests, contradictory_rows_at_infinite_cost_end_with_a_word, 0, 4);
    tcase_add_loop_test(tests, one_row_per_class_is_learnt, 0, TYPES);
    tcase_add_loop_test(tests, a_kernel_that_is_not_positive_definite_reaches_a_local_optimum, 0,
                        2 * TYPES);
    tcase_add_loop_test(tests, one_class_with_a_tiny_nu_holds_nearly_every_row, 0, 4);
    tcase_add_loop_test(tests, overflow_is_an_error, 0, 3 * TYPES);
}
