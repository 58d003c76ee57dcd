/* Awkward files and command lines, most of them variants of inputs/clean.txt. */
#include <sys/resource.h>
#include <unistd.h>

#include "shell.h"
#include "suites.h"

#define PERFECT "Accuracy = 100% (12/12) (classification)\n"

static const char *model_of(const char *file)
{
    succeeds(format("svm-train -q inputs/%s m", file));
    return read_file("m");
}

static const char *const SAME_AS_CLEAN[] = {"crlf.txt",
                                            "crlf-trailing-space.txt",
                                            "no-final-newline.txt",
                                            "tabs-and-spaces.txt",
                                            "space-after-colon.txt",
                                            "number-spellings.txt",
                                            "comment-trailing.txt",
                                            "trailing-word.txt",
                                            "comment-with-colon.txt",
                                            "comment-lines.txt",
                                            "blank-lines.txt",
                                            "bom.txt",
                                            "cr-only.txt",
                                            "qid.txt",
                                            "unsorted.txt"};

START_TEST(harmless_variants_read_as_the_clean_file)
{
    ck_assert_str_eq(model_of(SAME_AS_CLEAN[_i]), model_of("clean.txt"));
    ck_assert_str_eq(succeeds(format("svm-scale inputs/%s", SAME_AS_CLEAN[_i])).out,
                     succeeds("svm-scale inputs/clean.txt").out);
    ck_assert_str_eq(
        succeeds(format("svm-predict inputs/%s inputs/clean.model out", SAME_AS_CLEAN[_i])).out,
        PERFECT);
}
END_TEST

/* clean.model is LIBSVM's, at its default tolerance. */
START_TEST(the_clean_file_gives_libsvms_model)
{
    require_similar_text(model_of("clean.txt"), read_file("inputs/clean.model"), 1e-2);
}
END_TEST

START_TEST(tiny_and_zero_entries_are_kept_and_change_nothing)
{
    static const char *const CASES[][2] = {{"explicit-zeros.txt", " [0-9]:0 "},
                                           {"value-subnormal.txt", " 2:[0-9.]*e-31[01] "}};
    const char *clean = model_of("clean.txt");
    ck_assert_str_ne(model_of(CASES[_i][0]), clean);
    ck_assert_str_eq(succeeds(format("sed 's/%s/ /' m", CASES[_i][1])).out, clean);
}
END_TEST

START_TEST(a_label_alone_is_the_zero_vector)
{
    const char *model = model_of("label-only-row.txt");
    ck_assert_str_eq(model_of("label-only-row-crlf.txt"), model);
    succeeds("sed '13s/$/ 1:0/' inputs/label-only-row.txt | svm-train -q - m");
    ck_assert_str_eq(succeeds("sed 's/ 1:0 / /' m").out, model);
}
END_TEST

START_TEST(memory_does_not_grow_with_the_index)
{
    succeeds(
        "svm-train -q inputs/index-int-max.txt m && svm-predict inputs/index-int-max.txt m out");
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    ck_assert_int_lt(usage.ru_maxrss, 200000); /* kB: less than one bit for each index */
    const char *model = read_file("m");
    ck_assert_double_eq(number_after(model, "gamma "), 1.0 / 2147483647);
    require_contains(model, " 2147483647:0.3 ");
}
END_TEST

static const struct {
    const char *command, *out, *err; /* parts of what it prints; NULL for nothing */
} ACCEPTED[] = {
    {"svm-train -q inputs/zero-based.txt -", "gamma 0.5\n"},
    {"svm-train -q inputs/one-class.txt -", "nr_class 1\ntotal_sv 0\nrho\nlabel 1\n", "one class"},
    {"svm-train -q inputs/one-row.txt m && svm-predict inputs/clean.txt m out", "(4/12)",
     "one class"},
    {"svm-scale inputs/one-row.txt", "1 \n"},
    {"svm-train -q -b 1 inputs/seven-digit-labels.txt m && "
     "svm-predict -q -b 1 inputs/seven-digit-labels.txt m - | cut -d ' ' -f 1",
     "labels\n1000001\n1000002\n1000003\n"},
    {"svm-train -q inputs/ten-digit-values.txt m && svm-predict inputs/ten-digit-values.txt m out",
     "100% (4/4)"},
    {"svm-train -q -s 2 inputs/nan-label.txt -", "one_class"},
    {"svm-predict inputs/nan-label.txt inputs/clean.model out", "(11/12)"},
    {"svm-train -q -s 2 inputs/fractional-labels.txt -", "one_class"},
    {"svm-train -q -s 3 inputs/fractional-labels.txt -", "epsilon_svr"},
    {"svm-train -q -s 4 inputs/fractional-labels.txt -", "nu_svr"},
    {"svm-train -q -s 2 inputs/huge-labels.txt -", "one_class"},
    {"svm-train -q -s 3 inputs/huge-labels.txt -", "epsilon_svr"},
    {"svm-train -q -s 4 inputs/huge-labels.txt -", "nu_svr"},
    {"svm-scale -s r inputs/scale-constant.txt && cmp r inputs/scale-constant.range",
     "1 1:-1 3:-1 \n2 \n1 1:1 3:1 \n"},
    {"svm-scale -r inputs/scale-constant.range inputs/scale-unseen.txt", "1 1:2 3:-1 \n2 3:0.5 \n",
     "index 2 "},
    {"svm-scale -r inputs/scale-constant.range inputs/scale-unseen.txt >out", NULL, "index 4 "},
    {"svm-predict inputs/clean.txt inputs/clean.model out", PERFECT},
    {"svm-predict inputs/clean.txt inputs/crlf.model out", PERFECT},
    {"svm-predict inputs/clean.txt inputs/trailer.model out", PERFECT},
    {"cat inputs/clean.model | svm-predict inputs/clean.txt /dev/stdin out", PERFECT},
    {"cat inputs/clean.txt | svm-train -q /dev/stdin m && svm-train -q inputs/clean.txt - | cmp - "
     "m"},
    {"svm-train -q -v 5.0 inputs/clean.txt", "Cross Validation Accuracy = 100%\n"},
    {"svm-train -q -v 20 inputs/clean.txt", "Cross Validation Accuracy = 100%\n", "WARNING"},
    {"svm-train -q -t 1 -d 3.0 inputs/clean.txt -", "degree 3\n"},
    {"svm-train -q -cost 10 inputs/clean.txt m && svm-train -q -c 10 inputs/clean.txt - | cmp - m"},
    {"svm-train -q -c inf inputs/clean.txt m && svm-predict inputs/clean.txt m out", PERFECT},
    {"svm-train -q -w9 2 inputs/clean.txt m", NULL,
     "WARNING: class label 9 specified in weight is not found"},
};

static void require_printed(const char *text, const char *part)
{
    if (part)
        require_contains(text, part);
    else
        ck_assert_str_eq(text, "");
}

START_TEST(odd_but_legal_commands_work)
{
    struct printed printed = succeeds(ACCEPTED[_i].command);
    require_printed(printed.out, ACCEPTED[_i].out);
    require_printed(printed.err, ACCEPTED[_i].err);
}
END_TEST

/* The primal objective of the linear two-class model `m`, at C = 1, on a file labelled 1 and 2. */
static double linear_primal(const char *file)
{
    const char *values = "svm-predict -q --values - m - | sed '1d; s/.* //'";
    const char *axes = succeeds(format("printf '0\\n0 1:1\\n0 2:1\\n0 3:1\\n' | %s", values)).out;
    double bias = next_number(&axes);
    double primal = 0;
    for (int feature = 1; feature <= 3; feature++)
        primal += pow(next_number(&axes) - bias, 2) / 2;
    const char *labels = succeeds(format("cut -d ' ' -f 1 %s", file)).out;
    const char *margins = succeeds(format("cat %s | %s", file, values)).out;
    while (strcmp(labels, "\n") != 0)
        primal += fmax(0, 1 - (next_number(&labels) == 1 ? 1 : -1) * next_number(&margins));
    return primal;
}

START_TEST(unscaled_data_is_warned_of_and_is_solved_or_says_so)
{
    struct printed printed = succeeds("svm-train -t 0 inputs/unscaled.txt m");
    require_contains(printed.err, "feature 2 ");
    require_contains(printed.err, "svm-scale");
    double gap = linear_primal("inputs/unscaled.txt") + number_after(printed.out, "obj = ");
    double allowed = 20 * 1e-3; /* C times the tolerance, for each row */
    require(fabs(gap) <= allowed || strstr(printed.err, "did not converge"), "a gap of %g", gap);
}
END_TEST

/* `command` writes to `kept`. It must not create that, harm it, or leave anything else behind. */
static const char *refusal_of(const char *command)
{
    fails(command);
    ck_assert_int_ne(access("kept", F_OK), 0);
    write_file("kept", "precious\n");
    const char *message = fails(command).err;
    ck_assert_str_eq(succeeds("cat kept; LC_ALL=C ls -A").out,
                     "precious\n.stderr\n.stdout\ninputs\nkept\nmodels\n");
    return message;
}

struct bad_file {
    const char *name;
    int line;
    const char *cause;
    const char *options; /* if set, the file is bad only for training, with these */
};

static void require_blames(const char *message, const struct bad_file *file)
{
    require_contains(message, file->name);
    ck_assert_double_eq(number_after(message, "Wrong input format at line "), file->line);
    require_contains(message, file->cause);
}

static const struct bad_file BAD_DATA[] = {
    {"dense-no-indices.txt", 1, "no index:value pairs"},
    {"dense-no-indices.txt", 1, "--label"},
    {"missing-colon.txt", 4, "number without an index"},
    {"cut-mid-row.txt", 12, "incomplete pair"},
    {"index-overflow.txt", 4, "index too large"},
    {"nan-value.txt", 4, "not finite"},
    {"inf-value.txt", 4, "not finite"},
    {"nan-label.txt", 4, "not finite", ""},
    {"fractional-labels.txt", 1, "not an integer", ""},
    {"fractional-labels.txt", 1, "-s 3", ""},
    {"huge-labels.txt", 2, "range of an int", ""},
    {"precomputed-short-row.txt", 2, "kernel row too short", "-t 4"},
    {"utf16.txt", 1, "not plain text"},
    {"gzipped.txt.gz", 1, "not plain text"},
    {"csv.txt", 1, "no index:value pairs"},
    {"csv.txt", 1, "--label"},
    {"decimal-comma.txt", 1, "decimal comma"},
    {"duplicate-index.txt", 4, "index 2 repeated"},
    {"negative-index.txt", 4, "negative index"},
    {"value-overflow.txt", 4, "out of range"},
    {"missing-value.txt", 4, "is no number"},
    {"nbsp.txt", 4, "non-breaking space"},
    {"no-labels.txt", 1, "no label"},
    {"text-labels.txt", 1, "label is no number"},
    {"multi-label.txt", 4, "several labels"},
};

START_TEST(bad_data_is_refused_by_line_and_cause)
{
    const struct bad_file *file = &BAD_DATA[_i];
    const char *options = file->options ? file->options : "";
    require_blames(refusal_of(format("svm-train -q %s inputs/%s kept", options, file->name)), file);
    if (!file->options) {
        require_blames(
            fails(format("svm-predict inputs/%s inputs/clean.model kept", file->name)).err, file);
        require_blames(fails(format("svm-scale -s kept inputs/%s", file->name)).err, file);
        ck_assert_str_eq(read_file("kept"), "precious\n");
    }
}
END_TEST

static const struct bad_file BAD_MODELS[] = {
    {"missing-rows.model", 19, "9 of 12 rows"},
    {"cut-mid-row.model", 21, "incomplete pair"},
    {"no-rho.model", 8, "no rho"},
    {"no-gamma.model", 8, "no gamma"},
    {"bad-counts.model", 8, "nr_sv does not sum to total_sv"},
    {"unknown-type.model", 1, "unknown svm type"},
    {"unknown-key.model", 4, "unknown key"},
};

START_TEST(bad_models_are_refused_by_line_and_cause)
{
    const struct bad_file *file = &BAD_MODELS[_i];
    const char *message =
        refusal_of(format("svm-predict inputs/clean.txt inputs/%s kept", file->name));
    require_blames(message, file);
    require_contains(message, "can't open model file");
}
END_TEST

static const struct {
    const char *command, *culprit, *cause;
} BAD_COMMANDS[] = {
    {"svm-train inputs/empty.txt kept", "empty.txt", "no rows"},
    {"svm-train -v 5 inputs/empty.txt", "empty.txt", "no rows"},
    {"svm-train models kept", "models", "directory"},
    {"svm-train absent kept", "can't open input file absent", "No such file"},
    {"svm-train inputs/clean.txt absent/m", "can't save model to file absent/m", "No such file"},
    {"svm-scale -r inputs/clean.txt inputs/scale-constant.txt", "clean.txt",
     "line 1: not a range file"},
    {"svm-train -q inputs/clean.txt /dev/full", "/dev/full", "No space"},
    {"svm-predict inputs/clean.txt inputs/clean.model /dev/full", "/dev/full", "No space"},
    {"svm-scale -l 0 inputs/scale-constant.txt >/dev/full", "write", "No space"},
    {"svm-scale -s /dev/full inputs/scale-constant.txt", "/dev/full", "No space"},
    {"svm-train -t rbf inputs/clean.txt kept", "-t", "rbf"},
    {"svm-train -g abc inputs/clean.txt kept", "-g", "abc"},
    {"svm-train -c '2^3' inputs/clean.txt kept", "-c", "2^3"},
    {"svm-train -c 1,5 inputs/clean.txt kept", "-c", "1,5"},
    {"svm-train -g nan inputs/clean.txt kept", "-g", "nan"},
    {"svm-train -c abc inputs/clean.txt kept", "-c", "abc"},
    {"svm-train -c 0 inputs/clean.txt kept", "ERROR: ", "C <= 0"},
    {"svm-train inputs/clean.txt -c 10", "-c", "options go first"},
    {"svm-train -s 5 --ring 1,2,4 inputs/clean.txt kept", "line 3", "--ring"},
    {"svm-train -s 5 inputs/fractional-labels.txt kept", "fractional-labels.txt", "--period"},
    {"svm-train -s 3 --period 360 inputs/clean.txt kept", "ERROR: ", "ring"},
    {"svm-predict -b 1 inputs/clean.txt inputs/clean.model kept", "Model", "probabiliy"},
    {"svm-predict --angle inputs/clean.txt inputs/clean.model kept", "--angle", "circular"},
    {"CIRCSVM_SIMD=mmx svm-train inputs/clean.txt kept", "CIRCSVM_SIMD", "baseline"},
};

START_TEST(bad_commands_are_refused_by_culprit_and_cause)
{
    const char *message = refusal_of(BAD_COMMANDS[_i].command);
    require_contains(message, BAD_COMMANDS[_i].culprit);
    require_contains(message, BAD_COMMANDS[_i].cause);
}
END_TEST

START_TEST(an_output_never_replaces_an_input)
{
    static const char *const COMMANDS[] = {
        "svm-predict data model data", "svm-predict data model model", "svm-predict data out model",
        "svm-predict data model link", "svm-train data ./data",        "svm-scale -s data data"};
    succeeds("cp inputs/clean.txt data && cp inputs/clean.model model && ln -s data link");
    ck_assert_str_ne(fails(COMMANDS[_i]).err, "");
    require_same_file("data", "inputs/clean.txt");
    require_same_file("model", "inputs/clean.model");
}
END_TEST

START_TEST(incomplete_commands_get_the_usage)
{
    static const char *const COMMANDS[] = {"svm-train",
                                           "svm-train -v 1 inputs/clean.txt",
                                           "svm-train -z 1 inputs/clean.txt",
                                           "svm-predict -b",
                                           "svm-scale -l",
                                           "circular-codes"};
    const char *command = COMMANDS[_i];
    require_contains(fails(command).out,
                     format("Usage: %.*s ", (int)strcspn(command, " "), command));
}
END_TEST

SUITE(inputs)
{
    tcase_add_loop_test(tests, harmless_variants_read_as_the_clean_file, 0, COUNT(SAME_AS_CLEAN));
    tcase_add_test(tests, the_clean_file_gives_libsvms_model);
    tcase_add_loop_test(tests, tiny_and_zero_entries_are_kept_and_change_nothing, 0, 2);
    tcase_add_test(tests, a_label_alone_is_the_zero_vector);
    tcase_add_test(tests, memory_does_not_grow_with_the_index);
    tcase_add_loop_test(tests, odd_but_legal_commands_work, 0, COUNT(ACCEPTED));
    tcase_add_test(tests, unscaled_data_is_warned_of_and_is_solved_or_says_so);
    tcase_add_loop_test(tests, bad_data_is_refused_by_line_and_cause, 0, COUNT(BAD_DATA));
    tcase_add_loop_test(tests, bad_models_are_refused_by_line_and_cause, 0, COUNT(BAD_MODELS));
    tcase_add_loop_test(tests, bad_commands_are_refused_by_culprit_and_cause, 0,
                        COUNT(BAD_COMMANDS));
    tcase_add_loop_test(tests, an_output_never_replaces_an_input, 0, 6);
    tcase_add_loop_test(tests, incomplete_commands_get_the_usage, 0, 6);
}
