/* Scores against sums worked by hand, and cross-validation against folds cut here. */
#include "learning.h"
#include "suites.h"

#include "base/random.h"

enum { ROWS = 83, CLASS_COUNT = 4, FOLDS = 5 };

static void release_scores(void *scores)
{
    csvm_scores_free(scores);
}

static csvm_scores *scores_for(struct settings settings, int classes)
{
    struct sample sample =
        sample_draw((struct shape){.rows = 24,
                                   .columns = 2,
                                   .classes = classes,
                                   .labelling = settings.period > 0 ? ANGLE_LABELS : CLASS_LABELS});
    csvm_scores *scores = NULL;
    require_ok(csvm_scores_new(test_context, train(&sample, &settings), &scores));
    return until_end(scores, release_scores);
}

static void require_score(const csvm_scores *scores, csvm_score score, double expected)
{
    double found = csvm_scores_get(scores, score);
    require(isnan(expected) ? isnan(found) : fabs(found - expected) < 1e-12,
            "score %d is %.17g, not %.17g", score, found, expected);
}

START_TEST(circular_scores_count_steps_round_the_ring)
{
    int size = 6 + _i;
    csvm_scores *scores = scores_for(usual_settings(CSVM_CIRCULAR), size);
    require_score(scores, CSVM_CIRCULAR_MAE, NAN);
    csvm_scores_add(scores, 3, (const double[]){1, 1, 99}, (const double[]){1, size, 2}, NULL);
    csvm_scores_add(scores, 3, (const double[]){2, size, NAN}, (const double[]){5, 2, 1}, NULL);
    require_score(scores, CSVM_ROWS_SCORED, 4);
    require_score(scores, CSVM_ROWS_OFF_RING, 2);
    require_score(scores, CSVM_ROWS_CORRECT, 1);
    require_score(scores, CSVM_ACCURACY, 25);
    require_score(scores, CSVM_CIRCULAR_MAE, (0 + 1 + 3 + 2) / 4.0);
    require_score(scores, CSVM_LARGE_ERRORS, 25);
    require_score(scores, CSVM_ANGULAR_ERROR, NAN);
    require_score(scores, CSVM_SQUARED_ERROR, NAN);
}
END_TEST

START_TEST(angular_error_takes_the_shorter_arc_from_the_unbinned_label)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.period = 360;
    settings.sectors = 4;
    const double truth[] = {350, 100, -90, 725};
    const double labels[] = {0, 180, 90, 0};
    csvm_scores *scores = scores_for(settings, 4);
    csvm_scores_add(scores, 4, truth, labels, (const double[]){10, 150, 80, 355});
    require_score(scores, CSVM_ACCURACY, 50);
    require_score(scores, CSVM_CIRCULAR_MAE, 0.75);
    require_score(scores, CSVM_ANGULAR_ERROR, (20 + 50 + 170 + 10) / 4.0);

    csvm_scores *by_centres = scores_for(settings, 4);
    csvm_scores_add(by_centres, 4, truth, labels, NULL);
    require_score(by_centres, CSVM_ANGULAR_ERROR, (10 + 80 + 180 + 5) / 4.0);
}
END_TEST

static double arc_between(double a, double b)
{
    return fabs(remainder(a - b, 360));
}

START_TEST(the_crps_is_that_of_the_double_sum)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.period = 360;
    settings.sectors = _i;
    csvm_scores *scores = scores_for(settings, _i);
    uint64_t seed = (uint64_t)_i;
    double truth = draw_between(&seed, -180, 360);
    double *p = scratch((size_t)_i, sizeof *p);
    for (int share = 0; share < 16; share++)
        p[draw_below(&seed, _i)] += 1.0 / 16;
    double expected = 0;
    for (int a = 0; a < _i; a++) {
        expected += p[a] * arc_between(360.0 * a / _i, truth);
        for (int b = 0; b < _i; b++)
            expected -= p[a] * p[b] * arc_between(360.0 * a / _i, 360.0 * b / _i) / 2;
    }
    require_score(scores, CSVM_CIRCULAR_CRPS, NAN);
    csvm_scores_add_predictions(scores, 1, &truth, NULL,
                                &(csvm_predictions){(double[]){0}, .probabilities = p});
    require_score(scores, CSVM_CIRCULAR_CRPS, expected);
}
END_TEST

START_TEST(arcs_are_scored_by_weighted_coverage_and_width)
{
    csvm_scores *scores = scores_for(usual_settings(CSVM_CIRCULAR), 6);
    csvm_predictions predictions = {(double[]){6, 3, 2, 2},
                                    .arcs = (double[]){5, 1, 2, 3, 2, 2, 1, 6}};
    csvm_scores_add_predictions(scores, 4, (double[]){1, 4, 2, 1}, (double[]){2, 1, 1, 0},
                                &predictions);
    require_score(scores, CSVM_ROWS_SCORED, 3);
    require_score(scores, CSVM_ARC_COVERAGE, 75);
    require_score(scores, CSVM_ARC_WIDTH, (2 * 3 + 2 + 1) / 4.0);
}
END_TEST

START_TEST(regression_scores_are_squared_error_and_correlation)
{
    csvm_scores *scores = scores_for(usual_settings(CSVM_EPSILON_SVR), 4);
    csvm_scores_add(scores, 4, (const double[]){1, 2, 3, 4}, (const double[]){2, 1, 4, 3}, NULL);
    require_score(scores, CSVM_SQUARED_ERROR, 1);
    require_score(scores, CSVM_SQUARED_CORRELATION, 0.6 * 0.6);
    require_score(scores, CSVM_ACCURACY, NAN);
}
END_TEST

/* LIBSVM's recipe: shuffle the rows, drawing once for each, and cut them into even pieces. */
static void deal(struct random *random, int *rows, int count, int *fold_of)
{
    for (int i = 0; i < count; i++) {
        int other = i + (int)(random_next(random) % (uint32_t)(count - i));
        int row = rows[other];
        rows[other] = rows[i];
        rows[i] = row;
    }
    for (int fold = 0; fold < FOLDS; fold++)
        for (int i = fold * count / FOLDS; i < (fold + 1) * count / FOLDS; i++)
            fold_of[rows[i]] = fold;
}

/* Classifiers deal each class in turn, in order of first appearance, as a sample's rows come. */
static int *cut_folds(csvm_type type)
{
    bool has_classes = type <= CSVM_NU_SVC || type >= CSVM_CIRCULAR;
    int strata = has_classes ? CLASS_COUNT : 1;
    int *fold_of = scratch(ROWS, sizeof *fold_of);
    struct random random = random_seeded(1);
    for (int stratum = 0; stratum < strata; stratum++) {
        int rows[ROWS];
        int count = 0;
        for (int row = stratum; row < ROWS; row += strata)
            rows[count++] = row;
        deal(&random, rows, count, fold_of);
    }
    return fold_of;
}

static struct sample without_fold(const struct sample *sample, const int *fold_of, int fold)
{
    int rows[ROWS];
    int count = 0;
    for (int row = 0; row < ROWS; row++)
        if (fold_of[row] != fold)
            rows[count++] = row;
    return sample_select(sample, rows, count);
}

START_TEST(cross_validation_trains_on_the_other_folds)
{
    struct settings settings = usual_settings((csvm_type)_i);
    settings.tolerance = 1e-9;
    struct sample sample =
        sample_for(settings.type,
                   (struct shape){.seed = 2, .rows = ROWS, .columns = 4, .classes = CLASS_COUNT});
    double held_out[ROWS];
    csvm_options *options = options_from(&settings);
    require_ok(csvm_options_set(test_context, options, CSVM_FOLDS, CSVM_SHUFFLED_FOLDS));
    require_ok(
        csvm_cross_validate(test_context, sample_data(&sample), options, FOLDS, held_out, NULL));
    const int *fold_of = cut_folds(settings.type);
    for (int fold = 0; fold < FOLDS; fold++) {
        struct sample rest = without_fold(&sample, fold_of, fold);
        const double *expected = predict(train(&rest, &settings), &sample).labels;
        for (int row = 0; row < ROWS; row++)
            if (fold_of[row] == fold)
                require_near(held_out[row], expected[row], 1e-6);
    }
}
END_TEST

SUITE(scores)
{
    tcase_add_loop_test(tests, circular_scores_count_steps_round_the_ring, 0, 2);
    tcase_add_test(tests, angular_error_takes_the_shorter_arc_from_the_unbinned_label);
    tcase_add_loop_test(tests, the_crps_is_that_of_the_double_sum, 3, 12);
    tcase_add_test(tests, arcs_are_scored_by_weighted_coverage_and_width);
    tcase_add_test(tests, regression_scores_are_squared_error_and_correlation);
    tcase_add_loop_test(tests, cross_validation_trains_on_the_other_folds, 0, TYPES);
}
