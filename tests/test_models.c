/* A model's members, the range of its angles, and its file. */
#include "learning.h"
#include "shell.h"
#include "suites.h"

#include "model/model.h"

enum { ROWS = 96 };

START_TEST(outputs_are_the_mean_of_the_members)
{
    static const double WIDTHS[] = {2, 0.5};
    struct settings settings = usual_settings((csvm_type)_i);
    struct shape shape = {.seed = 4, .rows = ROWS, .columns = 3, .classes = 4};
    struct sample sample = sample_for(settings.type, shape);
    struct sample widened = sample_for(settings.type, shape);
    for (int row = 0; row < ROWS; row++)
        for (struct svm_node *node = widened.x[row];
             node->index > 0 && node->index <= COUNT(WIDTHS); node++)
            node->value *= WIDTHS[node->index - 1];
    csvm_model *model = train(&sample, &settings);
    settings.kernel = CSVM_LAPLACIAN;
    const csvm_model *other = train(&widened, &settings);
    struct member second = *other->members;
    second.widths = WIDTHS;
    second.width_count = COUNT(WIDTHS);
    struct predictions one = predict(model, &sample);
    struct predictions two = predict(other, &widened);
    *model_add_member(test_context, model) = second;
    struct predictions both = predict(model, &sample);
    for (size_t i = 0; i < ROWS * both.outputs; i++)
        require_near(both.values[i], (one.values[i] + two.values[i]) / 2, 1e-12);
}
END_TEST

/* Labels on a grid of 8, written with so many digits. */
static const struct {
    double first, period;
    int digits, format;
} GRIDS[] = {{0, 360, 17, 1},      {45, 360, 17, 1},         {-180, 360, 17, 2},
             {-135, 360, 17, 2},   {22.5, 360, 17, 2},       {10, 360, 17, 2},
             {0, 2 * M_PI, 17, 1}, {-M_PI, 2 * M_PI, 17, 2}, {-M_PI, 2 * M_PI, 5, 2},
             {1, 8, 17, 1}};

static struct sample sample_on_grid(int grid)
{
    struct sample sample =
        sample_draw((struct shape){.rows = ROWS, .columns = 2, .classes = 8, .noise_free = true});
    for (int row = 0; row < ROWS; row++)
        sample.y[row] =
            strtod(format("%.*g", GRIDS[grid].digits,
                          GRIDS[grid].first + (sample.y[row] - 1) * GRIDS[grid].period / 8),
                   NULL);
    return sample;
}

START_TEST(labels_on_a_grid_come_back_as_they_were_given)
{
    static const csvm_type TRIED[] = {CSVM_C_SVC, CSVM_CIRCULAR, CSVM_BINARY_RELEVANCE,
                                      CSVM_CIRCULAR_SVR};
    struct sample sample = sample_on_grid(_i);
    double period = GRIDS[_i].period;
    double least = GRIDS[_i].first < 0 ? -period / 2 : 0;
    for (int i = 0; i < COUNT(TRIED); i++) {
        struct settings settings = usual_settings(TRIED[i]);
        settings.period = period;
        settings.cost = 100;
        const char *text = model_text(train(&sample, &settings));
        require_near(number_after(text, "circsvm_format"), GRIDS[_i].format, 0);
        struct predictions found = predict(model_from_text(text), &sample);
        int right = 0;
        double turned = 0;
        for (int row = 0; row < ROWS; row++) {
            right += found.labels[row] == sample.y[row];
            turned += remainder(found.angles[row] - sample.y[row], period) / ROWS;
            require(found.angles[row] >= least && found.angles[row] < least + period, "angle %g",
                    found.angles[row]);
        }
        ck_assert_int_gt(10 * right, 9 * ROWS);
        require_near(turned, 0, period / 80);
    }
    ck_assert_str_eq(take_warnings(), "");
}
END_TEST

START_TEST(doubtful_angles_are_refused_unless_they_are_said_to_wrap)
{
    struct sample sample = sample_draw(
        (struct shape){.rows = ROWS, .columns = 2, .classes = 8, .labelling = ANGLE_LABELS});
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.period = _i == 2 ? 2 * M_PI : 360;
    for (int row = 0; row < ROWS; row++)
        sample.y[row] = _i == 0 && row % 9 == 0 ? 999
                        : _i == 1               ? sample.y[row] * M_PI / 180
                                                : sample.y[row];
    csvm_options *options = options_from(&settings);
    csvm_model *model = NULL;
    ck_assert_int_eq(csvm_train(test_context, sample_data(&sample), options, &model),
                     CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), _i == 0   ? "999"
                                                         : _i == 1 ? "radians"
                                                                   : "degrees");
    require_ok(csvm_options_set(test_context, options, CSVM_WRAP, 1));
    require_ok(csvm_train(test_context, sample_data(&sample), options, &model));
    csvm_model_free(model);
}
END_TEST

START_TEST(a_model_cut_anywhere_is_refused)
{
    struct settings settings = usual_settings((csvm_type)_i);
    struct sample sample =
        sample_for(settings.type, (struct shape){.rows = 6, .columns = 2, .classes = 3});
    char *text = format("%s", model_text(train(&sample, &settings)));
    for (size_t length = strlen(text); length-- > 0;) {
        csvm_model *model = NULL;
        text[length] = '\0';
        require(csvm_model_from_text(test_context, text, &model) == CSVM_BAD_INPUT,
                "it takes \"%s\"", text);
    }
}
END_TEST

START_TEST(a_model_made_by_hand_needs_no_last_newline)
{
    const csvm_model *model = model_from_text("svm_type epsilon_svr\nkernel_type linear\nnr_class "
                                              "2\ntotal_sv 2\nrho 0\nSV\n1 1:2\n-1 1:0.5");
    ck_assert_uint_eq(csvm_model_support_vectors(model), 2);
}
END_TEST

static int save_through_svm_h(const struct sample *sample, csvm_type type)
{
    struct settings settings = usual_settings(type);
    settings.period = 360;
    settings.probability = true;
    write_file("ours", model_text(train(sample, &settings)));
    struct svm_model *model = svm_load_model("ours");
    ck_assert_ptr_nonnull(model);
    int status = svm_save_model("saved", model);
    svm_free_and_destroy_model(&model);
    return status;
}

START_TEST(svm_h_keeps_a_period_or_refuses_to_save)
{
    struct sample sample = sample_on_grid(_i == 4 ? 5 : _i);
    ck_assert_int_eq(save_through_svm_h(&sample, CSVM_CIRCULAR), 0);
    require_same_file("saved", "ours");
    ck_assert_ptr_nonnull(freopen("errors", "w", stderr));
    ck_assert_int_eq(save_through_svm_h(&sample, CSVM_C_SVC), -1);
    fflush(stderr);
    require_contains(read_file("errors"), "ring would be lost");
}
END_TEST

SUITE(models)
{
    tcase_add_loop_test(tests, outputs_are_the_mean_of_the_members, 0, TYPES);
    tcase_add_loop_test(tests, labels_on_a_grid_come_back_as_they_were_given, 0, COUNT(GRIDS));
    tcase_add_loop_test(tests, doubtful_angles_are_refused_unless_they_are_said_to_wrap, 0, 3);
    tcase_add_loop_test(tests, a_model_cut_anywhere_is_refused, 0, TYPES);
    tcase_add_test(tests, a_model_made_by_hand_needs_no_last_newline);
    tcase_add_loop_test(tests, svm_h_keeps_a_period_or_refuses_to_save, 0, 5);
}
