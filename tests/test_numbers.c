/* Numbers to and from text against the C library, and the random stream against glibc's. */
#include <float.h>
#include <locale.h>

#include "base/number.h"
#include "base/random.h"
#include "learning.h"
#include "suites.h"

enum { DRAWS = 6000, LONG_TEXT = 128 };

static void check_parsing(const char *text)
{
    char *expected_end = NULL;
    double expected = strtod(text, &expected_end);
    double value = 0;
    const char *end = parse_number(text, &value);
    require(end == expected_end, "\"%s\": read %td characters", text, end - text);
    require(end == text || same_bits(&value, &expected, 1), "\"%s\" was read as %a", text, value);
}

static void check_writing(double value)
{
    char text[NUMBER_SIZE];
    char expected[LONG_TEXT];
    for (int digits = 1; digits <= ALL_DIGITS; digits++) {
        *write_rounded(text, value, digits) = '\0';
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        require(strcmp(text, expected) == 0, "%a to %d digits is %s, not %s", value, digits,
                expected, text);
        check_parsing(text);
    }
    *write_exact(text, value) = '\0';
    snprintf(expected, sizeof expected, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, sizeof expected, "%.17g", value);
    require(strcmp(text, expected) == 0, "%a is exactly %s, not %s", value, expected, text);
}

static void check_writing_around(double value)
{
    double below = value;
    double above = value;
    check_writing(value);
    for (int step = 0; step < 3; step++) {
        check_writing(below = nextafter(below, -INFINITY));
        check_writing(-(above = nextafter(above, INFINITY)));
    }
}

static double decimal(long long digits, int exponent)
{
    char text[LONG_TEXT];
    snprintf(text, sizeof text, "%llde%d", digits, exponent);
    return strtod(text, NULL);
}

START_TEST(edge_values_are_written_as_printf_does)
{
    const double edges[] = {0,        -0.0,   DBL_MIN, DBL_TRUE_MIN, 1e-310,  DBL_MAX,
                            INFINITY, 0x1p53, 0x1p63,  0x1p64,       1.0 / 3, 0.1 + 0.2};
    for (int i = 0; i < COUNT(edges); i++)
        check_writing_around(edges[i]);
    for (int power = -323; power <= 308; power++)
        check_writing_around(decimal(1, power));
}
END_TEST

/* 9.5, 99.5 ... and 9.4, 99.4 ..., at each scale: rounding may or may not carry a digit. */
START_TEST(values_just_under_a_power_of_ten_are_written_as_printf_does)
{
    for (long long power = 10; power <= 1000000000000000000 / 10; power *= 10) {
        for (int exponent = -24; exponent <= 4; exponent++) {
            check_writing_around(decimal(10 * power - 5, exponent));
            check_writing(decimal(10 * power - 6, exponent));
        }
    }
}
END_TEST

static double draw_value(uint64_t *seed, int kind)
{
    uint64_t bits = draw_bits(seed);
    long long digits = (long long)(bits >> (8 + draw_below(seed, 54)));
    switch (kind) {
    case 0: /* any size, subnormals too */
        return ldexp(draw_between(seed, -1, 1), draw_below(seed, 2100) - 1076);
    case 1: /* the sizes that take the short cuts */
        return draw_between(seed, -1, 1) * pow(10, draw_between(seed, -5, 18));
    case 2: /* exact ties */
        return ldexp((double)(digits | 1), -1 - draw_below(seed, 12));
    default: /* near ties */
        return decimal(digits * 10 + 5, -draw_below(seed, 20));
    }
}

START_TEST(random_values_are_written_as_printf_does)
{
    uint64_t seed = (uint64_t)_i;
    for (int i = 0; i < DRAWS; i++)
        check_writing(draw_value(&seed, _i));
}
END_TEST

START_TEST(integers_are_written_in_full)
{
    uint64_t seed = 0;
    for (int shift = 0; shift <= 64; shift++) {
        unsigned long long value = shift < 64 ? draw_bits(&seed) >> shift : 0;
        char text[NUMBER_SIZE];
        *write_integer(text, value) = '\0';
        ck_assert_str_eq(text, format("%llu", value));
    }
}
END_TEST

START_TEST(odd_spellings_are_read_as_strtod_does)
{
    static const char SPELLINGS[] =
        "+ - . -. +.5 5. -0 -0.0 007 1e 1e+ 1E5 1e-400 1e999 0x 0x1p-2 0X.8 inf -Infinity nan 1:2 "
        "1,5 1.2.3 --1 9007199254740992 9007199254740993 18446744073709551617 "
        "0.0000000000000000001 0.00000000000000000000001 4.9e-324 2.2250738585072011e-308 "
        "1\xc2\xa0";
    char *rest = format("%s", SPELLINGS);
    while (rest)
        check_parsing(strsep(&rest, " "));
    check_parsing("");
    const char *blank = " 1";
    double value = 0;
    ck_assert_ptr_eq(parse_number(blank, &value), blank);
}
END_TEST

START_TEST(random_decimals_are_read_as_strtod_does)
{
    uint64_t seed = 0;
    for (int i = 0; i < 20 * DRAWS; i++) {
        char text[LONG_TEXT] = "";
        int length = 1 + draw_below(&seed, 24);
        for (int at = 0; at < length; at++)
            text[at] = (char)('0' + draw_below(&seed, 10));
        text[draw_below(&seed, length)] = "...0e"[draw_below(&seed, 5)];
        text[0] = "-+001234"[draw_below(&seed, 8)];
        check_parsing(text);
    }
}
END_TEST

/* The name of an installed locale that writes a decimal comma, or NULL. */
static const char *comma_locale(void)
{
    static const char *const NAMES[] = {"de_DE.UTF-8", "fr_FR.UTF-8", "nl_BE.UTF-8", "de_DE"};
    const char *found = NULL;
    for (int i = 0; !found && i < COUNT(NAMES); i++)
        if (setlocale(LC_NUMERIC, NAMES[i]) && *localeconv()->decimal_point == ',')
            found = NAMES[i];
    setlocale(LC_NUMERIC, "C");
    return found;
}

START_TEST(a_decimal_comma_locale_changes_nothing)
{
    struct sample sample = sample_draw((struct shape){.rows = 30, .columns = 3, .classes = 4});
    sample.x[0][0].value = 1.5e-30;
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    const char *text = model_text(train(&sample, &settings));
    const char *log = take_log();
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, comma_locale()));
    require(strcmp(model_text(train(&sample, &settings)), text) == 0, "the model differs");
    require(strcmp(model_text(model_from_text(text)), text) == 0, "the loaded model differs");
    ck_assert_str_eq(take_log(), log);
    ck_assert_str_eq(format("%g", 0.5), "0,5");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(the_random_stream_is_glibcs)
{
    struct random random = random_seeded(1);
    ck_assert_uint_eq(random_next(&random), 1804289383);
    ck_assert_uint_eq(random_next(&random), 846930886);
    ck_assert_uint_eq(random_next(&random), 1681692777);
#ifdef __GLIBC__
    static const uint32_t SEEDS[] = {1, 2, 12345, 2147483646};
    for (int s = 0; s < COUNT(SEEDS); s++) {
        random = random_seeded(SEEDS[s]);
        srand(SEEDS[s]);
        for (int i = 0; i < DRAWS; i++)
            require(random_next(&random) == (uint32_t)rand(), "seed %u, draw %d", SEEDS[s], i);
    }
#endif
}
END_TEST

SUITE(numbers)
{
    tcase_add_test(tests, edge_values_are_written_as_printf_does);
    tcase_add_test(tests, values_just_under_a_power_of_ten_are_written_as_printf_does);
    tcase_add_loop_test(tests, random_values_are_written_as_printf_does, 0, 4);
    tcase_add_test(tests, integers_are_written_in_full);
    tcase_add_test(tests, odd_spellings_are_read_as_strtod_does);
    tcase_add_test(tests, random_decimals_are_read_as_strtod_does);
    tcase_add_test(tests, the_random_stream_is_glibcs);
    if (comma_locale())
        tcase_add_test(tests, a_decimal_comma_locale_changes_nothing);
}
