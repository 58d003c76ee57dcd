/* circular-codes. */
#include "plain.h"
#include "shell.h"
#include "suites.h"

static const char *matrix_text(int size, int columns, int (*entry)(int, int, int))
{
    const char *text = "";
    for (int place = 0; place < size; place++)
        for (int column = 0; column < columns; column++)
            text = format("%s%d%c", text, entry(size, place, column),
                          column + 1 < columns ? ' ' : '\n');
    return text;
}

START_TEST(table_and_loss_print_integers_and_nothing_else)
{
    ck_assert_str_eq(succeeds(format("circular-codes table %d", _i)).out,
                     matrix_text(_i, plain_columns(_i), plain_code));
    ck_assert_str_eq(succeeds(format("circular-codes loss %d", _i)).out,
                     matrix_text(_i, _i, plain_distance));
}
END_TEST

/* -s 0 puts +1 first, so its decision value has the code's sign. */
START_TEST(encode_train_and_decode_make_binary_relevance)
{
    struct shape shape = {.seed = _i, .rows = 70, .columns = 3, .classes = _i};
    struct sample training = sample_draw(shape);
    sample_write(&training, "data");
    shape.seed += 100;
    struct sample test = sample_draw(shape);
    sample_write(&test, "test");
    for (int column = 1; column <= plain_columns(_i); column++)
        succeeds(format("circular-codes encode %d data | svm-train -q -e 1e-9 - m && "
                        "svm-predict -q --values test m - | sed '1d; s/.* //' >column%d",
                        column, column));
    succeeds(format("paste column? | circular-codes decode --ring 1..%d - decoded", _i));
    succeeds("svm-train -q -s 6 -e 1e-9 data m && svm-predict test m expected");
    require_same_file("decoded", "expected");
    require_similar_text(succeeds("paste -d ' ' decoded column?").out,
                         succeeds("svm-predict -q --values test m - | sed 1d").out, 1e-6);
}
END_TEST

static const char *const MISUSES[][2] = {
    {"circular-codes table 2", "from 3 to 1440"},
    {"circular-codes loss 1441", "from 3 to 1440"},
    {"circular-codes encode 4 inputs/clean.txt", "from 1 to 3"},
    {"echo 1 1 | circular-codes decode -", "--ring"},
    {"echo 1 | circular-codes decode --ring 1..4 -", "line 1"},
    {"echo 1 nan | circular-codes decode --ring 1..4 -", "not finite"},
};

START_TEST(misuse_is_refused)
{
    const char *message = fails(MISUSES[_i][0]).err;
    require_contains(message, MISUSES[_i][1]);
}
END_TEST

SUITE(codes_program)
{
    tcase_add_loop_test(tests, table_and_loss_print_integers_and_nothing_else, 3, 9);
    tcase_add_loop_test(tests, encode_train_and_decode_make_binary_relevance, 4, 7);
    tcase_add_loop_test(tests, misuse_is_refused, 0, COUNT(MISUSES));
}
