/* A program that was built against the csvm.h of release 0.1.0 must still run. So that header's
 * structs keep their layouts, and its enums their numbers. */
#include <stddef.h>

#include "harness.h"
#include "suites.h"

static void require_counting(const int *values, int count)
{
    for (int i = 0; i < count; i++)
        ck_assert_int_eq(values[i], i);
}

#define REQUIRE_COUNTING(...) require_counting((int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})))

START_TEST(enums_keep_their_numbers)
{
    REQUIRE_COUNTING(CSVM_OK, CSVM_BAD_OPTION, CSVM_BAD_INPUT, CSVM_IO_ERROR, CSVM_NO_MEMORY,
                     CSVM_CANCELLED);
    REQUIRE_COUNTING(CSVM_C_SVC, CSVM_NU_SVC, CSVM_ONE_CLASS, CSVM_EPSILON_SVR, CSVM_NU_SVR,
                     CSVM_CIRCULAR, CSVM_BINARY_RELEVANCE, CSVM_CIRCULAR_ADJACENT, CSVM_ONE_VS_ALL,
                     CSVM_CIRCULAR_SVR);
    REQUIRE_COUNTING(CSVM_LINEAR, CSVM_POLYNOMIAL, CSVM_RBF, CSVM_SIGMOID, CSVM_PRECOMPUTED);
    REQUIRE_COUNTING(CSVM_TYPE, CSVM_KERNEL, CSVM_DEGREE, CSVM_GAMMA, CSVM_COEF0, CSVM_COST,
                     CSVM_NU, CSVM_EPSILON, CSVM_PROBABILITY, CSVM_CACHE_SIZE, CSVM_TOLERANCE,
                     CSVM_SHRINKING, CSVM_SCALE, CSVM_SEED, CSVM_FOLDS, CSVM_PERIOD, CSVM_SECTORS,
                     CSVM_STEP_LIMIT);
    REQUIRE_COUNTING(CSVM_USUAL_FOLDS, CSVM_BLOCKED_FOLDS, CSVM_SHUFFLED_FOLDS);
    REQUIRE_COUNTING(CSVM_ROWS_SCORED, CSVM_ROWS_OFF_RING, CSVM_ROWS_CORRECT, CSVM_ACCURACY,
                     CSVM_CIRCULAR_MAE, CSVM_LARGE_ERRORS, CSVM_ANGULAR_ERROR, CSVM_SQUARED_ERROR,
                     CSVM_SQUARED_CORRELATION);
    REQUIRE_COUNTING(CSVM_AXIS_TYPE, CSVM_AXIS_COST, CSVM_AXIS_GAMMA, CSVM_AXIS_EPSILON, CSVM_AXES);
    REQUIRE_COUNTING(CSVM_POINT_PENDING, CSVM_POINT_DONE, CSVM_POINT_UNCONVERGED,
                     CSVM_POINT_FAILED);
    ck_assert(CSVM_SMALLEST_RING == 3 && CSVM_LARGEST_RING == 1440);
}
END_TEST

/* The offsets of a struct's fields and then its size, where a pointer and a size_t take 8 bytes. */
static void require_layout(const size_t *found, int count, const char *expected)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = format("%s%s%zu", text, i > 0 ? " " : "", found[i]);
    if (sizeof(void *) == 8)
        ck_assert_str_eq(text, expected);
}

#define AT(field) offsetof(layout, field)
#define REQUIRE_LAYOUT(type, expected, ...)                                                        \
    do {                                                                                           \
        typedef type layout;                                                                       \
        const size_t found[] = {__VA_ARGS__, sizeof(layout)};                                      \
        require_layout(found, COUNT(found), expected);                                             \
    } while (0)

START_TEST(structs_keep_their_layouts)
{
    REQUIRE_LAYOUT(csvm_table, "0 8 16 24 32 40 48 56 64 72 80", AT(split), AT(label), AT(features),
                   AT(ignore), AT(angles), AT(missing), AT(weights), AT(groups), AT(ring),
                   AT(wraps));
    REQUIRE_LAYOUT(csvm_preset, "0 8 16 24 32 40", AT(name), AT(count), AT(words), AT(long_words),
                   AT(period));
    REQUIRE_LAYOUT(csvm_model_parts, "0 4 8 16 24 32 40 48 56 64 72 80 88 96", AT(kernel),
                   AT(degree), AT(gamma), AT(coef0), AT(columns), AT(coefficients), AT(rho),
                   AT(sigmoid_a), AT(sigmoid_b), AT(class_support), AT(support_rows), AT(steps),
                   AT(sub_problems));
    REQUIRE_LAYOUT(csvm_predictions, "0 8 16 24 32 40 48 56 64", AT(labels), AT(values), AT(angles),
                   AT(points), AT(probabilities), AT(arcs), AT(coverage), AT(class_scores));
    REQUIRE_LAYOUT(csvm_axis_values, "0 8 16", AT(values), AT(count));
}
END_TEST

SUITE(released_header)
{
    tcase_add_test(tests, enums_keep_their_numbers);
    tcase_add_test(tests, structs_keep_their_layouts);
}
