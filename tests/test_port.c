/* What src/port supplies on some systems must behave as the C library's own does on the others. */
#include <time.h>

#include "base/trigonometry.h"
#include "shell.h"
#include "suites.h"

/* The seconds are those of Python's calendar.timegm. */
static const struct {
    const char *text, *format;
    long long seconds;
} TIMES[] = {
    {"2013-03-01 06:07:08", "%Y-%m-%d %H:%M:%S", 1362118028},
    {"20240229235959", "%Y%m%d%H%M%S", 1709251199},
    {"1/2/68  12:30 am", "%m/%d/%y %I:%M %p", 3092689800},
    {"31 DEC 69 11PM", "%d %b %y %I%p", -3600},
    {"Thursday, March 1 1900", "%A, %B %d %Y", -2203891200},
    {"2020 366", "%Y %j", 1609372800},
    {"3200-02-29T01:02:03", "%FT%T", 38820128523},
};

START_TEST(times_are_parsed_and_counted)
{
    struct tm parsed = {0};
    struct tm again;
    ck_assert_pstr_eq(strptime(TIMES[_i].text, TIMES[_i].format, &parsed), "");
    time_t seconds = timegm(&parsed);
    ck_assert_int_eq(seconds, TIMES[_i].seconds);
    ck_assert_ptr_nonnull(gmtime_r(&seconds, &again));
    ck_assert_int_eq(again.tm_year, parsed.tm_year);
    ck_assert_int_eq(again.tm_mday, parsed.tm_mday);
    ck_assert_ptr_null(strptime("2013-13-01", "%Y-%m-%d", &parsed));
}
END_TEST

/* The slack is for a C library that knows pi to only 66 bits. */
START_TEST(cosine_and_sine_are_within_a_unit_in_the_last_place)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        double radians = i <= 720 ? 2 * M_PI * (i - 360) / 360 : draw_between(&seed, -7, 7);
        require_near(cos_sin(radians).cos, cos(radians), 0x1p-52 * fabs(cos(radians)) + 1e-19);
        require_near(cos_sin(radians).sin, sin(radians), 0x1p-52 * fabs(sin(radians)) + 1e-19);
    }
    /* These are pi's distance from its double, which scaling may have magnified in a saved model.
     */
    ck_assert(cos_sin(M_PI).sin == 1.2246467991473532e-16);
    ck_assert(cos_sin(M_PI / 2).cos == 6.123233995736766e-17);
    ck_assert(cos_sin(2 * M_PI * 270 / 360).cos == -1.8369701987210297e-16);
}
END_TEST

START_TEST(a_path_may_hold_any_letters)
{
    succeeds("mkdir d\u00e9p\u00f4t && cp inputs/clean.txt d\u00e9p\u00f4t/\u98a8 && "
             "svm-train -q d\u00e9p\u00f4t/\u98a8 && svm-train -q inputs/clean.txt plain && "
             "cmp \u98a8.model plain");
    require_contains(fails("svm-train \u03b8").err, "\u03b8: No such file");
}
END_TEST

/* In text mode, Windows would add carriage returns, and take Ctrl-Z for the end. */
START_TEST(files_and_streams_are_plain_bytes)
{
    write_file("data", "1 1:1 # \x1a\n2 1:3\n");
    ck_assert_str_eq(succeeds("svm-scale - <data").out, "1 1:-1 \n2 1:1 \n");
    struct printed printed = succeeds("svm-train data model && cat model");
    require_contains(printed.out, "total_sv 2\n");
    ck_assert_ptr_null(strchr(printed.out, '\r'));
}
END_TEST

START_TEST(a_file_that_a_reader_holds_is_written)
{
    succeeds("svm-train -q inputs/clean.txt plain");
    write_file("model", "old\n");
    FILE *reader = fopen("model", "r");
    succeeds("svm-train -q inputs/clean.txt model");
    fclose(reader);
    require_same_file("model", "plain");
    ck_assert_str_eq(succeeds("ls -A | grep -c tmp || true").out, "0\n");
}
END_TEST

SUITE(port)
{
    tcase_add_loop_test(tests, times_are_parsed_and_counted, 0, COUNT(TIMES));
    tcase_add_test(tests, cosine_and_sine_are_within_a_unit_in_the_last_place);
    tcase_add_test(tests, a_path_may_hold_any_letters);
    tcase_add_test(tests, files_and_streams_are_plain_bytes);
    tcase_add_test(tests, a_file_that_a_reader_holds_is_written);
}
