/* svm-train --auto: its choices, its score and its arcs. */
#include "learning.h"
#include "shell.h"
#include "suites.h"

#define AUTO "svm-train -q --auto --label dir --period 360 "

struct table {
    int seed, rows, idle;
    double noise; /* the half-width of it, in degrees; 180 leaves no signal */
};

/* The direction follows the hour and the site. */
static void write_table(const char *path, struct table table)
{
    uint64_t seed = (uint64_t)table.seed;
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs("dir,hour,site", file);
    for (int j = 0; j < table.idle; j++)
        fprintf(file, ",idle%d", j);
    for (int i = 0; i < table.rows; i++) {
        int hour = draw_below(&seed, 24);
        int site = draw_below(&seed, 2);
        double angle = 360 + 15 * hour + 50 * site + draw_between(&seed, -table.noise, table.noise);
        fprintf(file, "\n%.2f,%d,%s", fmod(angle, 360), hour, site ? "hill" : "coast");
        for (int j = 0; j < table.idle; j++)
            fprintf(file, ",%.3f", draw_between(&seed, -1, 1));
    }
    fputs("\n", file);
    ck_assert_int_eq(fclose(file), 0);
}

static double importance_of(const char *log, const char *column)
{
    write_file("log", log);
    return number_after(succeeds(format("sed -n 's/^\\(.*\\)%% %s$/= \\1/p' log", column)).out,
                        "= ");
}

/* Uniform noise of half-width 20 leaves a mean error of 10 at best. */
START_TEST(it_nears_the_least_possible_error_and_says_so_truly)
{
    write_table("train", (struct table){_i, _i == 0 ? 400 : 1500, 6, 20});
    write_table("test", (struct table){9, 1500, 6, 20});
    const char *log = succeeds(AUTO "--angles hour:24 train model").out;
    const char *scores = succeeds("svm-predict --arc 0.9 test model out").out;
    double error = number_after(scores, "angular error = ");
    ck_assert_double_lt(error, 11.5);
    require_near(number_after(log, "angular error = ") / error, 1, 0.12);

    require_near(number_after(log, "Best constant = "), 88, 5);
    ck_assert_double_gt(importance_of(log, "hour"), importance_of(log, "site"));
    ck_assert_double_gt(importance_of(log, "site"), 5 * importance_of(log, "idle0"));
}
END_TEST

/* One model's coverage has a standard error of about 2 points at this size. */
START_TEST(arcs_cover_what_they_say)
{
    enum { SEEDS = 6 };
    double mean = 0;
    write_table("test", (struct table){9, 1500, 2, 20});
    for (int seed = 0; seed < SEEDS; seed++) {
        write_table("train", (struct table){seed, 300, 2, 20});
        succeeds(AUTO "--angles hour:24 train model");
        mean +=
            number_after(succeeds("svm-predict --arc 0.9 test model out").out, "Arc coverage = ") /
            SEEDS;
    }
    require_near(mean, 90, 2.5);
}
END_TEST

/* Chance is 90 degrees, with a standard error of 52 / sqrt(rows). */
START_TEST(labels_that_are_noise_score_as_chance)
{
    static const struct table TABLES[] = {
        {1, 100, 300, 180}, {2, 100, 300, 180}, {3, 200, 5, 180}, {4, 1300, 100, 180}};
    write_table("train", TABLES[_i]);
    const char *log = succeeds(AUTO "-v 5 train").out;
    require_near(number_after(log, "angular error = "), 90, 3 * 52 / sqrt(TABLES[_i].rows));
}
END_TEST

/* The label is noise, but the rows of one trial, or the copies of one row, are alike. */
START_TEST(repeated_rows_do_not_flatter_the_score)
{
    static const char *const REPEATS[] = {"awk -F, -v OFS=, 'NR == 1; NR > 1 { for (i = 0; i < 5; "
                                          "i++) { $4 += 0.001; print } }' once",
                                          "awk 'FNR > 1 || NR == 1' once once once"};
    write_table("once", (struct table){1, 60, 6, 180});
    write_table("test", (struct table){2, 500, 6, 180});
    succeeds(format("%s >train", REPEATS[_i % 2]));
    if (_i < 2)
        require_near(number_after(succeeds(AUTO "train model").out, "angular error = "), 90,
                     3 * 52 / sqrt(60));
    else
        succeeds("svm-train -s 10 -b 1 -c 100 --label dir --period 360 train model");
    ck_assert_double_gt(
        number_after(succeeds("svm-predict --arc 0.9 test model out").out, "Arc coverage = "), 75);
}
END_TEST

START_TEST(groups_stay_whole_in_a_table_with_times)
{
    write_table("once", (struct table){1, 60, 6, 180});
    succeeds("awk 'FNR > 1 { print $0 \",s\" FNR \",\" NR } NR == 1 { print $0 \",who,when\" }' "
             "once once once >train");
    const char *log =
        succeeds(
            "svm-train -s 10 -c 100 -v 5 --label dir --period 360 --groups who --time when train")
            .out;
    require_near(number_after(log, "angular error = "), 90, 3 * 52 / sqrt(60));
    require_contains(fails(AUTO "--groups who --time when --ahead 1 train").err,
                     "keep groups together");
    require_contains(fails(AUTO "--folds shuffled --time when --ahead 1 train").err,
                     "cannot be shuffled");
}
END_TEST

START_TEST(nu_is_feasible_for_a_rare_class)
{
    struct sample sample =
        sample_draw((struct shape){.seed = 1, .rows = 200, .columns = 4, .classes = 2});
    sample_write(&sample, "even");
    const char *log =
        succeeds("awk '$1 == 1 || NR < 30' even >train && svm-train --auto -s 1 train").out;
    ck_assert_double_lt(number_after(log, " -n "), 0.25);
}
END_TEST

START_TEST(the_best_constant_is_weighted_as_the_score_is)
{
    succeeds("awk 'BEGIN { for (i = 0; i < 40; i++) { print i % 2, \"1:\" i; print 1 + 2 * (i % 2) "
             ">\"weights\" } }' >train");
    require_contains(succeeds("svm-train --auto --weights weights train").out,
                     "Best constant = 75\n");
}
END_TEST

START_TEST(a_regression_is_as_good_in_any_unit)
{
    static const char *const UNITS[] = {"1e-6", "1e12"};
    struct sample sample = sample_for(
        CSVM_EPSILON_SVR, (struct shape){.seed = 1, .rows = 150, .columns = 4, .classes = 4});
    sample_write(&sample, "train");
    struct printed printed = succeeds(
        format("awk '{ $1 *= %s } 1' train >other && svm-train --auto -s 3 other", UNITS[_i]));
    ck_assert_str_eq(printed.err, "");
    require_near(number_after(printed.out, "coefficient = "),
                 number_after(succeeds("svm-train --auto -s 3 train").out, "coefficient = "), 0.03);
}
END_TEST

START_TEST(a_model_that_needs_nothing_new_is_libsvms)
{
    struct sample sample =
        sample_draw((struct shape){.seed = 1, .rows = 80, .columns = 4, .classes = 3});
    sample_write(&sample, "train");
    succeeds("svm-train --auto -t 2 --widths 0 --no-scale train model && ! grep -e format -e "
             "importances model");
}
END_TEST

START_TEST(widths_are_learned_inside_each_fold)
{
    static const char *const COMMANDS[] = {"svm-train -s 10", "svm-train -s 6", "svm-train -s 9"};
    write_table("train", (struct table){5, 120, 300, 180});
    const char *log =
        succeeds(format("%s -t 5 -g 0.03 -c 8 --widths 5 -v 5 --label dir --period 360 train",
                        COMMANDS[_i]))
            .out;
    require_near(number_after(log, "angular error = "), 90, 3 * 52 / sqrt(120));
}
END_TEST

START_TEST(the_printed_options_repeat_the_model_at_any_threads)
{
    struct sample sample = sample_for(
        (csvm_type)_i, (struct shape){.seed = _i, .rows = 120, .columns = 4, .classes = 4});
    sample_write(&sample, "train");
    if (_i == CSVM_ONE_CLASS) {
        require_contains(fails("svm-train --auto -s 2 train").err, "needs labels");
        return;
    }
    write_file("log", succeeds(format("svm-train --auto -s %d --threads 1 train one", _i)).out);
    succeeds(format("svm-train --auto -s %d --threads 3 train three", _i));
    require_same_file("three", "one");
    succeeds("svm-train $(sed -n 's/^Chosen options://p' log) train again");
    succeeds("svm-predict --values train one a && svm-predict --values train again b");
    require_same_file("b", "a");
}
END_TEST

START_TEST(what_is_given_is_kept)
{
    write_table("train", (struct table){1, 150, 1, 20});
    require_contains(succeeds(AUTO "-t 2 -c 3 --widths 1 -v 3 train").out, " -c 3 --widths 1 ");
    require_contains(succeeds(AUTO "-s 9 -t 6 -g 0.25 -p 0.05 -v 3 train").out,
                     "-s 9 -t 6 -g 0.25 -c ");
    require_contains(fails("svm-train --budget 1 train").err, "--budget needs --auto");
}
END_TEST

START_TEST(a_budget_that_is_gone_still_gives_a_model)
{
    write_table("train", (struct table){1, 600, 1, 20});
    succeeds(AUTO "--angles hour:24 --budget 1e-9 train model");
    ck_assert_double_lt(
        number_after(succeeds("svm-predict --arc 0.9 train model out").out, "angular error = "),
        20);
}
END_TEST

START_TEST(predictions_are_angles_unless_the_labels_lie_on_a_grid)
{
    const char *count = " model >log && svm-predict -q train model out && sed 1d out | awk '$1 % 5 "
                        "{ n++ } END { print \"=\", n + 0 }'";
    write_table("train", (struct table){1, 200, 1, 20});
    succeeds("awk -F, -v OFS=, 'NR > 1 { $1 = int($1 / 30) * 30 } 1' train >grid");
    ck_assert_double_gt(number_after(succeeds(format(AUTO "train"
                                                          "%s",
                                                     count))
                                         .out,
                                     "="),
                        150);
    ck_assert_double_eq(number_after(succeeds(format(AUTO "grid"
                                                          "%s",
                                                     count))
                                         .out,
                                     "="),
                        0);
    ck_assert_double_eq(number_after(succeeds(format(AUTO "--sectors 8 train"
                                                          "%s",
                                                     count))
                                         .out,
                                     "="),
                        0);
}
END_TEST

static const struct {
    const char *make;
    double most_error;
} AWKWARD[] = {
    {"head -11 whole", 60},
    {"awk -F, -v OFS=, 'NR > 1 { $4 = 7 } 1' whole", 15},
    {"awk 'NR == 1 || FNR > 1 && FNR < 32' whole whole whole whole", 15},
    {"awk -F, -v OFS=, 'NR > 1 { $1 = 123 } 1' whole", 3},
    {"awk -F, -v OFS=, 'NR > 1 { $2 = 1; $3 = \"a\"; $4 = 2 } 1' whole", 95},
};

START_TEST(an_awkward_table_gives_a_sensible_model)
{
    write_table("whole", (struct table){1, 200, 1, 20});
    succeeds(format("%s >train && " AUTO "--wrap train model", AWKWARD[_i].make));
    ck_assert_double_le(
        number_after(succeeds("svm-predict --arc 0.9 train model out").out, "angular error = "),
        AWKWARD[_i].most_error);
}
END_TEST

START_TEST(a_dead_sensor_widens_the_arc)
{
    write_table("train", (struct table){1, 400, 1, 20});
    succeeds(AUTO "--angles hour:24 train model");
    succeeds("awk -F, -v OFS=, 'NR > 1 { $2 = \"\" } 1' train >dead");
    const char *alive = succeeds("svm-predict --arc 0.9 train model out").out;
    const char *dead = succeeds("svm-predict --arc 0.9 dead model out").out;
    ck_assert_double_lt(number_after(alive, "mean width "), 60);
    require_near(number_after(dead, "Arc coverage = "), 90, 6);
}
END_TEST

/* The direction turns 20 degrees an hour, so that no change is wrong by 20 for each hour ahead. */
START_TEST(each_horizon_has_its_own_forecast)
{
    static const int TYPE[] = {CSVM_LEAST_SQUARES, CSVM_CIRCULAR_SVR};
    succeeds("awk 'BEGIN { print \"time,dir\"; for (h = 0; h < 240; h++) printf "
             "\"2031-01-%02dT%02d:00,%.1f\\n\", 1 + h / 24, h % 24, (h * 20.3 + 4 * sin(h * h)) % "
             "360 }' >log");
    const char *log =
        succeeds(format(AUTO "-s %d --wrap --time time --ahead 1h,4h --held-out held log model",
                        TYPE[_i]))
            .out;
    const char *scores = succeeds("svm-predict log model out").out;
    require_contains(read_file("held"), ",2,4h\n");
    for (int hours = 1; hours <= 4; hours += 3) {
        const char *heading = format("ahead %dh\n", hours);
        require_near(number_after(strstr(log, heading), "No change = "), 20.3 * hours, 1);
        ck_assert_double_lt(number_after(strstr(log, heading), "angular error = "), 6);
        ck_assert_double_lt(number_after(strstr(scores, heading), "angular error = "), 6);
    }
    ck_assert(strcmp(model_text(load_model("model")), read_file("model")) == 0);
}
END_TEST

SUITE(automatic)
{
    tcase_add_loop_test(tests, it_nears_the_least_possible_error_and_says_so_truly, 0, 2);
    tcase_add_loop_test(tests, labels_that_are_noise_score_as_chance, 0, 4);
    tcase_add_loop_test(tests, widths_are_learned_inside_each_fold, 0, 3);
    tcase_add_loop_test(tests, the_printed_options_repeat_the_model_at_any_threads, 0,
                        CSVM_LEAST_SQUARES + 1);
    tcase_add_test(tests, arcs_cover_what_they_say);
    tcase_add_loop_test(tests, repeated_rows_do_not_flatter_the_score, 0, 3);
    tcase_add_test(tests, nu_is_feasible_for_a_rare_class);
    tcase_add_test(tests, the_best_constant_is_weighted_as_the_score_is);
    tcase_add_loop_test(tests, a_regression_is_as_good_in_any_unit, 0, 2);
    tcase_add_test(tests, a_model_that_needs_nothing_new_is_libsvms);
    tcase_add_test(tests, groups_stay_whole_in_a_table_with_times);
    tcase_add_test(tests, what_is_given_is_kept);
    tcase_add_test(tests, a_budget_that_is_gone_still_gives_a_model);
    tcase_add_test(tests, predictions_are_angles_unless_the_labels_lie_on_a_grid);
    tcase_add_loop_test(tests, an_awkward_table_gives_a_sensible_model, 0, COUNT(AWKWARD));
    tcase_add_test(tests, a_dead_sensor_widens_the_arc);
    tcase_add_loop_test(tests, each_horizon_has_its_own_forecast, 0, 2);
}
