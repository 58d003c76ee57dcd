/* Tables as input, through the programs. */
#include "base/trigonometry.h"
#include "shell.h"
#include "suites.h"

enum { ROWS = 90 };

static const char *const WINDS[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
static const char *const SITES[] = {"Hill", "Bay", "Süd"};

#define TRAIN "svm-train -q -s 5 --label dir --period 360 --sectors 8 --angles hour:24 "

/* table.csv, and in LIBSVM's format the features that it should become, before any scaling. */
static void write_weather(void)
{
    uint64_t seed = 5;
    const char *table = "id,date,site,hour,air temp,dir,word\n";
    const char *sparse = "";
    for (int row = 0; row < ROWS; row++) {
        int hour = draw_below(&seed, 24);
        int dir = (hour * 15 + 10 * draw_below(&seed, 5)) % 360;
        double temp = draw_below(&seed, 3000) / 100.0 - 5;
        table = format("%s%d,2013-01-%02d,%s,%d,%.2f,%d,%s\n", table, row + 1, 1 + row / 30,
                       SITES[row % 3], hour, temp, dir, WINDS[(2 * dir + 45) / 90 % 8]);
        sparse = format("%s%d %d:1 4:%.17g 5:%.17g 6:%.2f\n", sparse, dir, 1 + row % 3,
                        cos_sin(hour * M_PI / 12).cos, cos_sin(hour * M_PI / 12).sin, temp);
    }
    write_file("words.csv", table);
    write_file("sparse", sparse);
    succeeds("cut -d, -f1-6 words.csv >table.csv");
}

static const char *values_of(const char *data, const char *model)
{
    return succeeds(format("svm-predict -q --values %s %s - | sed '1d; s/,/ /g'", data, model)).out;
}

START_TEST(a_table_predicts_as_the_same_numbers_do)
{
    write_weather();
    const char *ring = _i >= 2 && _i <= 4 ? "" : "--period 360 --sectors 4";
    const char *options = format("-q -e 1e-9 -n 0.2 -s %d %s", _i, ring);
    succeeds(format("svm-train %s --no-scale --label dir --angles hour:24 table.csv a", options));
    succeeds(format("svm-train %s sparse b", options));
    require_similar_text(values_of("table.csv", "a"), values_of("sparse", "b"), 1e-6);
}
END_TEST

START_TEST(numbers_are_scaled_and_gaps_filled_within_each_fold)
{
    /* The first half is held out with the mean of the second, which is 6. */
    write_file("gaps.csv", "y,x\n1,\n2,7\n1,2\n2,NA\n1,3\n2,9\n1,4\n2,8\n");
    write_file("rest.csv", "y,x\n1,3\n2,9\n1,4\n2,8\n");
    write_file("first", "1 1:6\n2 1:7\n1 1:2\n2 1:6\n");
    succeeds("svm-train -q -s 3 -e 1e-9 -v 2 --folds blocked --held-out held --label y gaps.csv");
    succeeds("sed '1d; s/,/ 1:/' rest.csv | svm-train -q -s 3 -e 1e-9 --scale - m");
    require_similar_text(succeeds("sed -n '2,5s/,.*//p' held").out,
                         succeeds("svm-predict -q first m -").out, 1e-7);
}
END_TEST

static const char *const SAVED_AS[] = {
    "sed '1s/^/\\xEF\\xBB\\xBF/'",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "tr ',.' ';,'",
    "tr , '\\t'",
    "tr ',.' '\\t,'",
    "sed 's/[^,]*/\"&\"/g'",
    "sed '1i Weather, by hour\\n\"Made\" in 2013;;\\n'",
    "sed 's/$/\\n/; $s/$/\\n,,,,,\\n,,,,,/'",
    "sed 's/,/ , /g; s/^/\\xC2\\xA0/'",
    "{ tr a-z A-Z | sed 's/ü/Ü/'; }",
    "sed 's/$/,/'",
    "sed '1!s/$/,/'",
    "sed '1s/air temp/\"air\\ntemp\"/'",
    "sed 's/,-/,\\xE2\\x88\\x92/'",
    "head -c -1",
};

START_TEST(a_table_reads_the_same_however_it_was_saved)
{
    write_weather();
    succeeds(format("%s <table.csv >saved.csv", SAVED_AS[_i]));
    succeeds(TRAIN "table.csv clean.model && " TRAIN "saved.csv saved.model");
    const char *expected = values_of("table.csv", "clean.model");
    ck_assert_str_eq(values_of("saved.csv", "clean.model"), expected);
    ck_assert_str_eq(values_of("table.csv", "saved.model"), expected);
}
END_TEST

START_TEST(prediction_finds_columns_by_name_and_needs_no_label)
{
    write_weather();
    succeeds(TRAIN "table.csv m && svm-predict table.csv m expected");
    succeeds("awk -F, -v OFS=, '{ print $5, \"x\", $3, $4 }' table.csv >today.csv");
    ck_assert_str_eq(succeeds("svm-predict today.csv m out").out, "");
    require_same_file("out", "expected");
    ck_assert_str_eq(succeeds("head -1 out").out, "predicted_dir\n");
    require_near(number_after(succeeds("echo =$(wc -l <out)").out, "="), ROWS + 1, 0);
}
END_TEST

START_TEST(each_way_to_write_a_direction_gives_one_model)
{
    write_weather();
    succeeds("awk -F, -v OFS=, 'NR > 1 && ($6 == 0 || $6 > 180) { $6 += $6 ? -360 : 360 } "
             "NR > 1 && $4 == 0 { $4 = 24 } 1' table.csv >other.csv");
    succeeds(format(TRAIN "-s %d table.csv a && " TRAIN "-s %d other.csv b", _i, _i));
    const char *values = "svm-predict -q --values table.csv %s - | sed 1d | cut -d, -f2-";
    ck_assert_str_eq(succeeds(format(values, "a")).out, succeeds(format(values, "b")).out);
}
END_TEST

START_TEST(words_take_their_order_from_the_ring)
{
    write_weather();
    succeeds(TRAIN "-w45 3 table.csv numbers");
    const char *rest = "-s 5 --label word --ignore dir --angles hour:24 words.csv";
    succeeds(format("svm-train -q --ring compass8 -wne 3 %s preset", rest));
    succeeds(format("svm-train -q --ring n,ne,e,se,s,sw,w,nw -wNE 3 %s listed", rest));
    const char *values = "svm-predict -q --values words.csv %s - | sed '1d; s/[^,]*//'";
    ck_assert_str_eq(succeeds(format(values, "preset")).out,
                     succeeds(format(values, "numbers")).out);
    ck_assert_str_eq(succeeds(format(values, "listed")).out,
                     succeeds(format(values, "numbers")).out);
    ck_assert_str_eq(succeeds("svm-predict -q words.csv preset - | sed 1d").out,
                     succeeds("svm-predict -q words.csv numbers - | awk 'NR > 1 "
                              "{ split(\"N NE E SE S SW W NW\", w); print w[$1 / 45 + 1] }'")
                         .out);
}
END_TEST

START_TEST(a_preset_answers_in_the_spelling_of_the_table)
{
    write_file("days.csv", "x,day\n0,monday\n5,THU\n9,Saturday\n");
    succeeds("svm-train -q -c 100 --label day --ring weekdays days.csv m");
    ck_assert_str_eq(succeeds("svm-predict -q days.csv m -").out,
                     "predicted_day\nMonday\nThursday\nSaturday\n");
}
END_TEST

START_TEST(the_log_and_the_warnings_say_what_was_read)
{
    write_weather();
    succeeds("sed -i '3s/[^,]*$/VRB/; 4s/[^,]*$/999/; 5s/,[^,]*\\(,[^,]*\\)$/,nan\\1/' table.csv");
    struct printed printed = succeeds("svm-train -s 5 --label dir --period 360 --sectors 8 "
                                      "--missing dir=vrb,999.0 --angles hour:24 table.csv m");
    require_contains(printed.out, "88 rows used, 2 skipped\n");
    require_contains(printed.out, "numbers: air temp\n");
    require_contains(printed.out, "hour (period 24)\n");
    require_contains(printed.out, "indicators: site (3)\n");
    require_contains(printed.out, "rows by class: 0: ");
    require_contains(printed.err, "identify a row: id, date;");
    require_contains(printed.err, "2 row(s) with no label are skipped\n");
    require_contains(printed.err, "1 missing value(s) become the training mean, in: air temp\n");
    require_contains(succeeds("svm-predict table.csv m out").out, "/88)");
}
END_TEST

START_TEST(a_warning_counts_only_what_there_is)
{
    write_file("gap.csv", "y,x\n1,\n2,7\n1,2\n2,8\n");
    write_file("unlabelled.csv", "y,x\n,1\n2,7\n1,2\n2,8\n");
    ck_assert_str_eq(succeeds("svm-train -q --label y gap.csv m").err,
                     "WARNING: 1 missing value(s) become the training mean, in: x\n");
    ck_assert_str_eq(succeeds("svm-train -q --label y unlabelled.csv m").err,
                     "WARNING: 1 row(s) with no label are skipped\n");
}
END_TEST

START_TEST(one_message_names_all_the_strange_words_in_prediction)
{
    write_file("sound.csv", "y,u,v\n1,1,4\n2,7,3\n1,2,5\n2,8,1\n");
    write_file("later.csv", "u,v\ncalm,1\n2,err\noff,err\ncalm,3\n");
    succeeds("svm-train -q --label y sound.csv m");
    const char *message = succeeds("! svm-predict later.csv m out").err;
    require_contains(message, "give --missing u=calm,off if");
    require_contains(message,
                     "line 3, column 2, 'v': 'err' is not a number; give --missing v=err if");
    succeeds("svm-predict --missing u=calm,off --missing v=err later.csv m out");
}
END_TEST

START_TEST(a_new_category_sets_no_indicator)
{
    write_weather();
    succeeds(TRAIN "--no-scale table.csv a && svm-train -q -s 5 --period 360 --sectors 8 sparse b");
    write_file("new.csv", "site,hour,air temp\nMoor,0,3\n");
    write_file("new", "0 4:1 6:3\n");
    require_contains(succeeds("svm-predict new.csv a out").err, "1 cell(s) hold a category");
    require_similar_text(values_of("new.csv", "a"), values_of("new", "b"), 1e-2);
}
END_TEST

START_TEST(weights_and_groups_come_from_columns_or_files)
{
    write_weather();
    succeeds("awk -F, -v OFS=, 'NR == 4 { $6 = \"\" } { print $0, NR == 1 ? \"w\" : NR % 3 }' "
             "table.csv >t.csv && sed 1d t.csv | cut -d, -f7 >weights && "
             "sed 1d t.csv | cut -d, -f2 >groups");
    succeeds(TRAIN "-v 3 --weights W --groups date --held-out a t.csv");
    succeeds(TRAIN "-v 3 --ignore w --weights weights --groups groups --held-out b t.csv");
    succeeds(TRAIN "-v 3 --ignore w --groups groups --held-out c t.csv; ! cmp -s a c");
    require_same_file("a", "b");
    ck_assert_str_eq(succeeds("cut -d, -f2 a | head -4").out, "line\n2\n3\n5\n");
}
END_TEST

START_TEST(a_grid_point_equals_cross_validation)
{
    write_weather();
    const char *rest = "-q -s 9 --label dir --period 360 --sectors 8 --angles hour:24 table.csv";
    require_near(
        number_after(succeeds(format("svm-grid -log2c 0,0,1 -log2g -1,-1,1 %s", rest)).out,
                     "rate="),
        number_after(succeeds(format("svm-train -v 5 -g 0.5 %s", rest)).out, "angular error ="),
        1e-3);
}
END_TEST

START_TEST(names_and_labels_stay_text)
{
    write_file("odd.csv", "\"=a #1%\",SV\n0,=1+1\n5,\"@x, \"\"y\"\"\"\n9,-z\n");
    succeeds("svm-train -q -c 100 --label SV odd.csv m");
    require_contains(read_file("m"), "\ncolumn \"=a%20%231%25\" ");
    ck_assert_str_eq(succeeds("svm-predict -q odd.csv m -").out,
                     "predicted_SV\n'=1+1\n\"'@x, \"\"y\"\"\"\n'-z\n");
    require_contains(succeeds("svm-predict -q --values odd.csv m -").out, ",\"'=1+1 v -z\",");
}
END_TEST

START_TEST(a_live_table_is_answered_row_by_row)
{
    write_weather();
    succeeds(TRAIN "table.csv m && mkfifo in out");
    ck_assert_str_eq(succeeds("svm-predict -q in m out & exec 3>in; head -2 table.csv >&3; "
                              "head -2 out; exec 3>&-; wait")
                         .out,
                     succeeds("svm-predict -q table.csv m all && head -2 all").out);
}
END_TEST

static const struct {
    const char *edit, *options, *place, *cause;
} FAULTS[] = {
    {"5s/,[^,]*$//", "", "line 5", "before column 6, 'dir'"},
    {"5s/$/,1/", "", "line 5", "after column 6, 'dir'"},
    {"5s/$/,/", "", "line 5", "after column 6"},
    {"1s/id/air temp/", "", "line 1", "repeated"},
    {"1s/hour/when/", "", "line 1", "no column 'hour'"},
    {"1s/dir/wind/", "", "line 1", "no column 'dir'"},
    {"7s/\\./x/", "", "line 7: column 5, 'air temp'", "is not a number"},
    {"7s/\\./:/", "", "line 7: column 5, 'air temp'", "is not a number"},
    {"7s/[^,]*$/VRB/", "", "line 7: column 6, 'dir'", "--missing"},
    {"7s/[^,]*$/0x1F/", "", "line 7", "'0x1F'"},
    {"7s/[^,]*$/777/", "", "line 7", "--wrap"},
    {"2s/[^,]*$/0/; 3s/[^,]*$/360/", "", "line 3", "both 0 and 360"},
    {"2,$s/\\.[0-9]*/&C/", "", "line 2", "no unit"},
    {"s/,/;/g; 9s/\\./,/", "", "line 9", "both commas"},
    {"s/,/\\t/g; s/[0-9]\\./1,0/", "", "line 2", "three digits"},
    {"6s/Bay/\"Bay/", "", "line 6", "never closed"},
    {"6s/Bay/\"Bay\"x/", "", "line 6", "closing quote"},
    {"s/./&\\x00/g", "", "line 1", "not plain text"},
    {"$a Total,,,9,99.5,90", "", "line 92", "a total"},
    {"2,$d", "", "t.csv", "no rows"},
    {"", "--features dir,site", "'dir'", "is the label"},
    {"", "--ignore site --missing site=x", "'site'", "not used"},
    {"", "--angles site", "site", "NAME:PERIOD"},
    {"", "--angles site:compass8", "line 2", "'Hill'"},
    {"", "--weights site", "line 2", "'Hill'"},
    {"", "--weights nothing", "line 1", "no column 'nothing'"},
    {"", "-t 4", "precomputed", "table"},
};

START_TEST(a_faulty_table_is_refused_with_the_place_and_the_cause)
{
    write_weather();
    write_file("edit.sed", FAULTS[_i].edit);
    write_file("m", "precious");
    const char *message =
        fails(format("sed -f edit.sed table.csv >t.csv && " TRAIN "%s t.csv m", FAULTS[_i].options))
            .err;
    require_contains(message, FAULTS[_i].place);
    require_contains(message, FAULTS[_i].cause);
    ck_assert_str_eq(read_file("m"), "precious");
}
END_TEST

static const char *const MISUSES[][2] = {
    {"svm-train --ignore a sparse m", "needs --label"},
    {"svm-train --no-scale sparse m", "needs --label"},
    {"svm-train --ring compass8 sparse m", "words need a table"},
    {"svm-train table.csv m", "--label"},
    {"svm-train --label dir --wrap table.csv m", "--wrap needs"},
    {"svm-train -s 5 --label word words.csv m", "--ring"},
    {"svm-train -s 3 --label word words.csv m", "need numbers"},
    {"svm-train --label word --ring n,e,n words.csv m", "listed twice"},
    {"svm-train --label word -wup 2 words.csv m", "no such class"},
    {TRAIN "table.csv m && svm-predict sparse m out", "no column 'site'"},
};

START_TEST(a_misused_table_option_is_refused)
{
    write_weather();
    const char *message = fails(MISUSES[_i][0]).err;
    require_contains(message, MISUSES[_i][1]);
}
END_TEST

/* Long enough for many chunks, with cells that span lines at random places. */
START_TEST(a_long_table_keeps_its_line_numbers_whatever_the_threads)
{
    succeeds(
        "awk 'BEGIN { srand(1); print \"x,note,y\"; for (i = 0; i < 60000; i++) "
        "printf \"%.3f,\\\"a%sb\\\",%d\\n\", rand(), i % 7 ? \" \" : \"\\n\", i % 2 }' >long.csv");
    succeeds("head -30 long.csv | svm-train -q --label y - m");
    succeeds("svm-predict --threads 1 --values long.csv m a && svm-predict --threads 3 --values "
             "long.csv m b");
    require_same_file("a", "b");
    require_contains(fails("echo oops,,1 | cat long.csv - | svm-predict - m c").err, "line 68574:");
}
END_TEST

SUITE(tables)
{
    tcase_add_loop_test(tests, a_table_predicts_as_the_same_numbers_do, 0, CSVM_CIRCULAR_SVR + 1);
    tcase_add_test(tests, numbers_are_scaled_and_gaps_filled_within_each_fold);
    tcase_add_loop_test(tests, a_table_reads_the_same_however_it_was_saved, 0, COUNT(SAVED_AS));
    tcase_add_test(tests, prediction_finds_columns_by_name_and_needs_no_label);
    tcase_add_loop_test(tests, each_way_to_write_a_direction_gives_one_model, CSVM_CIRCULAR,
                        CSVM_CIRCULAR_SVR + 1);
    tcase_add_test(tests, words_take_their_order_from_the_ring);
    tcase_add_test(tests, a_preset_answers_in_the_spelling_of_the_table);
    tcase_add_test(tests, the_log_and_the_warnings_say_what_was_read);
    tcase_add_test(tests, a_warning_counts_only_what_there_is);
    tcase_add_test(tests, one_message_names_all_the_strange_words_in_prediction);
    tcase_add_test(tests, a_new_category_sets_no_indicator);
    tcase_add_test(tests, weights_and_groups_come_from_columns_or_files);
    tcase_add_test(tests, a_grid_point_equals_cross_validation);
    tcase_add_test(tests, names_and_labels_stay_text);
    tcase_add_test(tests, a_live_table_is_answered_row_by_row);
    tcase_add_loop_test(tests, a_faulty_table_is_refused_with_the_place_and_the_cause, 0,
                        COUNT(FAULTS));
    tcase_add_loop_test(tests, a_misused_table_option_is_refused, 0, COUNT(MISUSES));
    tcase_add_test(tests, a_long_table_keeps_its_line_numbers_whatever_the_threads);
}
