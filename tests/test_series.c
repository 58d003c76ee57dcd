/* Time series: times, lags, later labels, and forecasts from the raw table. */
#include "cli/csv.h"
#include "shell.h"
#include "suites.h"

enum { HOURS = 200, SITES = 2, HOUR = 3600, START = 1930089600 /* 2031-03-01 */ };

#define SERIES "--label dir --period 360 --sectors 12 --time time --by site "
#define TRAIN "svm-train -q -s 9 " SERIES

/* NaN where the row is absent. */
struct weather {
    double dir[SITES][HOURS], temp[SITES][HOURS];
};

/* log.csv, in the order of time, with holes. */
static struct weather *write_log(uint64_t seed)
{
    struct weather *weather = scratch(1, sizeof *weather);
    FILE *file = fopen("log.csv", "w");
    int dirs[SITES] = {10, 200};
    fputs("time,site,temp,dir\n", file);
    for (int hour = 0; hour < HOURS; hour++) {
        for (int site = 0; site < SITES; site++) {
            bool is_absent = draw_below(&seed, 12) == 0;
            dirs[site] = (dirs[site] + draw_below(&seed, 30)) % 360;
            weather->dir[site][hour] = is_absent ? (double)NAN : dirs[site];
            weather->temp[site][hour] = is_absent ? (double)NAN : draw_below(&seed, 20);
            if (!is_absent)
                fprintf(file, "2031-03-%02dT%02d:00:00,%c,%g,%d\n", 1 + hour / 24, hour % 24,
                        'a' + site, weather->temp[site][hour], dirs[site]);
        }
    }
    fclose(file);
    return weather;
}

static double at_hour(const double *values, int hour)
{
    return hour >= 0 && hour < HOURS ? values[hour] : NAN;
}

START_TEST(a_forecast_is_the_model_of_lags_made_by_hand)
{
    const struct weather *weather = write_log(1);
    FILE *file = fopen("by-hand.csv", "w");
    fputs("later,dir,site,temp,before,rise,hour\n", file);
    for (int hour = 0; hour < HOURS; hour++) {
        for (int site = 0; site < SITES; site++) {
            const double *dir = weather->dir[site];
            double before = isnan(at_hour(dir, hour - 2)) ? dir[hour] : dir[hour - 2];
            if (!isnan(dir[hour]))
                fprintf(file, "%g,%g,%c,%g,%g,%g,%d\n", at_hour(dir, hour + 3), dir[hour],
                        'a' + site, weather->temp[site][hour], before,
                        weather->temp[site][hour] - at_hour(weather->temp[site], hour - 2),
                        hour % 24);
        }
    }
    fclose(file);
    succeeds(TRAIN "-e 1e-8 --ahead 3h --lags 2 log.csv a");
    succeeds("svm-train -q -s 9 -e 1e-8 --label later --period 360 --sectors 12 --angles "
             "dir:360,before:360,hour:24 by-hand.csv b");
    const char *values = "svm-predict -q --values %s - | sed 1d | cut -d, -f1-3 | tr , ' '";
    require_similar_text(succeeds(format(values, "log.csv a")).out,
                         succeeds(format(values, "by-hand.csv b")).out, 1e-5);
}
END_TEST

START_TEST(a_slip_of_spelling_names_the_same_series)
{
    write_log(1);
    succeeds("sed '20s/,a,/,A,/; 20s/,b,/,B,/' log.csv >slip.csv && ! cmp -s log.csv slip.csv");
    succeeds(TRAIN "--ahead 3h log.csv a && " TRAIN "--ahead 3h slip.csv b");
    require_same_file("b", "a");
}
END_TEST

static double arc_between(double angle, double other)
{
    return fabs(remainder(angle - other, 360));
}

START_TEST(the_baselines_are_those_of_the_scored_rows)
{
    const struct weather *weather = write_log(2);
    double rows = 0;
    double no_change = 0;
    double constants[360] = {0};
    for (int at = 0; at < SITES * HOURS; at++) {
        double now = weather->dir[at / HOURS][at % HOURS];
        double later = at_hour(weather->dir[at / HOURS], at % HOURS + 6);
        for (int angle = 0; angle < 360 && !isnan(now + later); angle++)
            constants[angle] += arc_between(angle, later);
        no_change += isnan(now + later) ? 0 : arc_between(now, later);
        rows += !isnan(now + later);
    }
    for (int angle = 1; angle < 360; angle++)
        constants[0] = fmin(constants[0], constants[angle]);
    const char *summary = succeeds(TRAIN "--ahead 6h log.csv m && svm-predict log.csv m out").out;
    require_contains(summary, "ahead 6h\nAccuracy");
    require_contains(summary, format("/%.0f)", rows));
    require_near(number_after(summary, "No change ="), no_change / rows, 1e-3);
    require_near(number_after(summary, "Best constant ="), constants[0] / rows, 1e-3);
    ck_assert_double_lt(number_after(summary, "angular error ="), no_change / rows / 2);
}
END_TEST

/* Each rewrites the log, and says how to read its times. */
static const char *const SPELLINGS[][2] = {
    {"{ read -r header; echo \"$header\"; tac; }", "--time time"},
    {"{ read -r header; echo \"$header\"; sort -t, -k3,4; }", "--time time"},
    {"sed 's/T/ /; s/:00,/,/'", "--time time"},
    {"sed '1a TS,,degC,deg'", "--time time"},
    {"sed 's/:00,/:00.000Z,/'", "--time time"},
    {"sed 's/:00:00,/:30:00+00:30,/'", "--time time"},
    {"sed '1s/time/date,time/; s/T/,/'", "--time date,time"},
    {"sed '1s/time/date,time/; s/-//g; s/T/,/; s/:00:00//'", "--time date,time"},
    {"sed '1s/time/y,m,d,h/; s/[-T]0\\{0,1\\}/,/g; s/:00:00//'", "--time y,m,d,h"},
    {"sed 's/03-05T00/03-04T24/'", "--time time"},
    {"sed 's/^2031-03-\\(..\\)T/\\1.03.31 /; s/^05.03.31 00/04.03.31 24/'",
     "--time time --time-format '%d.%m.%y %H:%M:%S'"},
};

START_TEST(every_order_and_spelling_of_time_gives_the_same_forecasts)
{
    write_log(3);
    succeeds(format("%s <log.csv >other.csv", SPELLINGS[_i][0]));
    const char *forecast = "TZ=America/New_York svm-train -q -s 9 -e 1e-8 --label dir --period 360 "
                           "--by site --ahead 3h %s %s m && "
                           "%s svm-predict -q --angle --keep dir - m - | awk -F, 'NR > 1 { print "
                           "$(NF - 3), $NF, $1 }' | sort -k1,1n -k3,3n";
    require_similar_text(succeeds(format(forecast, SPELLINGS[_i][1], "other.csv",
                                         _i == 0 ? "cat other.csv |" : "<other.csv"))
                             .out,
                         succeeds(format(forecast, "--time time", "log.csv", "<log.csv")).out,
                         1e-4);
}
END_TEST

START_TEST(the_output_names_each_forecast)
{
    write_log(4);
    succeeds(TRAIN "--ahead 6h log.csv m");
    write_file("new.csv", "dir,site,time,temp,note\n10,z,2031-12-31 "
                          "21:00+05:30,-3,=x\n20,a,2031-04-01,4,\n30,a,2031-03-31,5,\n40,a,,5,\n");
    ck_assert_str_eq(succeeds("svm-predict --keep temp,note new.csv m - | cut -d, -f2-").out,
                     "time,site,temp,note,ahead,valid_time,gaps\n"
                     "\"2031-12-31 21:00+05:30\",z,-3,'=x,6h,2032-01-01T03:00:00+05:30,9\n"
                     "2031-04-01,a,4,,6h,2031-04-01T06:00:00,8\n"
                     "2031-03-31,a,5,,6h,2031-03-31T06:00:00,8\n"
                     ",a,5,,6h,,8\n");
    ck_assert_str_eq(succeeds("svm-predict --latest new.csv m -").out,
                     succeeds("svm-predict new.csv m - | head -3").out);
}
END_TEST

START_TEST(a_series_need_not_be_a_feature)
{
    write_log(4);
    succeeds(TRAIN "--ahead 6h --ignore site log.csv m && ! grep -q '^column .site' m");
    ck_assert_str_eq(succeeds("svm-predict --latest log.csv m - | cut -d, -f3 | sort").out,
                     "a\nb\nsite\n");
}
END_TEST

START_TEST(later_rows_change_no_earlier_forecast)
{
    uint64_t seed = 50 + (uint64_t)_i;
    write_log(seed);
    int kept = 2 + draw_below(&seed, 300);
    succeeds(TRAIN "-b 1 --ahead 2h,5h log.csv m");
    succeeds(format("awk -F, -v OFS=, 'BEGIN { srand(%d) } NR > %d { if (rand() < 0.3) next; "
                    "$3 = rand() < 0.2 ? -9999 : 500 * rand(); $4 = rand() < 0.2 ? \"\" : int(720 "
                    "* rand()) - 360 } 1' log.csv >changed.csv && "
                    "head -%d log.csv >cut.csv",
                    _i, kept, kept));
    const char *forecast = "svm-predict --values --arc 0.9 %s m out >/dev/null && head -%d out";
    const char *expected = succeeds(format(forecast, "log.csv", 2 * kept - 1)).out;
    require(strcmp(succeeds(format(forecast, "changed.csv", 2 * kept - 1)).out, expected) == 0,
            "changed rows count");
    require(strcmp(succeeds(format(forecast, "cut.csv", 2 * kept - 1)).out, expected) == 0,
            "removed rows count");
}
END_TEST

struct readings {
    double predicted[SITES * HOURS], later[SITES * HOURS];
};

static struct readings *read_in_batches(const csvm_model *model, size_t most_rows)
{
    struct readings *readings = scratch(1, sizeof *readings);
    csvm_encoding *encoding = csvm_encoding_new();
    csvm_reader *reader = NULL;
    csvm_data *batch = NULL;
    require_ok(csvm_encoding_add(test_context, encoding, CSVM_SET_LATE_LABELS, NULL, NULL));
    require_ok(csvm_reader_open(test_context, "log.csv", 1, &reader));
    require_ok(csvm_reader_encode_for(test_context, reader, split_csv, encoding, model));
    for (; csvm_reader_next(test_context, reader, most_rows, &batch) == CSVM_OK && batch;
         csvm_data_free(batch)) {
        double angles[SITES * HOURS];
        require(csvm_data_rows(batch) <= most_rows, "the batch is too large");
        require_ok(csvm_predict(test_context, model, batch, &(csvm_predictions){.angles = angles}));
        for (size_t row = 0; row < csvm_data_rows(batch); row++) {
            size_t at = csvm_data_line(batch, row) - 2;
            require(!csvm_data_is_repeat(batch) || readings->predicted[at] == angles[row],
                    "a repeat differs");
            readings->predicted[at] = angles[row];
            readings->later[at] +=
                isnan(csvm_data_labels(batch)[row]) ? 0 : 1 + csvm_data_labels(batch)[row];
        }
    }
    csvm_reader_close(reader);
    csvm_encoding_free(encoding);
    return readings;
}

START_TEST(batches_change_no_forecast_and_lose_no_label)
{
    write_log(5);
    succeeds(TRAIN "--ahead 5h log.csv m");
    csvm_model *model = NULL;
    require_ok(csvm_model_load(test_context, "m", &model));
    const struct readings *whole = read_in_batches(model, (size_t)SITES * HOURS);
    const struct readings *parts = read_in_batches(model, 1 + 6 * (size_t)_i);
    csvm_model_free(model);
    require_same_bits(parts->predicted, whole->predicted, (size_t)SITES * HOURS);
    require_same_bits(parts->later, whole->later, (size_t)SITES * HOURS);
    ck_assert_double_gt(whole->later[0] + whole->later[1] + whole->later[2], 0);
}
END_TEST

START_TEST(a_live_series_is_answered_row_by_row)
{
    write_log(6);
    succeeds(TRAIN "--ahead 1h log.csv m && mkfifo in out");
    ck_assert_str_eq(
        succeeds("svm-predict in m out >/dev/null & exec 3>in; head -1 log.csv >&3; exec 4<out; "
                 "for n in 2 3 4 5 6 7; do sed -n ${n}p log.csv >&3; [ $n = 2 ] && read -r line "
                 "<&4; read -r line <&4; echo \"$line\"; done; exec 3>&-; wait")
            .out,
        succeeds("svm-predict -q log.csv m all && sed -n 2,7p all").out);
}
END_TEST

static const char *const FAULTS[][4] = {
    {"9p", "--ahead 1h", "line 10", "repeated from line 9"},
    {"", "--ahead 90m", "'time'", "90m later"},
    {"", "--ahead 2,2h", "2 and 2h", "the same"},
    {"", "--ahead soon", "'soon'", "such as 6h"},
    {"", "--lags 1h", "--lags", "needs --ahead"},
    {"5s/2031-03-01/2031-02-30/", "", "line 5", "2031-02-30"},
    {"s/^2031-03-\\(..\\)T/03\\/\\1\\/2031 /", "", "line 2",
     "--time-format '%m/%d/%Y %H:%M:%S' if the month"},
    {"", "--time-format %d.%m.%Y --time temp", "line 2", "%d.%m.%Y"},
};

START_TEST(a_faulty_series_is_refused_with_the_place_and_the_cause)
{
    write_log(7);
    write_file("edit.sed", FAULTS[_i][0]);
    const char *message =
        fails(format("sed -f edit.sed log.csv >t.csv && " TRAIN "%s t.csv m", FAULTS[_i][1])).err;
    require_contains(message, FAULTS[_i][2]);
    require_contains(message, FAULTS[_i][3]);
}
END_TEST

START_TEST(timestamps_cut_the_folds_unasked)
{
    write_log(8);
    succeeds("{ head -1 log.csv; sed 1d log.csv | sort -s -t, -k2,2; } >sorted.csv");
    const char *validate = "svm-train -s 9 -e 1e-8 -v 4 --label dir --period 360 %s";
    const char *log = succeeds(format(validate, "--features site,temp sorted.csv")).out;
    require_contains(log, "folds are cut: time\n");
    require_near(
        number_after(log, "angular error ="),
        number_after(succeeds(format(validate, "--time time log.csv")).out, "angular error ="),
        1e-2);
    succeeds(format("sed -i '5s/^[^,]*/2031-13-45/; 9s/^[^,]*//' sorted.csv && %s",
                    format(validate, "sorted.csv")));
}
END_TEST

/* The frame has its times as numbers, its sites as codes, and one code for no value. */
START_TEST(a_frame_and_a_file_make_the_same_model)
{
    const struct weather *weather = write_log(9);
    double *cells = scratch((size_t)3 * SITES * HOURS, sizeof *cells);
    double *times = cells;
    double *temps = times + (size_t)SITES * HOURS;
    double *dirs = temps + (size_t)SITES * HOURS;
    int32_t sites[SITES * HOURS];
    size_t rows = 0;
    for (int at = 0; at < SITES * HOURS; at++) {
        int hour = at / SITES;
        times[rows] = START + (double)HOUR * hour;
        sites[rows] = at % SITES;
        temps[rows] = rows == 7 ? -9999 : weather->temp[at % SITES][hour];
        dirs[rows] = weather->dir[at % SITES][hour];
        rows += !isnan(dirs[rows]);
    }
    succeeds("awk -F, -v OFS=, 'NR == 9 { $3 = -9999 } 1' log.csv >t.csv && " TRAIN
             "--ahead 3h t.csv file.model");

    csvm_frame *frame = NULL;
    csvm_encoding *encoding = csvm_encoding_new();
    csvm_options *options = csvm_options_new();
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    require_ok(csvm_frame_new(test_context, rows, &frame));
    require_ok(csvm_frame_add_times(test_context, frame, "time", times));
    require_ok(
        csvm_frame_add_words(test_context, frame, "site", sites, (const char *[]){"a", "b"}, 2));
    require_ok(csvm_frame_add_numbers(test_context, frame, "temp", temps));
    require_ok(csvm_frame_add_numbers(test_context, frame, "dir", dirs));
    require_ok(csvm_encoding_add(test_context, encoding, CSVM_SET_LABEL, "dir", NULL));
    require_ok(csvm_encoding_add(test_context, encoding, CSVM_SET_TIME, "time", NULL));
    require_ok(csvm_encoding_add(test_context, encoding, CSVM_SET_BY, "site", NULL));
    require_ok(csvm_encoding_add(test_context, encoding, CSVM_SET_AHEAD, NULL, "3h"));
    require_ok(csvm_options_set(test_context, options, CSVM_TYPE, CSVM_CIRCULAR_SVR));
    require_ok(csvm_options_set(test_context, options, CSVM_PERIOD, 360));
    require_ok(csvm_options_set(test_context, options, CSVM_SECTORS, 12));
    require_ok(csvm_options_set(test_context, options, CSVM_SCALE, 1));
    require_ok(csvm_frame_encode(test_context, frame, encoding, options, &data));
    require_ok(csvm_train(test_context, data, options, &model));
    require_ok(csvm_model_save(test_context, model, "frame.model"));
    require_same_file("frame.model", "file.model");
    ck_assert_double_eq(temps[7], -9999);
    csvm_data_free(data);

    double angles[SITES * HOURS];
    require_ok(csvm_frame_encode_for(test_context, frame, NULL, model, &data));
    require_ok(csvm_predict(test_context, model, data, &(csvm_predictions){.angles = angles}));
    const char *written =
        succeeds("svm-predict -q --angle t.csv file.model - | sed '1d; s/,.*,/ /'").out;
    for (size_t row = 0; row < rows; row++) {
        require_near(next_number(&written), angles[row], 0);
        require_near(next_number(&written), csvm_data_gaps(data)[row], 0);
    }
    csvm_data_free(data);
    csvm_model_free(model);
    csvm_options_free(options);
    csvm_encoding_free(encoding);
    csvm_frame_free(frame);
}
END_TEST

SUITE(series)
{
    tcase_add_test(tests, a_forecast_is_the_model_of_lags_made_by_hand);
    tcase_add_test(tests, the_baselines_are_those_of_the_scored_rows);
    tcase_add_loop_test(tests, every_order_and_spelling_of_time_gives_the_same_forecasts, 0,
                        COUNT(SPELLINGS));
    tcase_add_test(tests, a_slip_of_spelling_names_the_same_series);
    tcase_add_test(tests, the_output_names_each_forecast);
    tcase_add_test(tests, a_series_need_not_be_a_feature);
    tcase_add_loop_test(tests, later_rows_change_no_earlier_forecast, 0, 8);
    tcase_add_loop_test(tests, batches_change_no_forecast_and_lose_no_label, 0, 3);
    tcase_add_test(tests, a_live_series_is_answered_row_by_row);
    tcase_add_loop_test(tests, a_faulty_series_is_refused_with_the_place_and_the_cause, 0,
                        COUNT(FAULTS));
    tcase_add_test(tests, timestamps_cut_the_folds_unasked);
    tcase_add_test(tests, a_frame_and_a_file_make_the_same_model);
}
