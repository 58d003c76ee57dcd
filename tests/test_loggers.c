/* Tables as stations and loggers write them. The files are in tests/data/tables. */
#include "data/angles.h"
#include "shell.h"
#include "suites.h"

#define D "-s 5 --label dir --period 360 --sectors 12 "

static void fetch_tables(void)
{
    succeeds("cp inputs/../tables/* .");
}

/* The clean file is what `edit` makes of the other, and `said` is in the log or the warnings. */
static const struct {
    const char *file, *options, *edit, *clean_options, *said;
} BLEMISHES[] = {
    {"sentinel-feature.csv", D, "sed s/-9999//", D, "-9999 in u (3)"},
    {"sentinel-target.csv", "-s 3 --label temp", "grep -v 9999", "-s 3 --label temp",
     "-9999 in temp (3)"},
    {"minus-99-direction.csv", D, "grep -v ,-99$", D, "-99 in dir (10)"},
    {"excel-na-label.csv", "--label side", "grep -v N/A", "--label side", "4 skipped"},
    {"case-slip.csv", "--label side", "sed 's/LEFT /left/'", "--label side", "'LEFT' for 'left'"},
    {"blank-separated.txt", D, "sed '2d; s/  */,/g'", D, "blanks separate"},
    {"units-rows.csv", D, "sed '1d; 3,4d'", D, "2 row(s) of units"},
    {"footer.csv", D, "sed '/^$/,$d'", D, "notes from line 63"},
    {"month-and-minute.csv", D, "sed '1s/MM/month/'", D, "MM, hh, mm"},
    {"month-and-minute.csv", D "--ignore mm", "cut -d, -f1,2,4-", D, "MM, hh, u"},
    {"mm-everywhere.csv", D, "sed s/MM//g", D, "MM in gust (1)"},
    {"mm-everywhere.csv", D "--missing MM", "sed s/MM//g", D, "1 skipped"},
    {"vrb.csv", D "--missing dir=VRB", "grep -v VRB", D, "skipped"},
    {"calm-no-360.csv", D "--missing dir=0", "grep -v ,0$", D, "32 skipped"},
    {"thousands-points.csv", "--label high --decimal ,", "tr -d .", "--label high", "load"},
    {"clock.csv", D "--angles time:24",
     "awk -F'[:,]' 'NR > 1 { $0 = $1 + $2 / 60 \",\" $3 \",\" $4 \",\" $5 } 1'",
     D "--angles time:24", "time (period 24)"},
    {"clock.csv", "-s 5 --label time --period 24",
     "awk -F'[:,]' 'NR > 1 { $0 = $1 + $2 / 60 \",\" $3 \",\" $4 \",\" $5 } 1'",
     "-s 5 --label time --period 24", "time (angles)"},
    {"german-words.csv",
     "-s 5 --label richtung --ring N,NO,O,SO,S,SW,W,NW --period 360 --angles "
     "vorher:N,NO,O,SO,S,SW,W,NW",
     "tr O E", "-s 5 --label richtung --ring compass8 --angles vorher:compass8", "period 360"},
    {"compass16-long.csv", "-s 5 --label dir --ring compass16",
     "sed 's/North/N/; s/East/E/; s/South/S/; s/West/W/'", "-s 5 --label dir --ring compass16",
     "60 rows used"},
    {"signed.csv", D, "awk -F, -v OFS=, '$3 < 0 { $3 += 360 } 1'", D, "60 rows used"},
    {"narrow-but-real.csv", D, "cat", D "--wrap", "60 rows used"},
};

START_TEST(a_blemished_file_gives_the_result_of_a_clean_one)
{
    fetch_tables();
    struct printed printed =
        succeeds(format("svm-train %s %s a", BLEMISHES[_i].options, BLEMISHES[_i].file));
    require_contains(format("%s%s", printed.out, printed.err), BLEMISHES[_i].said);
    succeeds(format("%s <%s >plain && svm-predict %s a out", BLEMISHES[_i].edit, BLEMISHES[_i].file,
                    BLEMISHES[_i].file));
    require_similar_text(
        succeeds(format("svm-train -q -v 5 %s %s", BLEMISHES[_i].options, BLEMISHES[_i].file)).out,
        succeeds(format("svm-train -q -v 5 %s plain", BLEMISHES[_i].clean_options)).out, 1e-4);
}
END_TEST

static const struct {
    const char *command;
    double least_accuracy;
} LEARNABLE[] = {
    {"-s 5 -t 0 --label octant one-text-column.csv", 90},
    {"--label wet blank-means-no.csv", 100},
    {"--label genotype case-matters.csv", 100},
    {"-t 0 -c 10 --label y many-towns.csv", 90},
};

START_TEST(words_are_learnt_from)
{
    fetch_tables();
    const char *scores = succeeds(format("svm-train -q -v 5 %s", LEARNABLE[_i].command)).out;
    ck_assert_double_ge(number_after(scores, "Accuracy ="), LEARNABLE[_i].least_accuracy);
}
END_TEST

START_TEST(common_spellings_stay_apart)
{
    fetch_tables();
    require_contains(succeeds("svm-train -q --label genotype case-matters.csv m").err,
                     "kept apart");
    ck_assert_str_eq(succeeds("svm-predict -q case-matters.csv m - | sed -n 2,4p").out,
                     "AA\nAa\naa\n");
    succeeds("svm-train -q --label side --real side case-slip.csv m && grep -q 'nr_class 3' m");
    write_file("forms.csv", "x,y\n1,S\xC3\xBC"
                            "d\n9,Nord\n");
    write_file("later.csv", "x,y\n1,SU\xCC\x88"
                            "D\n");
    require_contains(
        succeeds("svm-train -q --label y forms.csv m && svm-predict later.csv m out").out, "(1/1)");
}
END_TEST

/* Either piece of advice makes it train. */
static const char *const DOUBTS[][4] = {
    {D "calm-no-360.csv", "calm", "--missing dir=0", "--wrap"},
    {D "tens-of-degrees.csv", "tens of degrees", "--period 36", "--wrap"},
    {D "radians.csv", "radians", "--period 6.283185", "--wrap"},
    {"--label high thousands-points.csv", "thousands", "--decimal ,", "--decimal ."},
    {D "vrb.csv", "'VRB'", "--missing dir=VRB", "--missing dir=VRB"},
    {D "trace.csv", "'T'", "--missing u=T", "--words u"},
};

START_TEST(a_doubt_comes_with_advice_that_works)
{
    fetch_tables();
    succeeds("sed '5s/^[^,]*/T/' clean.csv >trace.csv");
    const char *message = fails(format("svm-train -q %s m", DOUBTS[_i][0])).err;
    const char *file = strrchr(DOUBTS[_i][0], ' ');
    require_contains(message, DOUBTS[_i][1]);
    for (int reading = 2; reading < 4; reading++) {
        require_contains(message, format("%s ", DOUBTS[_i][reading]));
        succeeds(format("svm-train -q %.*s %s %s m && svm-predict %s m out",
                        (int)(file - DOUBTS[_i][0]), DOUBTS[_i][0], DOUBTS[_i][reading], file,
                        file));
    }
}
END_TEST

START_TEST(one_message_names_every_doubt)
{
    fetch_tables();
    succeeds(
        "sed '5s/^[^,]*/T/; 6s/^[^,]*/X/; 7s/,[^,]*/,err/; 8s/[^,]*$/VRB/' calm-no-360.csv >t.csv");
    const char *message = fails("svm-train -q " D "t.csv m").err;
    static const char *const ADVICE[] = {"--missing dir=VRB", "--missing dir=0", "--missing u=T,X",
                                         "--missing v=err"};
    const char *options = "";
    for (int i = 0; i < COUNT(ADVICE); i++) {
        require_contains(message, ADVICE[i]);
        options = format("%s %s", options, ADVICE[i]);
    }
    succeeds(format("svm-train -q " D "%s t.csv m", options));
}
END_TEST

START_TEST(a_missing_or_unreadable_header_is_refused)
{
    fetch_tables();
    require_contains(fails("svm-train -s 5 --label 3 --period 360 no-header.csv m").err,
                     "no header");
    require_contains(fails("svm-train --label 'Direction (°)' latin1-header.csv m").err,
                     "not UTF-8");
    succeeds("sed '1s/.*/0,1,2/' clean.csv | svm-train -s 3 --label 2 - m");
}
END_TEST

START_TEST(codes_are_gaps_when_predicting)
{
    fetch_tables();
    succeeds("svm-train -q " D "clean.csv m");
    write_file("blank.csv", "u,v\n4.9,0.1\n4.9,\n");
    write_file("other.csv", "u,v\n4.9,0.1\n4.9,err\n");
    const char *predict = "svm-predict --values --keep u %s m -";
    const char *expected = succeeds(format(predict, "blank.csv")).out;
    require_contains(expected, ",4.9,1\n");
    struct printed printed = succeeds(format(predict, "later-sentinel.csv"));
    ck_assert_str_eq(printed.out, expected);
    require_contains(printed.err, "'v' (1)");
    ck_assert_str_eq(succeeds(format(predict, "later-mm.csv")).out, expected);
    require_contains(fails(format(predict, "other.csv")).err, "--missing v=err ");
    ck_assert_str_eq(succeeds(format(predict, "--missing v=err other.csv")).out, expected);
    ck_assert_str_eq(succeeds(format(predict, "--missing err other.csv")).out, expected);
    ck_assert_str_eq(succeeds("svm-predict --keep v later-all-empty.csv m - | cut -d, -f2-").out,
                     "v,gaps\n0.1,0\n,2\n0.1,0\n");
}
END_TEST

START_TEST(whatever_trains_also_predicts)
{
    fetch_tables();
    succeeds("sed 's/MM,MM,/off,err,/' outage-row.csv >other.csv");
    const char *file = _i ? "other.csv" : "outage-row.csv";
    succeeds(format("svm-train -q " D "--missing dir=MM %s m", file));
    ck_assert_str_eq(succeeds(format("svm-predict -q %s m - | grep -c .", file)).out, "61\n");
}
END_TEST

START_TEST(a_wild_cell_is_a_gap_unless_it_is_real)
{
    fetch_tables();
    succeeds("sed '9s/^[^,]*/4321/' clean.csv >wild.csv && sed '9s/^[^,]*//' clean.csv >gap.csv");
    struct printed printed = succeeds("svm-train -q -v 5 " D "wild.csv");
    require_contains(printed.err, "4321 in u");
    ck_assert_str_eq(printed.out, succeeds("svm-train -q -v 5 " D "gap.csv").out);
    ck_assert_str_eq(succeeds("svm-train -q " D "--real u wild.csv m").err, "");
    ck_assert_str_eq(
        succeeds("svm-train -q " D
                 "--real u sentinel-feature.csv m && svm-predict sentinel-feature.csv m out")
            .err,
        "");
    require_contains(succeeds("svm-train -q " D "clean.csv m && svm-predict wild.csv m out").err,
                     "1 value(s) are far outside the training range, in 'u' (1)");
}
END_TEST

static double draw_normal(uint64_t *seed)
{
    return sqrt(-2 * log(draw_between(seed, 1e-12, 1))) * cos(draw_between(seed, 0, 2 * M_PI));
}

START_TEST(ordinary_columns_are_left_alone)
{
    uint64_t seed = 40 + (uint64_t)_i;
    FILE *file = fopen("t.csv", "w");
    fputs("y;counts;tail;pareto;percent;signed;pressure;sex;size;price\n", file);
    for (int row = 0; row < 100 + 100 * _i; row++)
        fprintf(file, "%d;%d;%.2f;%.0f;%d;%.0f;%d;%c;%c;%d.99\n", row % 2,
                draw_below(&seed, 10) ? 0 : (int)exp(draw_between(&seed, 0, 3)),
                exp(1.5 * draw_normal(&seed)), pow(draw_between(&seed, 1e-9, 1), -1 / 1.5),
                row < 3 ? 99 : draw_below(&seed, 100), row == 5 ? -99 : 40 * draw_normal(&seed),
                999 + draw_below(&seed, 30), "MF"[draw_below(&seed, 2)], "SML"[row % 3],
                9 + 10 * draw_below(&seed, 10));
    fclose(file);
    struct printed printed = succeeds("svm-train --label y t.csv m && svm-predict t.csv m out");
    ck_assert_str_eq(printed.err, "");
    require_contains(printed.out, "sex (2), size (3)\n");
}
END_TEST

/* `count` angles from `first` by `step`, of which each tenth is `odd` unless that is NaN. */
static const struct {
    double first, step;
    size_t count;
    double odd, period, likely_period;
    bool is_doubted;
} ANGLES[] = {
    {-180, 1, 361, NAN, 360},
    {170, 1.5, 60, NAN, 360},
    {10, 0.5, 40, NAN, 360},
    {-7.3, 3.1, 121, NAN, 360},
    {-M_PI, M_PI / 50, 101, NAN, 2 * M_PI},
    {0, 360.0 / 99, 100, NAN, 360},
    {-90, 90, 4, NAN, 360},
    {-10, 10, 35, -10, 360},
    {-61, 4.9, 99, NAN, 360},
    {0, 45, 8, 0, 360},
    {1, 1, 12, NAN, 12},
    {3, 6, 60, 999, 360, 0, true},
    {3, 6, 60, -99, 360, 0, true},
    {3, 6, 60, -1, 360, 0, true},
    {3, 3, 119, 0, 360, 0, true},
    {0, 10, 37, NAN, 360, 0, true},
    {0.05, 0.1, 62, NAN, 360, 2 * M_PI, true},
    {1, 1, 36, 99, 360, 36, true},
    {3, 6, 60, NAN, 2 * M_PI, 360, true},
    {3, 6, 60, 999, 2 * M_PI, 360, true},
    {3, 60, 60, NAN, 360, 0, true},
};

START_TEST(angles_are_doubted_only_with_cause)
{
    double *angles = scratch(ANGLES[_i].count + 1, sizeof *angles);
    for (int i = 0; i < (int)ANGLES[_i].count; i++)
        angles[i] = i % 10 == 9 && !isnan(ANGLES[_i].odd) ? ANGLES[_i].odd
                                                          : ANGLES[_i].first + i * ANGLES[_i].step;
    angles[ANGLES[_i].count] = NAN;
    struct angle_doubts doubts;
    ck_assert_int_eq(doubt_angles(angles, ANGLES[_i].count + 1, ANGLES[_i].period, &doubts),
                     ANGLES[_i].is_doubted);
    ck_assert_double_eq(doubts.likely_period, ANGLES[_i].likely_period);
}
END_TEST

SUITE(loggers)
{
    tcase_add_loop_test(tests, a_blemished_file_gives_the_result_of_a_clean_one, 0,
                        COUNT(BLEMISHES));
    tcase_add_loop_test(tests, words_are_learnt_from, 0, COUNT(LEARNABLE));
    tcase_add_test(tests, common_spellings_stay_apart);
    tcase_add_loop_test(tests, a_doubt_comes_with_advice_that_works, 0, COUNT(DOUBTS));
    tcase_add_test(tests, one_message_names_every_doubt);
    tcase_add_test(tests, a_missing_or_unreadable_header_is_refused);
    tcase_add_test(tests, codes_are_gaps_when_predicting);
    tcase_add_loop_test(tests, whatever_trains_also_predicts, 0, 2);
    tcase_add_test(tests, a_wild_cell_is_a_gap_unless_it_is_real);
    tcase_add_loop_test(tests, ordinary_columns_are_left_alone, 0, 10);
    tcase_add_loop_test(tests, angles_are_doubted_only_with_cause, 0, COUNT(ANGLES));
}
