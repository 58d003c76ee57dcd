/* The code table, the rules that fix a ring, and the binning of angles. */
#include "plain.h"
#include "shell.h"
#include "suites.h"

enum { MOST_LABELS = 1500 };

START_TEST(the_codes_of_six_classes_are_the_papers)
{
    static const char *const ROWS[] = {"---", "--+", "-++", "+++", "++-", "+--"};
    ck_assert_int_eq(csvm_code_columns(6), 3);
    for (int place = 0; place < 6; place++)
        for (int column = 0; column < 3; column++)
            ck_assert_int_eq(csvm_code(6, place, column), ROWS[place][column] == '+' ? 1 : -1);
}
END_TEST

START_TEST(codes_are_the_sides_of_lines_and_decode_to_their_class)
{
    static const int SIZES[] = {3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 36, 359};
    double values[CSVM_LARGEST_RING] = {0};
    for (const int *size = SIZES; size < SIZES + COUNT(SIZES); size++) {
        ck_assert_int_eq(csvm_code_columns(*size), plain_columns(*size));
        for (int place = 0; place < *size; place += 1 + *size / 40) {
            for (int column = 0; column < plain_columns(*size); column++) {
                values[column] = plain_code(*size, place, column);
                require_near(csvm_code(*size, place, column), values[column], 0);
            }
            ck_assert_int_eq(csvm_code_decode(*size, values), place);
        }
    }
}
END_TEST

START_TEST(codes_are_as_far_apart_as_their_classes)
{
    for (int size = 3; size <= 40; size++) {
        for (int pair = 0; pair < size * size; pair++) {
            int a = pair / size;
            int b = pair % size;
            int apart = 0;
            for (int column = 0; column < csvm_code_columns(size); column++)
                apart += abs(csvm_code(size, a, column) - csvm_code(size, b, column));
            int steps = plain_distance(size, a, b);
            require(csvm_ring_distance(size, a, b) == steps && apart == (size % 2 ? 4 : 2) * steps,
                    "places %d and %d of %d", a, b, size);
        }
    }
}
END_TEST

START_TEST(decoding_takes_the_first_on_a_tie)
{
    ck_assert_int_eq(csvm_code_decode(6, (const double[]){0, 0, 0}), 0);
    ck_assert_int_eq(csvm_code_decode(6, (const double[]){0, 1, 1}), 2);
    ck_assert_int_eq(csvm_code_decode(6, (const double[]){1, 1, 0}), 3);
}
END_TEST

/* Lists are numbers, in which "a:b:c" stands for a, a + b ... c. */
struct ring_case {
    const char *labels;
    const char *outcome; /* the ring's labels, or else part of the refusal */
    double ring_period;
    const char *ring; /* the options */
    double period;
    int sectors;
};

static size_t expand(const char *list, double *values)
{
    size_t count = 0;
    while (*list) {
        values[count++] = next_number(&list);
        if (*list != ':')
            continue;
        list++;
        double step = next_number(&list);
        list++;
        for (double last = next_number(&list); values[count - 1] != last; count++)
            values[count] = values[count - 1] + step;
    }
    return count;
}

static void release_ring(void *ring)
{
    csvm_ring_free(ring);
}

/* NULL if it is refused. */
static const csvm_ring *ring_for(struct ring_case given)
{
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    settings.ring = given.ring;
    settings.period = given.period;
    settings.sectors = given.sectors;
    double labels[MOST_LABELS];
    int rows = (int)expand(given.labels, labels);
    struct sample sample = sample_draw((struct shape){.rows = rows, .columns = 1, .classes = 3});
    sample.y = labels;
    csvm_ring *ring = NULL;
    if (csvm_ring_new(test_context, options_from(&settings), sample_data(&sample), &ring) !=
        CSVM_OK)
        return NULL;
    return until_end(ring, release_ring);
}

static const csvm_ring *accepted_ring(struct ring_case given)
{
    const csvm_ring *ring = ring_for(given);
    require(ring, "%s: %s", given.labels, csvm_context_message(test_context));
    return ring;
}

static const struct ring_case ACCEPTED[] = {
    {"3 1 2", "1 2 3"},
    {"0 1 2", "0 1 2"},
    {"2 3 4", "1:1:4"},
    {"1 2 3 6", "1:1:6"},
    {"1 2 6", "1:1:6"},
    {"1:1:12", "1:1:12"},
    {"0:1:23", "0:1:23"},
    {"1:1:1440", "1:1:1440"},
    {"0:10:350", "0:10:350", 360},
    {"0:1:359", "0:1:359", 360},
    {"45:45:360", "360 45:45:315", 360},
    {"0 45 90 180 315", "0:45:315", 360},
    {"1 4", "3 1 4 2", .ring = "3,1,4,2"},
    {"1 2", "1:1:12", .ring = "1..12"},
    {"0:1:12", "0:1:12", .ring = "0..12"},
    {"-1 22.5", "-1 0 22.5", .ring = "-1,0,22.5"},
    {"0 24 7.5", "0:1:23", 24, .period = 24},
    {"0 1", "0:1:59", 60, .period = 60},
    {"10 325.3", "0:22.5:337.5", 360, .period = 360},
    {"0:45:315", "0:45:315", 360, .period = 360},
    {"10:10:360", "360 10:10:350", 360, .period = 360},
    {"15 105 195", "15 105 195 285", 360, .period = 360},
    {"22.5:45:337.5", "22.5:45:337.5", 360, .period = 360},
    {"-135:45:180", "0:45:180 -135:45:-45", 360, .period = 360},
    {"-180:45:135", "0:45:135 -180:45:-45", 360, .period = 360},
    {"-170.3 20 99", "0 90 -180 -90", 360, .period = 360, .sectors = 4},
    {"1:1:12", "12 1:1:11", 12, .period = 12},
    {"0 1.571 3.142 4.712", "0 1.571 3.142 4.712", 2 * M_PI, .period = 2 * M_PI},
    {"0.1 2.345", "0:0.40625:6.09375", 6.5, .period = 6.5},
    {"17", "0:45:315", 360, .period = 360, .sectors = 8},
};

START_TEST(rings_follow_the_rules)
{
    const csvm_ring *ring = accepted_ring(ACCEPTED[_i]);
    double labels[MOST_LABELS];
    int size = (int)expand(ACCEPTED[_i].outcome, labels);
    ck_assert_int_eq(csvm_ring_size(ring), size);
    ck_assert_double_eq(csvm_ring_period(ring), ACCEPTED[_i].ring_period);
    for (int place = 0; place < size; place++) {
        require_near(csvm_ring_label(ring, place), labels[place], 0);
        require_near(csvm_ring_place(ring, labels[place]), place, 0);
    }
    ck_assert_int_eq(csvm_ring_place(ring, NAN), -1);
    ck_assert_int_eq(csvm_ring_place(ring, 5000) >= 0, ACCEPTED[_i].ring_period > 0);
}
END_TEST

static const struct ring_case REFUSED[] = {
    {"-1 0 1", "--ring"},
    {"0.5 1.5 2.5", "--period"},
    {"0:1:12", "--period"},
    {"0:1:24", "--period"},
    {"0:1:360", "--period"},
    {"0:10:360", "--period"},
    {"1 2 7", "under half"},
    {"10 20 30", "--ring"},
    {"1 2", "fewer than 3"},
    {"0:1:1440", "more than 1440"},
    {"1:1:1441", "--period"},
    {"1 2 5", "label 5 is not on the ring", .ring = "1..4"},
    {"1 nan 3", "not finite", .period = 360},
    {"1 2 3", "--sectors needs --period", .sectors = 8},
    {"1 2 3", "--ring", .ring = "1..4", .period = 4},
};

START_TEST(doubtful_rings_are_refused)
{
    ck_assert_ptr_null(ring_for(REFUSED[_i]));
    require_contains(csvm_context_message(test_context), REFUSED[_i].outcome);
}
END_TEST

START_TEST(bad_ring_options_are_refused)
{
    static const char *const LISTS[] = {"",       "1,2",    "1,2,2", "1..1441", "1,,2,3",
                                        "1,2,3,", "1.5..4", "1...5", "1,2,nan", "1..1e18"};
    struct settings settings = usual_settings(CSVM_CIRCULAR);
    csvm_options *options = options_from(&settings);
    for (int i = 0; i < COUNT(LISTS); i++)
        require(csvm_options_set_ring(test_context, options, LISTS[i]) == CSVM_BAD_OPTION,
                "--ring %s was taken", LISTS[i]);
    static const struct {
        csvm_option option;
        double value;
    } NUMBERS[] = {{CSVM_SECTORS, 2}, {CSVM_SECTORS, 1441}, {CSVM_SECTORS, 4.5},
                   {CSVM_PERIOD, 0},  {CSVM_PERIOD, -360},  {CSVM_PERIOD, INFINITY}};
    for (int i = 0; i < COUNT(NUMBERS); i++)
        ck_assert_int_eq(
            csvm_options_set(test_context, options, NUMBERS[i].option, NUMBERS[i].value),
            CSVM_BAD_OPTION);
}
END_TEST

START_TEST(an_uneven_split_of_the_labels_is_warned_of)
{
    accepted_ring((struct ring_case){"0:10:350", .period = 360, .sectors = 12});
    ck_assert_str_eq(take_warnings(), "");
    accepted_ring((struct ring_case){"0:10:350", .period = 360, .sectors = 8});
    const char *warnings = take_warnings();
    require_contains(warnings, "unevenly");
}
END_TEST

/* Quarter degrees hit many boundaries exactly, and whole numbers can bin them with no rounding. */
START_TEST(a_boundary_belongs_to_the_sector_above)
{
    static const int SECTORS[] = {3, 4, 7, 8, 16, 20, 36, 60, 100, 360, 720};
    int sectors = SECTORS[_i];
    const csvm_ring *ring =
        accepted_ring((struct ring_case){"0", .period = 360, .sectors = sectors});
    for (int quarters = -2880; quarters <= 2880; quarters++) {
        int place = ((quarters + 2880) * sectors + 720) / 1440 % sectors;
        require(csvm_ring_place(ring, quarters / 4.0) == place, "%g is not in sector %d of %d",
                quarters / 4.0, place, sectors);
    }
    ck_assert_int_eq(csvm_ring_place(ring, -1e-300), 0);
    ck_assert_int_eq(csvm_ring_place(ring, nextafter(360, 0)), 0);
    ck_assert_int_eq(csvm_ring_place(ring, 180.0 / sectors - 1e-9), 0);
    ck_assert_int_eq(csvm_ring_place(ring, -180.0 / sectors - 1e-9), sectors - 1);
    int far = csvm_ring_place(ring, -1.7e308);
    ck_assert(far >= 0 && far < sectors);
}
END_TEST

SUITE(ring)
{
    tcase_add_test(tests, the_codes_of_six_classes_are_the_papers);
    tcase_add_test(tests, codes_are_the_sides_of_lines_and_decode_to_their_class);
    tcase_add_test(tests, codes_are_as_far_apart_as_their_classes);
    tcase_add_test(tests, decoding_takes_the_first_on_a_tie);
    tcase_add_loop_test(tests, rings_follow_the_rules, 0, COUNT(ACCEPTED));
    tcase_add_loop_test(tests, doubtful_rings_are_refused, 0, COUNT(REFUSED));
    tcase_add_test(tests, bad_ring_options_are_refused);
    tcase_add_test(tests, an_uneven_split_of_the_labels_is_warned_of);
    tcase_add_loop_test(tests, a_boundary_belongs_to_the_sector_above, 0, 11);
}
