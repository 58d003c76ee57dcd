/* Which rows train and which are tested: the default folds, time, and the caller's own splits. */
#include "learning.h"
#include "shell.h"
#include "suites.h"

#include "select/grid.h"

enum { ROWS = 120, FOLDS = 4, CLASS_COUNT = 4 };

static void release_grid(void *grid)
{
    csvm_grid_free(grid);
}

static struct sample usual_sample(csvm_type type)
{
    return sample_for(
        type, (struct shape){.seed = 3, .rows = ROWS, .columns = 3, .classes = CLASS_COUNT});
}

static csvm_options *options_with(csvm_type type, csvm_option option, double value)
{
    struct settings settings = usual_settings(type);
    csvm_options *options = options_from(&settings);
    require_ok(csvm_options_set(test_context, options, option, value));
    return options;
}

static csvm_grid *grid_of(const csvm_data *data, const csvm_options *options)
{
    static const double COSTS[] = {4, 1};
    csvm_axis_values axes[CSVM_AXES] = {[CSVM_AXIS_COST] = {COSTS, 2}};
    csvm_grid *grid = NULL;
    require_ok(csvm_grid_new(test_context, data, options, FOLDS, axes, &grid));
    return until_end(grid, release_grid);
}

static double score_at_cost_1(csvm_grid *grid)
{
    for (size_t chain = 0; chain < csvm_grid_chains(grid); chain++)
        require_ok(csvm_grid_run(test_context, grid, &chain, 1));
    double score = NAN;
    ck_assert_int_eq(csvm_grid_score(grid, (size_t[CSVM_AXES]){[CSVM_AXIS_COST] = 1}, &score),
                     CSVM_POINT_DONE);
    return score;
}

static bool is_contiguous(const csvm_grid *grid)
{
    for (uint32_t i = 0; i < ROWS; i++)
        if (grid->folds.rows[i] != i)
            return false;
    return true;
}

START_TEST(circular_types_are_shuffled_only_on_request)
{
    csvm_type type = (csvm_type)_i;
    struct sample sample = usual_sample(type);
    csvm_data *data = sample_data(&sample);
    const csvm_grid *usual = grid_of(data, options_with(type, CSVM_FOLDS, CSVM_USUAL_FOLDS));
    const csvm_grid *shuffled = grid_of(data, options_with(type, CSVM_FOLDS, CSVM_SHUFFLED_FOLDS));
    const csvm_grid *seeded = grid_of(data, options_with(type, CSVM_SEED, 1));
    ck_assert(!is_contiguous(shuffled));
    ck_assert(csvm_grid_fingerprint(seeded) == csvm_grid_fingerprint(shuffled));
    ck_assert_int_eq(is_contiguous(usual), csvm_type_has(_i, CSVM_IS_CIRCULAR));
    ck_assert_int_eq(csvm_grid_fingerprint(usual) != csvm_grid_fingerprint(shuffled),
                     is_contiguous(usual));
}
END_TEST

/* The label is noise, but each row comes ten times running, so only a leak can predict it. */
START_TEST(a_table_is_not_scored_on_the_neighbours_of_its_training_rows)
{
    succeeds("awk 'BEGIN { print \"x,y\"; for (i = 0; i < 60; i++) for (k = 0; k < 10; k++) "
             "print i + k / 1000 \",\" (i * i * 7 + i) % 11 % 3 }' >t.csv");
    const char *command = "svm-train -q --label y -g 10000 -v 5 %s t.csv";
    ck_assert_double_lt(number_after(succeeds(format(command, "")).out, "Accuracy ="), 65);
    ck_assert_double_gt(
        number_after(succeeds(format(command, "--folds shuffled")).out, "Accuracy ="), 95);
}
END_TEST

START_TEST(a_file_sorted_by_label_is_scored_as_well_as_any)
{
    struct sample sample = usual_sample(CSVM_CIRCULAR);
    sample_write(&sample, "mixed");
    succeeds("sort -s -n -k1,1 mixed >sorted");
    require_near(number_after(succeeds("svm-train -q -s 5 -v 4 sorted").out, "Accuracy ="),
                 number_after(succeeds("svm-train -q -s 5 -v 4 mixed").out, "Accuracy ="), 6);
    succeeds("awk 'BEGIN { print \"x,y\"; for (i = 0; i < 200; i++) print sqrt(i) \",\" i / 100 }' "
             ">t.csv");
    ck_assert_double_lt(
        number_after(succeeds("svm-train -q --label y -s 3 -v 4 t.csv").out, "squared error ="),
        0.02);
}
END_TEST

static void require_apart(const csvm_grid *grid, size_t fold, double gap, bool is_forward)
{
    const double *times = grid->training.data->times;
    struct pool pool = {0};
    struct split split = fold_split(test_context, &grid->folds, fold, &pool);
    double first = INFINITY;
    double last = -INFINITY;
    for (size_t i = 0; i < split.test.count; i++) {
        first = fmin(first, times[split.test.rows[i]]);
        last = fmax(last, times[split.test.rows[i]]);
    }
    bool trains[ROWS] = {false};
    size_t within = 0;
    for (size_t i = 0; i < split.train.count; i++)
        trains[split.train.rows[i]] = true;
    for (int row = 0; row < ROWS; row++) {
        within += times[row] >= first && times[row] <= last;
        require(trains[row] ==
                    (times[row] < first - gap || (!is_forward && times[row] > last + gap)),
                "row %d of fold %zu", row, fold);
    }
    ck_assert_uint_eq(split.test.count, within);
    pool_free(&pool);
}

START_TEST(folds_are_cut_by_time_with_a_gap_of_at_least_the_horizon)
{
    bool is_forward = _i % 2 == 1;
    uint64_t seed = (uint64_t)_i;
    struct sample sample = usual_sample(CSVM_C_SVC);
    csvm_data *data = sample_data(&sample);
    data->times = scratch(ROWS, sizeof(double));
    data->horizon = 120;
    for (int row = 0; row < ROWS; row++)
        data->times[row] = 60.0 * draw_below(&seed, 50);
    double gap = _i < 4 ? 0 : 240;
    csvm_options *options = options_with(CSVM_C_SVC, CSVM_GAP, gap);
    require_ok(csvm_options_set(test_context, options, CSVM_FOLDS,
                                is_forward ? CSVM_FORWARD_FOLDS : CSVM_USUAL_FOLDS));
    const csvm_grid *grid = grid_of(data, options);
    ck_assert_uint_eq(csvm_grid_folds(grid), FOLDS);
    ck_assert_int_eq(folds_tested(&grid->folds).count == ROWS, !is_forward);
    for (size_t fold = 0; fold < FOLDS; fold++)
        require_apart(grid, fold, fmax(gap, data->horizon), is_forward);
    require_ok(csvm_options_set(test_context, options, CSVM_GAP, 1e6));
    ck_assert_int_eq(csvm_cross_validate(test_context, data, options, FOLDS, NULL, NULL),
                     CSVM_BAD_INPUT);
    ck_assert_int_eq(csvm_context_cause(test_context), CSVM_TOO_FEW_ROWS);
}
END_TEST

/* Forward folds and the same splits given by hand both equal training on the rows before. */
START_TEST(a_split_trains_on_its_own_rows_and_tests_the_others)
{
    enum { BLOCK = ROWS / (FOLDS + 1) };
    struct settings settings = usual_settings(CSVM_EPSILON_SVR);
    settings.tolerance = 1e-9;
    struct sample sample = usual_sample(settings.type);
    csvm_data *data = sample_data(&sample);
    csvm_options *options = options_from(&settings);
    int order[ROWS];
    size_t rows[ROWS];
    csvm_split splits[FOLDS];
    for (int row = 0; row < ROWS; row++)
        rows[row] = (size_t)(order[row] = row);
    for (size_t fold = 0; fold < FOLDS; fold++)
        splits[fold] = (csvm_split){rows, rows + (fold + 1) * BLOCK, (fold + 1) * BLOCK, BLOCK};
    require_ok(_i == 0 ? csvm_data_set_splits(test_context, data, splits, FOLDS)
                       : csvm_options_set(test_context, options, CSVM_FOLDS, CSVM_FORWARD_FOLDS));
    double labels[ROWS];
    require_ok(csvm_cross_validate(test_context, data, options, FOLDS, labels, NULL));
    ck_assert(isnan(labels[0]) && isnan(labels[BLOCK - 1]));
    double squares = 0;
    for (int start = BLOCK; start < ROWS; start += BLOCK) {
        struct sample past = sample_select(&sample, order, start);
        const double *expected = predict(train(&past, &settings), &sample).labels;
        for (int row = start; row < start + BLOCK; row++) {
            require_near(labels[row], expected[row], 1e-6);
            squares += pow(expected[row] - sample.y[row], 2);
        }
    }
    require_near(score_at_cost_1(grid_of(data, options)), squares / (ROWS - BLOCK), 1e-6);
}
END_TEST

START_TEST(a_faulty_split_is_refused)
{
    struct sample sample = usual_sample(CSVM_C_SVC);
    csvm_data *data = sample_data(&sample);
    const size_t rows[] = {1, 1, 2, ROWS};
    ck_assert_int_eq(
        csvm_data_set_splits(test_context, data, &(csvm_split){rows, rows + 2, 2, 1}, 1),
        CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), "row 1 twice");
    ck_assert_int_eq(
        csvm_data_set_splits(test_context, data, &(csvm_split){rows, rows + 2, 1, 2}, 1),
        CSVM_BAD_INPUT);
    require_ok(csvm_data_set_splits(test_context, data, &(csvm_split){NULL, rows, 0, 1}, 1));
    ck_assert_int_eq(csvm_cross_validate(test_context, data, options_with(CSVM_C_SVC, CSVM_COST, 1),
                                         0, NULL, NULL),
                     CSVM_BAD_INPUT);
    require_contains(csvm_context_message(test_context), "too few rows in a split");
}
END_TEST

START_TEST(a_grid_scores_the_crps_of_calibrated_models)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    struct sample sample = usual_sample(settings.type);
    csvm_data *data = sample_data(&sample);
    csvm_grid *grid = grid_of(data, options_from(&settings));
    require_ok(csvm_grid_set_metric(test_context, grid, CSVM_CIRCULAR_CRPS));
    csvm_scores *scores = NULL;
    require_ok(csvm_scores_for_ring(test_context, csvm_grid_ring(grid), &scores));
    settings.probability = true;
    for (int start = 0, size = ROWS / FOLDS; start < ROWS; start += size) {
        int rest[ROWS];
        for (int i = 0; i < ROWS - size; i++)
            rest[i] = i < start ? i : i + size;
        struct sample others = sample_select(&sample, rest, ROWS - size);
        double labels[ROWS];
        double probabilities[ROWS][CLASS_COUNT];
        require_ok(csvm_predict(test_context, train(&others, &settings), data,
                                &(csvm_predictions){labels, .probabilities = *probabilities}));
        csvm_scores_add_predictions(
            scores, (size_t)size, sample.y + start, NULL,
            &(csvm_predictions){labels + start, .probabilities = probabilities[start]});
    }
    require_near(score_at_cost_1(grid), csvm_scores_get(scores, CSVM_CIRCULAR_CRPS), 1e-3);
    csvm_scores_free(scores);
}
END_TEST

START_TEST(the_best_point_is_sound_and_ties_go_to_the_smaller_cost)
{
    csvm_point best = {{0, 4, 1}, 80, CSVM_POINT_DONE};
    ck_assert(
        csvm_point_beats(CSVM_ACCURACY, &(csvm_point){{0, 8, 2}, 81, CSVM_POINT_DONE}, &best));
    ck_assert(!csvm_point_beats(CSVM_SQUARED_ERROR, &(csvm_point){{0, 8, 2}, 81, CSVM_POINT_DONE},
                                &best));
    ck_assert(
        csvm_point_beats(CSVM_ACCURACY, &(csvm_point){{0, 2, 1}, 80, CSVM_POINT_DONE}, &best));
    ck_assert(
        !csvm_point_beats(CSVM_ACCURACY, &(csvm_point){{0, 2, 2}, 80, CSVM_POINT_DONE}, &best));
    csvm_point unconverged = {{0, 2, 1}, 99, CSVM_POINT_UNCONVERGED};
    csvm_point failed = {{0, 1, 1}, NAN, CSVM_POINT_FAILED};
    ck_assert(!csvm_point_beats(CSVM_ACCURACY, &unconverged, &best));
    ck_assert(csvm_point_beats(CSVM_ACCURACY, &best, &unconverged));
    ck_assert(csvm_point_beats(CSVM_ACCURACY, &unconverged, &failed));
    ck_assert(!csvm_point_beats(CSVM_ACCURACY, &failed, &unconverged));

    /* nu-SVC ignores C, so its two points tie. */
    struct sample sample = usual_sample(CSVM_NU_SVC);
    csvm_grid *grid = grid_of(sample_data(&sample), options_with(CSVM_NU_SVC, CSVM_NU, 0.4));
    size_t at[CSVM_AXES];
    ck_assert_int_eq(csvm_grid_best(grid, at), CSVM_POINT_PENDING);
    score_at_cost_1(grid);
    ck_assert_int_eq(csvm_grid_best(grid, at), CSVM_POINT_DONE);
    ck_assert_uint_eq(at[CSVM_AXIS_COST], 1);
}
END_TEST

SUITE(folds)
{
    tcase_add_loop_test(tests, circular_types_are_shuffled_only_on_request, 0, TYPES);
    tcase_add_test(tests, a_table_is_not_scored_on_the_neighbours_of_its_training_rows);
    tcase_add_test(tests, a_file_sorted_by_label_is_scored_as_well_as_any);
    tcase_add_loop_test(tests, folds_are_cut_by_time_with_a_gap_of_at_least_the_horizon, 0, 8);
    tcase_add_loop_test(tests, a_split_trains_on_its_own_rows_and_tests_the_others, 0, 2);
    tcase_add_test(tests, a_faulty_split_is_refused);
    tcase_add_test(tests, a_grid_scores_the_crps_of_calibrated_models);
    tcase_add_test(tests, the_best_point_is_sound_and_ties_go_to_the_smaller_cost);
}
